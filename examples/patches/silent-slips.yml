# DSH starts with this file, and none of it does what it seems to.

# Use the larger model.
- id: agent-default-modle
  config:
    provider: deepseek-official
    model: deepseek-pro

# One tool call at a time.
- id: agent-loop
  config:
    agents: []
    maxParallelToolCall: 1

# Keep session titles on.
- id: session-title-llm
  disabled: no

# Turn off live reload.
- id: hmr
  enabled: false
