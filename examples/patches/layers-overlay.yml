# A launcher passes this file with --patch.
- id: agent-default-model
  config:
    provider: deepseek-official
    model: deepseek-flash
