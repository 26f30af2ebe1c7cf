"""A model on loopback that makes a fixed list of tool calls, and records what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4

FINAL_ANSWER = "The script has ended."


class ToolCall(NamedTuple):
    name: str
    arguments: dict


class ScriptedModel(ThreadingHTTPServer):
    """Speaks the Anthropic, OpenAI Responses, OpenAI Chat Completions and Gemini protocols."""

    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), _ModelHandler)
        self.pending_calls = list(calls)
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def received_text(self):
        return "\n".join(_iter_strings(self.requests))


class _ModelHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        path = self.path.partition("?")[0]
        build_events = next((f for end, f in _PROTOCOLS.items() if path.endswith(end)), None)
        if not build_events:
            return self.send_error(404)
        # A request without tools is auxiliary, such as one for the session's title.
        pending = self.server.pending_calls
        call = pending.pop(0) if pending and request.get("tools") else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in build_events(call, f"call_{uuid4().hex}"):
            header = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{header}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


def _build_anthropic_events(call, call_id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call_id}", "role": "assistant", "model": "any", "content": []}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FINAL_ANSWER}
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _build_responses_events(call, call_id):
    content = [{"type": "output_text", "text": FINAL_ANSWER}]
    item = {"type": "message", "role": "assistant", "content": content}
    if call:
        item = {"type": "function_call", "call_id": call_id} | _serialize_function(call)
    return [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def _build_chat_events(call, call_id):
    delta = {"role": "assistant", "content": FINAL_ANSWER}
    if call:
        function = {"type": "function", "function": _serialize_function(call)}
        delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": call_id} | function]}
    choices = [
        {"index": 0, "delta": delta, "finish_reason": None},
        {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"},
    ]
    chunk = {"id": call_id, "object": "chat.completion.chunk", "created": 0, "model": "any"}
    return [chunk | {"choices": [choice]} for choice in choices]


def _build_gemini_events(call, _call_id):
    part = {"text": FINAL_ANSWER}
    if call:
        part = {"functionCall": {"name": call.name, "args": call.arguments}}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def _serialize_function(call):
    return {"name": call.name, "arguments": json.dumps(call.arguments)}


def _iter_strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _iter_strings(item)


_PROTOCOLS = {
    "/messages": _build_anthropic_events,
    "/responses": _build_responses_events,
    "/chat/completions": _build_chat_events,
    ":streamGenerateContent": _build_gemini_events,
}
