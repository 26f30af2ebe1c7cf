"""Which destinations a sandboxed script may connect to."""

import re
import socket
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from hub_client.policy.values import canonicalize_host
from hub_core.errors import SkillwardError
from hub_core.scan.report import EVERYTHING, UNKNOWN
from hub_core.skill.models import Skill

_WEB_PORTS = (80, 443)
_NAT64_NETWORK = ip_network("64:ff9b::/96")
_HOST = re.compile(r"[a-z0-9_.-]{1,253}|[0-9a-f:.]{2,45}|\*")


class Destination(NamedTuple):
    host: str  # canonical
    port: int | None = None  # None matches every port

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host


class NetworkRules(NamedTuple):
    public_hosts: frozenset[str] = frozenset()  # reachable at public addresses, on every port
    unrestricted: frozenset[Destination] = frozenset()  # also reachable at local addresses
    forwarded_ports: Sequence[int] = ()  # reachable without a proxy setting

    def allows_name(self, host: str) -> bool:
        """Whether `host` is allowed on any port."""
        is_listed = any(destination.host == host for destination in self.unrestricted)
        return is_listed or self.allows_host(Destination(host))

    def allows_host(self, destination: Destination) -> bool:
        is_listed = not self.public_hosts.isdisjoint((destination.host, EVERYTHING))
        return is_listed or self.allows_local_address(destination)

    def allows_local_address(self, destination: Destination) -> bool:
        return not self.unrestricted.isdisjoint((destination, Destination(destination.host)))


def derive_network_rules(
    skill: Skill, approved_hosts: Iterable[str], extra_hosts: Iterable[str]
) -> NetworkRules:
    """`extra_hosts` are the values of `--allow-host`. A host decided at run time grants nothing."""
    hosts = {
        canonicalize_host(host) for host in approved_hosts if host not in (UNKNOWN, EVERYTHING)
    }
    extra = set(map(_parse_extra_host, extra_hosts))
    if Destination(EVERYTHING) in extra:
        hosts.add(EVERYTHING)
    services = {service for host in hosts for service in _find_named_services(skill, host)}
    ports = {*_WEB_PORTS, *(port for _, port in extra if port)}
    return NetworkRules(frozenset(hosts), frozenset(services | extra), sorted(ports))


def parse_destination(authority: str, default_port: int | None = None) -> Destination:
    """Raise `ValueError` unless `authority` is a host with an optional port.

    >>> str(parse_destination("API.example.:443")), str(parse_destination("[0::1]", 80))
    ('api.example:443', '[::1]:80')
    """
    parts = urlsplit(f"//{authority}")
    host = canonicalize_host(parts.hostname or "")
    if (
        parts.netloc != authority
        or "@" in authority
        or parts.port == 0
        or not _HOST.fullmatch(host)
    ):
        raise ValueError(f"{authority!r} is not a host with an optional port")
    return Destination(host, parts.port or default_port)


def is_local_address(text: str) -> bool:
    """Whether the address is of this machine, of a private network, or otherwise not public."""
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        is_translated = address in _NAT64_NETWORK
        embedded = IPv4Address(address.packed[-4:]) if is_translated else address.ipv4_mapped
        address = embedded or address.sixtofour or address
    if not address.is_global or address.is_multicast or address.is_reserved:
        return True
    return any(
        item.address.partition("%")[0] == str(address)
        for items in psutil.net_if_addrs().values()
        for item in items
        if item.family in (socket.AF_INET, socket.AF_INET6)
    )


def _parse_extra_host(text: str) -> Destination:
    with suppress(ValueError):
        destination = parse_destination(text.strip())
        if destination.host != EVERYTHING or not destination.port:
            return destination
    raise SkillwardError(
        f"`--allow-host {text}` is not a host with an optional port",
        hint="pass a value such as `api.example` or `localhost:8080`, or `'*'` for public hosts",
    )


def _find_named_services(skill: Skill, host: str) -> Iterator[Destination]:
    """An approved IP address can be local, but only on the ports that the skill writes with it."""
    try:
        if ip_address(host).is_link_local:  # cloud metadata services issue credentials
            return
    except ValueError:
        return
    pattern = re.compile(
        rb"(?<![\w.])%b(?![\w.])(?::(\d{1,5})|(?!:))" % re.escape(str(Destination(host)).encode())
    )
    for file in skill.files.values():
        for port in pattern.findall(file.data):
            yield from (Destination(host, int(value)) for value in ([port] if port else _WEB_PORTS))
