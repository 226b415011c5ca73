"""A scripted Messages API on loopback that rejects what the real one rejects.

with FakeApi() as api:
    api.script(reply(call("calculator", expression="2+2")), reply("It is 4."))
    ...                                      # api.url is the base URL; api.requests holds the bodies
"""

import itertools
import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.api_rules import Invalid, Signer, check

VERTEX_PATH = r"/v1/projects/[^/]+/locations/[^/]+/publishers/anthropic/models/([^/]+):streamRawPredict"
_ids = itertools.count(1)


@dataclass
class Stream:
    """`fault` is "drop", "end", "stall" or "overload", after `after` events. A `gate` pauses it there.

    `ending` follows a whole stream: "done" sends `data: [DONE]`, and "open" never ends the response.
    """

    blocks: list
    stop: str
    fault: str = ""
    after: int = -2
    gate: threading.Event | None = None
    piece: int = 12
    input_tokens: int = 100
    ending: str = ""


@dataclass
class Raw:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)


def silence(request):
    """A step that sends nothing, not even headers."""


def reply(*blocks, stop=None, **options):
    blocks = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    has_calls = any(block["type"] == "tool_use" for block in blocks)
    return Stream(blocks, stop or ("tool_use" if has_calls else "end_turn"), **options)


def call(name, raw=None, /, **arguments):
    """`raw` is JSON text to send in place of the arguments."""
    return {
        "type": "tool_use",
        "id": f"toolu_{next(_ids)}",
        "name": name,
        "input": raw or json.dumps(arguments),
    }


def thinking(text=""):
    return {"type": "thinking", "thinking": text}


def failure(status, kind, message="", headers=None, **more):
    body = {"type": "error", "error": {"type": kind, "message": message, **more}}
    return Raw(json.dumps(body), status, {"retry-after": "0"} if headers is None else headers)


def results(request):
    """The tool results that a request ends with."""
    return [block for block in request["messages"][-1]["content"] if block["type"] == "tool_result"]


def repeat_results(request):
    """A step that answers with the results' own words."""
    return reply(" ".join(block["content"] for block in results(request)))


class FakeApi:
    """A step is a Stream, a Raw, or a function from the request's body to either."""

    def __init__(self, *, strict=True):
        self.strict = strict
        self.steps = deque()
        self.otherwise = failure(400, "invalid_request_error", "the script has run out")
        self.path = "/v1/messages"
        self.requests, self.paths, self.headers, self.rejected = [], [], [], []
        self.connections = 0
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.api = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def script(self, *steps):
        self.steps.extend(steps)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.api.connections += 1
        with suppress(ConnectionError):  # the client gave up
            super().handle()

    def do_POST(self):
        api = self.server.api
        size = int(self.headers["Content-Length"])
        if len(sent := self.rfile.read(size)) < size:
            raise ConnectionError
        body = json.loads(sent)
        path = self.path.partition("?")[0]
        if on_vertex := re.fullmatch(VERTEX_PATH, path):
            assert "model" not in body and body.pop("anthropic_version")
            body["model"] = on_vertex[1]
        elif path != api.path:
            return self._send_raw(Raw("Not found", 404))
        api.paths.append(path)
        api.requests.append(body)
        api.headers.append({name.lower(): value for name, value in self.headers.items()})
        try:
            signer = check(body) if api.strict else Signer({})
        except Invalid as error:
            api.rejected.append(str(error))
            return self._send_raw(failure(400, "invalid_request_error", str(error)))
        step = api.steps.popleft() if api.steps else api.otherwise
        step = step(body) if callable(step) else step
        if step is None:
            return self._outwait_client()
        return self._send_raw(step) if isinstance(step, Raw) else self._send_stream(step, body, signer)

    def _outwait_client(self):
        self.rfile.read(1)
        raise ConnectionError

    def _send_raw(self, raw):
        self.send_response(raw.status)
        for name, value in {"Content-Length": str(len(raw.body.encode())), **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw.body.encode())

    def _send_stream(self, stream, body, signer):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        events = list(_events(stream, body["model"], signer))
        self._send_events(events[: stream.after])
        if stream.gate:
            stream.gate.wait(60)
        if stream.fault == "drop":
            raise ConnectionError
        if stream.fault == "overload":
            self._send_events(
                [{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]
            )
        if not stream.fault:
            self._send_events(events[stream.after :])
        if stream.fault == "stall" or stream.ending == "open":
            self._outwait_client()
        if stream.ending == "done":
            self._send_chunk("event: data\ndata: [DONE]\n\n")
        self.wfile.write(b"0\r\n\r\n")

    def _send_events(self, events):
        self._send_chunk("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events))

    def _send_chunk(self, text):
        if data := text.encode():
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def log_message(self, *_):
        pass


def _events(stream, model, signer):
    usage = {"input_tokens": stream.input_tokens, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": message | {"stop_reason": None, "usage": usage}}
    for index, block in enumerate(stream.blocks):
        start, deltas = block, []
        if block["type"] == "text":
            start = block | {"text": ""}
            deltas = [{"type": "text_delta", "text": text} for text in _pieces(block["text"], stream.piece)]
        elif block["type"] == "tool_use" and isinstance(block.get("input"), str):
            start, pieces = block | {"input": {}}, _pieces(block["input"], stream.piece)
            deltas = [{"type": "input_json_delta", "partial_json": text} for text in pieces]
        elif block["type"] == "thinking":
            start = block | {"thinking": "", "signature": ""}
            block = block | {"signature": signer.sign(block["thinking"])}
            deltas = [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": block["signature"]},
            ]
        signer.add("assistant", block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": stream.stop}, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


def _pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]
