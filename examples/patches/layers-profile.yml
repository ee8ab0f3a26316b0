- id: agent-default-model
  config:
    provider: deepseek-official
    model: deepseek-pro

# A `config` is replaced whole, so the other keys of this row are lost.
- id: webserver
  config:
    host: 127.0.0.1
    port: 8080
