# I bring my own model, so I do not need this one.
- id: llm
  disabled: true
