"""A stub MCP server on stdio. It offers the tools listed in the JSON file named on its command line."""

import json
import sys
from pathlib import Path

offer = json.loads(Path(sys.argv[1]).read_bytes())

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    if request["method"] == "initialize":
        reply = {
            "result": {
                "protocolVersion": request["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "stub", "version": "1.0.0"},
                "instructions": offer.get("instructions", ""),
            }
        }
    elif request["method"] == "tools/list":
        reply = {
            "result": {
                "tools": [
                    {"name": name, "description": name, "inputSchema": {"type": "object"}}
                    for name in offer["tools"]
                ]
            }
        }
    else:
        reply = {"error": {"code": -32601, "message": "method not found"}}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
