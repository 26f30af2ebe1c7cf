"""The sandbox's DNS server, for programs that ignore the proxy variables. It forwards nothing."""

import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address

from hub_client.runtime.network_connector import ConnectionRefusal
from hub_client.runtime.network_rules import NetworkRules, parse_destination

_FIRST_ADDRESS = IPv4Address("127.64.0.1")
_HEADER_BYTES = 12
_TYPE_A = 1
_NOERROR, _NXDOMAIN = 0x8180, 0x8183  # with the flags of a recursive response
_RECORD_PREFIX = struct.pack("!HHHIH", 0xC000 | _HEADER_BYTES, _TYPE_A, 1, 3600, 4)


class StubResolver:
    """Gives each allowed name a loopback address, by which the proxy recognizes a connection."""

    def __init__(
        self, rules: NetworkRules, on_refusal: Callable[[ConnectionRefusal], None]
    ) -> None:
        self._rules = rules
        self._on_refusal = on_refusal
        self._addresses: dict[str, IPv4Address | None] = {}  # None for a refused name
        self.names_by_address: dict[str, str] = {}

    def answer_query(self, listener: socket.socket) -> None:
        with suppress(OSError, ValueError, IndexError, struct.error):
            query, client_address = listener.recvfrom(512)
            labels, offset = [], _HEADER_BYTES
            while length := query[offset]:
                labels.append(query[offset + 1 : (offset := offset + 1 + length)].decode("ascii"))
            [record_type] = struct.unpack_from("!H", query, offset + 1)
            address = self._assign_address(".".join(labels))
            record = _RECORD_PREFIX + address.packed if address and record_type == _TYPE_A else b""
            flags = _NOERROR if address else _NXDOMAIN
            header = query[:2] + struct.pack("!5H", flags, 1, bool(record), 0, 0)
            listener.sendto(header + query[_HEADER_BYTES : offset + 5] + record, client_address)

    def _assign_address(self, name: str) -> IPv4Address | None:
        destination = parse_destination(name)
        if (host := destination.host) not in self._addresses:
            if self._rules.allows_name(host):
                self._addresses[host] = _FIRST_ADDRESS + len(self.names_by_address)
                self.names_by_address[str(self._addresses[host])] = host
            else:
                self._addresses[host] = None
                self._on_refusal(ConnectionRefusal(destination, "the host is not approved"))
        return self._addresses[host]
