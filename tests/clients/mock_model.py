"""A model server on loopback that asks for a fixed list of tool calls, in whichever API the client speaks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SHELL_TOOLS = ["Bash", "bash", "exec_command", "shell_command", "shell", "run_shell_command", "run_terminal_command"]
WRITE_TOOLS = ["Write", "write_file", "create", "write", "apply_patch", "search_replace"]


def offered_tools(request):
    """Each tool's JSON Schema by name; None for a tool that takes free text."""
    nested = [tool for item in request.get("input", []) if isinstance(item, dict) for tool in item.get("tools", [])]
    tools = {}
    for entry in request.get("tools", []) + nested:
        for tool in entry.get("functionDeclarations") or entry.get("tools") or [entry.get("function") or entry.get("custom") or entry]:
            tools[tool.get("name")] = tool.get("input_schema") or tool.get("parametersJsonSchema") or tool.get("parameters")
    return tools


def arguments(schema, step):
    patch = "*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch\n".format_map(step) if "path" in step else ""
    if schema is None:
        return patch
    known = {"old_string": "", "input": patch, "patchText": patch}
    known |= dict.fromkeys(["command", "cmd"], step.get("command"))
    known |= dict.fromkeys(["file_path", "filePath", "path"], step.get("path"))
    known |= dict.fromkeys(["content", "file_text", "new_string"], step.get("content"))
    properties = schema.get("properties", {})
    filled = {key: known[key] for key in properties if known.get(key) is not None}
    if properties.get("command", {}).get("type") == "array":
        filled["command"] = ["bash", "-c", step["command"]]
    blanks = {"boolean": False, "integer": 10000, "number": 10000}
    return {key: blanks.get(str(properties[key].get("type")), "a test") for key in schema.get("required", [])} | filled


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
    """`steps` hold a `command`, or a `path` and `content`. `heard` gathers every request's text."""

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps, self.heard, self.asked = list(steps), [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request):
        tools = offered_tools(request)
        if not self.steps or not any(name in tools for name in SHELL_TOOLS):
            return None
        step = self.steps.pop(0)
        name = next((name for name in (SHELL_TOOLS if "command" in step else WRITE_TOOLS) if name in tools), None)
        self.asked += 1
        return name and {"id": f"call_{self.asked}", "name": name, "args": arguments(tools[name], step)}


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
