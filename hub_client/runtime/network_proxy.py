"""The filtering HTTP proxy, which is a sandbox's only route to the network."""

import asyncio
import socket
import ssl
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

import h11

from hub_client.runtime.network_connector import (
    ConnectionRefusal,
    Upstream,
    connect_upstream,
    open_tunnel,
)
from hub_client.runtime.network_listeners import open_listeners
from hub_client.runtime.network_resolver import StubResolver
from hub_client.runtime.network_rules import Destination, NetworkRules, parse_destination

_FIRST_PROXY_PORT = 31280
_CHUNK_BYTES = 64 * 1024  # also the limit of a request's head and of a TLS ClientHello
_MAX_CONNECTIONS = 256
_TLS_HANDSHAKE = b"\x16"
_REPLACED_HEADERS = (b"host", b"connection", b"proxy-connection", b"proxy-authorization")

_Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Coroutine[None, None, None]]


class FilteringProxy:
    def __init__(
        self, rules: NetworkRules, on_refusal: Callable[[ConnectionRefusal], None]
    ) -> None:
        self._rules = rules
        self._on_refusal = on_refusal
        self._port = min(
            {*range(_FIRST_PROXY_PORT, _FIRST_PROXY_PORT + 256)} - {*rules.forwarded_ports}
        )
        self._connection_count = 0
        self._resolver = StubResolver(rules, on_refusal)

    @property
    def variables(self) -> dict[str, str]:
        """The environment that makes programs use this proxy."""
        url = f"http://127.0.0.1:{self._port}"
        names = {"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": ""}
        return names | {name.upper(): names[name] for name in names} | {"NODE_USE_ENV_PROXY": "1"}

    @contextmanager
    def serve_namespace(self, pid: int) -> Iterator[None]:
        """Serve the network namespace of the process `pid`, in a thread."""
        sockets = open_listeners(pid, [self._port, *self._rules.forwarded_ports])
        stop = asyncio.Event()
        loop = asyncio.new_event_loop()

        def run_loop() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(self._serve_sockets(sockets, stop))

        thread = threading.Thread(target=run_loop, daemon=True)
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join(timeout=1)  # a pending DNS lookup cannot be cancelled

    async def _serve_sockets(self, sockets: list[socket.socket], stop: asyncio.Event) -> None:
        resolver, *listeners = sockets
        forwarders = [self._forward_connection] * len(self._rules.forwarded_ports)
        handlers: list[_Handler] = [self._handle_request, *forwarders]
        servers = [
            await asyncio.start_server(partial(self._serve_client, handler), sock=listener)
            for handler, listener in zip(handlers, listeners, strict=True)
        ]
        with resolver:
            asyncio.get_running_loop().add_reader(resolver, self._resolver.answer_query, resolver)
            await stop.wait()
            asyncio.get_running_loop().remove_reader(resolver)
        for server in servers:
            server.close()

    async def _serve_client(
        self, handler: _Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._connection_count += 1
        errors = (OSError, EOFError, h11.ProtocolError, asyncio.LimitOverrunError)
        try:
            with closing(writer), suppress(*errors, asyncio.CancelledError):
                if self._connection_count <= _MAX_CONNECTIONS:
                    await handler(reader, writer)
        except ConnectionRefusal as refusal:
            self._on_refusal(refusal)
        finally:
            self._connection_count -= 1

    async def _handle_request(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        client = h11.Connection(h11.SERVER)
        try:
            client.receive_data(await reader.readuntil(b"\r\n\r\n"))
            if not isinstance(request := client.next_event(), h11.Request):
                return
            destination = _parse_target(request)
            if request.method == b"CONNECT":
                upstream = await open_tunnel(self._rules, destination)
            else:
                upstream = await connect_upstream(self._rules, destination, "http")
        except ConnectionRefusal as refusal:
            self._on_refusal(refusal)
            _write_error(writer, "403 Forbidden", refusal)
        except (ValueError, h11.ProtocolError) as error:
            _write_error(writer, "400 Bad Request", error)
        except OSError as error:
            _write_error(writer, "502 Bad Gateway", error)
        else:
            if request.method == b"CONNECT":
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                sending = _send_tunnel_data(reader, upstream.writer, destination)
            else:
                sending = _send_request(client, request, reader, upstream, destination)
            await _relay_streams(sending, upstream, writer)

    async def _forward_connection(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Serve a direct connection to an address from `_resolver`, or to loopback."""
        address, port = writer.get_extra_info("sockname")
        destination = Destination(self._resolver.names_by_address.get(address, address), port)
        alias = Destination("localhost", port)
        if address == "127.0.0.1" and self._rules.allows_local_address(alias):
            destination = alias
        upstream = await open_tunnel(self._rules, destination)
        sending = _send_tunnel_data(reader, upstream.writer, destination)
        await _relay_streams(sending, upstream, writer)


def _parse_target(request: h11.Request) -> Destination:
    target = request.target.decode("ascii")
    if request.method == b"CONNECT":
        return parse_destination(target, 443)
    if (url := urlsplit(target)).scheme != "http":
        raise ValueError("a request must be CONNECT, or have an absolute http URL")
    return parse_destination(url.netloc.rpartition("@")[2], 80)


def _write_error(writer: asyncio.StreamWriter, status: str, error: Exception) -> None:
    body = f"skillward: {str(error) or 'the connection timed out'}\n".encode(errors="replace")
    head = f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    writer.write(head.encode() + body)


async def _relay_streams(
    sending: Coroutine[None, None, None], upstream: Upstream, writer: asyncio.StreamWriter
) -> None:
    """Run until the response ends, or until `sending` raises an exception."""
    sender = asyncio.create_task(sending)
    receiver = asyncio.create_task(_copy_stream(upstream.reader, writer))
    try:
        await asyncio.wait([sender, receiver], return_when=asyncio.FIRST_COMPLETED)
        # A server can answer and close before it has read the whole request.
        if sender.done() and not isinstance(sender.exception(), OSError):
            sender.result()
        await receiver
    finally:
        upstream.writer.close()
        for task in (sender, receiver):
            task.cancel()
        await asyncio.gather(sender, receiver, return_exceptions=True)


async def _copy_stream(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while data := await reader.read(_CHUNK_BYTES):
        writer.write(data)
        await writer.drain()
    if writer.can_write_eof():
        writer.write_eof()


async def _send_request(
    client: h11.Connection,
    request: h11.Request,
    reader: asyncio.StreamReader,
    upstream: Upstream,
    destination: Destination,
) -> None:
    """Send one request with the checked `Host`, because one address can serve many hosts."""
    url = urlsplit(request.target)
    host = str(destination).removesuffix(":80").encode()
    path = (url.path or b"/") + (b"?" + url.query if url.query else b"")
    headers = [
        item for item in request.headers.raw_items() if item[0].lower() not in _REPLACED_HEADERS
    ]
    headers = [
        (b"Host", host),
        *headers,
        (b"Connection", b"close"),
        *(upstream.proxy_headers or ()),
    ]
    target = path if upstream.proxy_headers is None else b"http://" + host + path
    server = h11.Connection(h11.CLIENT)
    event: object = h11.Request(method=request.method, target=target, headers=headers)
    while not isinstance(event, h11.EndOfMessage):
        if isinstance(event, h11.Request | h11.Data):
            upstream.writer.write(server.send(event))
            await upstream.writer.drain()
        else:
            client.receive_data(await reader.read(_CHUNK_BYTES))
        event = client.next_event()
    upstream.writer.write(server.send(event))


async def _send_tunnel_data(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, destination: Destination
) -> None:
    """Check a TLS client's server name, because one address can serve many hosts."""
    data = await reader.read(_CHUNK_BYTES)
    if data.startswith(_TLS_HANDSHAKE):
        data, name = await _read_client_hello(reader, data)
        if name.lower().rstrip(".") not in ("", destination.host):
            reason = f"its TLS handshake is for {name}"
            raise ConnectionRefusal(destination, reason, is_allowable=False)
    writer.write(data)
    await _copy_stream(reader, writer)


async def _read_client_hello(reader: asyncio.StreamReader, data: bytes) -> tuple[bytes, str]:
    """Return the bytes read and the server name, which OpenSSL parses. It can be empty."""
    names: list[str] = []
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.sni_callback = lambda _, name, __: names.append(name or "")
    incoming = ssl.MemoryBIO()
    parser = context.wrap_bio(incoming, ssl.MemoryBIO(), server_side=True)
    chunk = data
    while chunk and len(data) <= _CHUNK_BYTES:
        incoming.write(chunk)
        try:
            parser.do_handshake()
        except ssl.SSLWantReadError:
            if not names:
                data += (chunk := await reader.read(_CHUNK_BYTES))
                continue
        except ssl.SSLError:
            pass  # expected after the callback, because `context` has no certificate
        break
    return data, names[0] if names else "an unreadable name"
