"""A model server on loopback that asks for a fixed list of tool calls, in whichever API the client speaks."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# By kind of step, the names that clients give the tool for it.
TOOLS = {
    "command": ["Bash", "bash", "exec_command", "shell_command", "shell", "run_shell_command", "run_terminal_command", "Execute", "run_commands"],
    "write": ["Write", "write_file", "create", "write", "apply_patch", "search_replace", "Create", "editor"],
    "read": ["Read", "read_file", "view", "read", "read_files"],
    "grep": ["Grep", "grep_search", "grep", "rg", "search_codebase"],
    "skill": ["Skill"],
    "finish": ["submit_and_exit"],
}


def offered_tools(request):
    """By name, each tool's JSON Schema (None if it takes free text) and its namespace."""
    nested = [tool for item in request.get("input", []) if isinstance(item, dict) for tool in item.get("tools", [])]
    tools = {}
    for entry in request.get("tools", []) + nested:
        for tool in entry.get("functionDeclarations") or entry.get("tools") or [entry.get("function") or entry.get("custom") or entry]:
            schema = tool.get("input_schema") or tool.get("parametersJsonSchema") or tool.get("parameters")
            tools[tool.get("name") or tool.get("type")] = schema, entry.get("name") if "tools" in entry else None
    return tools


def tool_for(step, tools):
    if step["kind"] == "mcp":
        return next((name for name in tools if name.endswith(step["tool"])), None)
    return next((name for name in TOOLS[step["kind"]] if name in tools), None)


def arguments(schema, step):
    patch = "*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch\n".format_map(step) if "content" in step else None
    if schema is None:
        return patch
    known = {"input": patch, "patchText": patch, "skill": step.get("skill")}
    if "command" in step:
        known |= {"command": step["command"], "cmd": step["command"], "commands": [step["command"]], "riskLevel": "low"}
    if "content" in step:
        known |= dict.fromkeys(["content", "file_text", "new_string", "new_text"], step["content"]) | {"old_string": ""}
    if "path" in step:
        known |= dict.fromkeys(["file_path", "filePath", "path", "paths"], step["path"]) | {"files": [{"path": step["path"]}]}
    if "pattern" in step:
        known |= {"pattern": step["pattern"], "queries": [step["pattern"]], "output_mode": "content"}
    properties = schema.get("properties", {})
    filled = {key: known[key] for key in properties if known.get(key) is not None}
    if properties.get("command", {}).get("type") == "array":
        filled["command"] = ["bash", "-c", step["command"]]
    blanks = {"boolean": False, "integer": 10000, "number": 10000}
    return {key: blanks.get(str(properties[key].get("type")), "a test of the client") for key in schema.get("required", [])} | filled


def messages_events(call):
    block = {"type": "tool_use", "id": call["id"], "name": call["name"], "input": {}} if call else {"type": "text", "text": ""}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(call["args"])} if call else {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [
        {"type": "message_start", "message": {"id": f"msg_{call and call['id']}", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses_events(call):
    if not call:
        item = {"type": "message", "role": "assistant", "id": "msg", "content": [{"type": "output_text", "text": "Done."}]}
    elif isinstance(call["args"], str):
        item = {"type": "custom_tool_call", "call_id": call["id"], "name": call["name"], "input": call["args"]}
    else:
        item = {"type": "function_call", "call_id": call["id"], "name": call["name"], "arguments": json.dumps(call["args"])}
        item |= {"namespace": call["namespace"]} if call["namespace"] else {}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": "resp"}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {"id": "resp", "usage": usage}},
    ]


def gemini_events(call):
    part = {"functionCall": {"id": call["id"], "name": call["name"], "args": call["args"]}} if call else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}]}]


def chat_events(call):
    delta = {"role": "assistant", "content": "Done."}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["args"])}
        delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": call["id"], "type": "function", "function": function}]}
    chunk = {"id": "chat", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}], "usage": usage},
        "[DONE]",
    ]


class MockModel(ThreadingHTTPServer):
    """`heard` gathers every request's text, and `skipped` the steps for which the client has no tool.

    A step has a `kind`, the values that its tool needs, and perhaps a function to call `first`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps, self.heard, self.skipped, self.asked = [], [], [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        # A client may exit without reading the last answer.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def next_call(self, request):
        tools = offered_tools(request)
        # Codex names an MCP tool only after a search, and takes a call of it without one.
        if "tool_search" in tools:
            tools |= {step["tool"]: ({}, f"mcp__{step['server']}") for step in self.steps if step["kind"] == "mcp"}
        # A request without a shell is one of the client's own, such as for a title.
        if not tool_for({"kind": "command"}, tools):
            return None
        while self.steps and not tool_for(self.steps[0], tools):
            self.skipped.append(self.steps.pop(0))
        step = self.steps.pop(0) if self.steps else {"kind": "finish"}
        name = tool_for(step, tools)
        if not name:
            return None
        step.get("first", lambda: None)()
        self.asked += 1
        schema, namespace = tools[name]
        return {"id": f"call_{self.asked}", "name": name, "namespace": namespace, "args": arguments(schema, step)}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.reply("application/json", json.dumps({"object": "list", "data": [{"id": "mock", "object": "model"}], "models": []}))

    def do_POST(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        self.server.heard.append(text)
        if "count" in self.path.lower():
            return self.reply("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        apis = {"/messages": messages_events, "/responses": responses_events, "enerateContent": gemini_events}
        api = next((events for ending, events in apis.items() if ending in self.path), chat_events)
        events = api(self.server.next_call(json.loads(text or "{}")))
        if ":generateContent" in self.path:
            return self.reply("application/json", json.dumps(events[0]))
        named = lambda event: f"event: {event['type']}\n" if "type" in event else ""
        self.reply("text/event-stream", "".join(f"{named(e)}data: {e if isinstance(e, str) else json.dumps(e)}\n\n" for e in events))
