"""A loopback HTTP server that proxies a real one, and can modify, delay or truncate responses."""

import http.client
import re
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

_HOP_BY_HOP_HEADERS = (
    "connection",
    "content-length",
    "content-encoding",
    "transfer-encoding",
    "date",
    "server",
)


@dataclass
class RecordedRequest:
    method: str
    path: str
    headers: dict  # by lower-case name
    body: bytes


@dataclass
class StubResponse:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    wire: object = (
        None  # a function that writes the raw response, such as `send_truncated_response`
    )


@dataclass
class _Rule:
    pattern: re.Pattern
    handler: object
    remaining: int | None


class Proxy:
    """With no `upstream`, a request that matches no rule gets a 404."""

    def __init__(self, upstream=None, *, tls=None):
        self.upstream = upstream
        self.requests = []
        self.round_trips = 0
        self._rules = []
        self._idle_seconds = 0
        self._last_arrival = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add_rule(self, pattern, handler, *, times=None):
        """Respond to requests whose `METHOD /path` matches `pattern`. The latest rule wins.

        `handler` is a StubResponse, or a function from the request to one.
        """
        self._rules.insert(0, _Rule(re.compile(pattern), handler, times))

    def modify_body(self, pattern, change, **options):
        """Pass the upstream response's body through `change`."""

        def change_body(request):
            response = self.forward(request)
            return replace(response, body=change(response.body))

        self.add_rule(pattern, change_body, **options)

    def inject_fault(self, pattern, wire, **options):
        """Write the upstream response with `wire`, such as `send_truncated_response`."""
        self.add_rule(pattern, lambda request: replace(self.forward(request), wire=wire), **options)

    def reset(self):
        self._rules.clear()
        self.requests.clear()

    def list_paths(self, pattern=""):
        return [request.path for request in self.requests if re.search(pattern, request.path)]

    def get(self, path, token=None):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return self.forward(RecordedRequest("GET", path, headers, b""))

    def forward(self, request):
        if self.upstream is None:
            return StubResponse(404)
        connection = http.client.HTTPConnection(urlsplit(self.upstream).netloc, timeout=120)
        headers = request.headers | {"accept-encoding": "identity"}
        connection.request(request.method, request.path, request.body or None, headers)
        with closing(connection):
            response = connection.getresponse()
            headers = {
                k: v for k, v in response.getheaders() if k.lower() not in _HOP_BY_HOP_HEADERS
            }
            return StubResponse(response.status, response.read(), headers)

    @contextmanager
    def count_round_trips(self, idle_seconds=0.4):
        """Delay requests until none arrives for `idle_seconds`, and count each such batch."""
        self.round_trips, self._idle_seconds = 0, idle_seconds
        yield
        self._idle_seconds = 0

    def handle_request(self, request):
        with self._lock:
            self.requests.append(request)
            self._last_arrival, batch = time.monotonic(), self.round_trips
            matching = (
                r for r in self._rules if r.pattern.search(f"{request.method} {request.path}")
            )
            rule = next((r for r in matching if r.remaining != 0), None)
            if rule and rule.remaining:
                rule.remaining -= 1
        while self._idle_seconds and self.round_trips == batch:
            time.sleep(0.05)
            with self._lock:
                if (
                    self.round_trips == batch
                    and time.monotonic() > self._last_arrival + self._idle_seconds
                ):
                    self.round_trips += 1
        handler = rule.handler if rule else self.forward
        return handler(request) if callable(handler) else handler


def send_truncated_response(send, head, body):
    send(head + body[: len(body) // 2])


def drop_response(send, head, body):
    """The upstream server processed the request, and its response is lost."""


def stall_response(send, head, body):
    time.sleep(30)


def send_slowly(send, head, body):
    for byte in head + body:
        send(bytes([byte]))
        time.sleep(0.05)


def send_endlessly(send, head, body):
    send(b"HTTP/1.1 200 OK\r\n\r\n")
    while True:
        send(b" " * 65536)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def handle_error(self, request, client_address):
        """Ignore errors: these tests make clients disconnect."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def _serve_request(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.proxy.handle_request(
            RecordedRequest(self.command, self.path, headers, body)
        )
        fields = response.headers | {"Content-Length": len(response.body)}
        lines = [f"HTTP/1.1 {response.status} -", *(f"{k}: {v}" for k, v in fields.items()), "", ""]
        head = "\r\n".join(lines).encode()
        self.close_connection = bool(response.wire)
        with suppress(OSError):
            if response.wire:
                response.wire(self.wfile.write, head, response.body)
            else:
                self.wfile.write(head + response.body)

    do_GET = do_PUT = do_POST = do_DELETE = do_CONNECT = _serve_request
