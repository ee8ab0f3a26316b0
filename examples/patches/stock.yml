# This is the profile's own patch file. Change it, or add an entry of your own.
- id: agent-default-model
  config:
    provider: deepseek-official
    model: deepseek-pro
