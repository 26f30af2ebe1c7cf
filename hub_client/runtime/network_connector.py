"""Connecting to a destination that the rules allow, directly or through the user's own proxy."""

import asyncio
import socket
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import h11

from hub_client.runtime.network_rules import Destination, NetworkRules, is_local_address

_CONNECT_TIMEOUT_SECONDS = 10  # for each address


class ConnectionRefusal(Exception):
    def __init__(self, destination: Destination, reason: str, *, is_allowable: bool = True) -> None:
        super().__init__(f"refused a connection to {destination}: {reason}")
        self.destination = destination
        self.is_allowable = is_allowable  # by `--allow-host`


class Upstream(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    proxy_headers: list[tuple[bytes, bytes]] | None = None  # None unless the peer is a proxy


async def connect_upstream(rules: NetworkRules, destination: Destination, scheme: str) -> Upstream:
    """Resolve only allowed names, because a DNS query can carry data."""
    if not rules.allows_host(destination):
        raise ConnectionRefusal(destination, "the host is not approved")
    proxy_url = _find_proxy_url(destination, scheme)
    try:
        addresses = await _resolve_addresses(destination)
    except socket.gaierror:
        if not proxy_url:  # behind a proxy, often only the proxy resolves public names
            raise
        addresses = []
    local_address = next(filter(is_local_address, addresses), None)
    if local_address and not rules.allows_local_address(destination):
        raise ConnectionRefusal(destination, f"{local_address} is a local address")
    if proxy_url and not local_address:
        return await _connect_proxy(proxy_url)
    # Connect to the checked addresses: a second lookup could return other ones.
    for address in addresses[:-1]:
        try:
            return await _connect_address(address, destination.port)
        except OSError:
            continue
    return await _connect_address(addresses[-1], destination.port)


async def open_tunnel(rules: NetworkRules, destination: Destination) -> Upstream:
    upstream = await connect_upstream(rules, destination, "https")
    if upstream.proxy_headers is not None:
        connection, authority = h11.Connection(h11.CLIENT), str(destination).encode()
        headers = [(b"Host", authority), *upstream.proxy_headers]
        request = h11.Request(method="CONNECT", target=authority, headers=headers)
        upstream.writer.write(connection.send(request))
        connection.receive_data(await upstream.reader.readuntil(b"\r\n\r\n"))
        response = connection.next_event()
        if not (isinstance(response, h11.Response) and response.status_code == 200):
            upstream.writer.close()
            raise OSError("the proxy in HTTPS_PROXY rejected the connection")
    return upstream


async def _resolve_addresses(destination: Destination) -> list[str]:
    results = await asyncio.get_running_loop().getaddrinfo(*destination, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in results))


def _find_proxy_url(destination: Destination, scheme: str) -> str | None:
    return (
        None if proxy_bypass_environment(str(destination)) else getproxies_environment().get(scheme)
    )


async def _connect_proxy(url: str) -> Upstream:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    if parts.scheme not in ("http", "https"):
        raise OSError(f"a proxy with the scheme {parts.scheme} is not supported")
    is_tls = parts.scheme == "https"
    upstream = await _connect_address(parts.hostname, parts.port or (443 if is_tls else 80), is_tls)
    credentials = b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode())
    headers = [(b"Proxy-Authorization", b"Basic " + credentials)] if parts.username else []
    return upstream._replace(proxy_headers=headers)


async def _connect_address(host: str | None, port: int | None, is_tls: bool = False) -> Upstream:
    async with asyncio.timeout(_CONNECT_TIMEOUT_SECONDS):
        return Upstream(*await asyncio.open_connection(host, port, ssl=is_tls or None))
