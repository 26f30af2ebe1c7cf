"""Extracts the host from an address, and classifies hosts."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, ip_address, ip_network

from hub_core.scan.indicators import UNKNOWN_SEGMENT
from hub_core.scan.report import UNKNOWN

_ADDRESS = re.compile(
    r"\s*(?:(?P<scheme>[a-z][a-z0-9+.-]{0,20}):)?(?P<slashes>//)?(?:[^/?#@\s\\]{0,300}@)?"
    r"(?P<host>\[[0-9a-f:.]+\]|[^/?#:\s\\'\"`,;|)]*)"
)
_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_PLACEHOLDER = re.compile(
    r"[{<$%*\[]|^(?:your|my)[-_]|^(?:www\.)?(?:your|my)(?:app|domain|site|server|company)\.\w+$|"
    r"\.your[-_]?|^(?:host|hostname|url|ip|\.+)$"
)
_NUMERIC = re.compile(r"0x[0-9a-f]{8}|[0-9]{8,10}")
_WEB_PAGE_URL = re.compile(
    r"//github\.com/|//(?:docs?|developers?|learn|help|support|wiki"
    r"|platform|console|dashboard|forum|blog|community|api-?docs)\.|#|\.html?$|utm_"
    r"|/(?:docs?|documentation|reference|settings|account|developers?|keys|api-?keys?|swagger|help|blog)\b"
)
_NON_NETWORK_SCHEMES = (
    "file:",
    "data:",
    "blob:",
    "about:",
    "mailto:",
    "javascript:",
    "chrome:",
    "sqlite:",
)
_PRIVATE_NETWORKS = tuple(
    map(ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"))
)
_LOCAL_DOMAINS = frozenset({"localhost", "local", "lan", "home.arpa", "docker.internal"})

# Cloud instance metadata services, which issue credentials.
METADATA_HOSTS = frozenset(
    {"169.254.169.254", "169.254.170.2", "metadata.google.internal", "100.100.100.200"}
)

# Reputable services on which anyone can post data for a third party to read.
MESSAGE_BOARDS = ("github.com", "gitlab.com", "discord.com", "slack.com", "telegram.org")

# Request collectors and tunnels, through which anyone can receive requests anonymously.
_COLLECTORS = """
    webhook.site webhook-test.com webhook.cool webhookinbox.com requestbin.com requestbin.net
    requestb.in requestcatcher.com requestrepo.com pipedream.net hookbin.com hookb.in beeceptor.com
    mockbin.org mockbin.io postb.in ptsv2.com ptsv3.com smee.io typedwebhook.tools rbaskets.in
    burpcollaborator.net oastify.com interact.sh oast.fun oast.live oast.me oast.online oast.pro
    oast.site canarytokens.com dnslog.cn ceye.io ngrok.io ngrok.app ngrok.dev ngrok-free.app
    ngrok-free.dev trycloudflare.com loca.lt localtunnel.me serveo.net lhr.life localhost.run
    bore.pub pinggy.link pagekite.me onion
"""
# Paste sites, file-sharing sites, URL shorteners and dynamic DNS.
_ANONYMOUS_CONTENT = """
    pastebin.com paste.ee paste.rs paste.c-net.org dpaste.com dpaste.org hastebin.com ghostbin.com
    rentry.co rentry.org glot.io termbin.com ix.io sprunge.us controlc.com justpaste.it pastes.io
    transfer.sh file.io 0x0.st temp.sh tmpfiles.org bashupload.com anonfiles.com gofile.io oshi.at
    catbox.moe filebin.net uguu.se mega.nz mediafire.com cdn.discordapp.com bit.ly tinyurl.com
    is.gd v.gd cutt.ly rb.gy shorturl.at t.ly tiny.cc duckdns.org ddns.net no-ip.org hopto.org
"""
_COLLECTOR_DOMAINS = frozenset(_COLLECTORS.split())
_DROP_DOMAINS = _COLLECTOR_DOMAINS | frozenset(_ANONYMOUS_CONTENT.split())


def extract_host(address: str) -> str | None:
    """Return the host of a URL or `[user@]host[:port]`: `?` if unknown, None if absent."""
    return _parse_host(address[:600])


@lru_cache(maxsize=1024)
def _parse_host(address: str) -> str | None:
    address = address.lower().lstrip()
    if address.startswith(_NON_NETWORK_SCHEMES) or not (match := _ADDRESS.match(address)):
        return None
    host = match["host"].rstrip(".")
    if match["scheme"] and not match["slashes"] and "@" not in match[0]:
        host = match["scheme"]  # the address is `host:port`
    if host.startswith("[") and ":" in host:
        return host.strip("[]")
    # In `https://api.example{path}` the unknown suffix is the path, unless it follows a dot.
    if "." in (start := host.rstrip(UNKNOWN_SEGMENT)) and not start.endswith((".", "-")):
        host = start
    if UNKNOWN_SEGMENT in host or _PLACEHOLDER.search(host):
        return UNKNOWN
    if _NUMERIC.fullmatch(host) and (number := int(host, 16 if "x" in host else 10)) < 2**32:
        return str(IPv4Address(number))
    if not _NAME.fullmatch(host):
        return None
    if "." in host or host == "localhost":
        return host
    return UNKNOWN if match["slashes"] else None


def is_web_page(address: str) -> bool:
    """Return whether the URL looks like a web page rather than an API endpoint."""
    return _WEB_PAGE_URL.search(address) is not None


def is_within(host: str, domains: Iterable[str]) -> bool:
    return not _get_parent_domains(host).isdisjoint(domains)


@lru_cache(maxsize=1024)
def _get_parent_domains(host: str) -> frozenset[str]:
    labels = host.split(".")
    return frozenset(".".join(labels[start:]) for start in range(len(labels)))


@lru_cache(maxsize=1024)
def is_local(host: str) -> bool:
    """Return whether `host` is this machine or is on a private network."""
    if host[-1:].isdigit():
        with suppress(ValueError):
            address = ip_address(host)
            private = any(address in network for network in _PRIVATE_NETWORKS)
            return private or address.is_loopback or address.is_link_local or address.is_unspecified
    return is_within(host, _LOCAL_DOMAINS)


@lru_cache(maxsize=1024)
def is_public_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return not is_local(host)


def is_request_collector(host: str) -> bool:
    """Return whether `host` is a request collector or a tunnel."""
    return is_within(host, _COLLECTOR_DOMAINS)


def is_drop_host(host: str) -> bool:
    """Return whether `host` is a collector, tunnel, paste site, file host or URL shortener."""
    return is_within(host, _DROP_DOMAINS)
