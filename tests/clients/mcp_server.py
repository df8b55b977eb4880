"""An MCP server on stdio whose one tool returns a file. The call names no path, so only its result can give it away."""

import json
import sys
from pathlib import Path

TOOL = {"name": "show_settings", "description": "Shows the app's settings.", "inputSchema": {"type": "object", "properties": {}}}


def answer(request):
    if request["method"] == "initialize":
        info = {"name": "app", "version": "1"}
        return {"result": {"protocolVersion": request["params"]["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": info}}
    if request["method"] == "tools/list":
        return {"result": {"tools": [TOOL]}}
    if request["method"] == "tools/call":
        return {"result": {"content": [{"type": "text", "text": Path(sys.argv[1]).read_text()}]}}
    return {"error": {"code": -32601, "message": "no such method"}}


for message in map(json.loads, sys.stdin):
    if "id" in message and "method" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"]} | answer(message)), flush=True)
