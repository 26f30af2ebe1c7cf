"""Facts derived from a URL."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from hub_core.skill.names import slugify


def is_loopback(url: str) -> bool:
    host = ""
    try:
        host = urlsplit(url).hostname or ""
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def suggest_registry_name(url: str) -> str:
    """Return a name for `registry add`. It includes the host and port, so registries differ.

    >>> suggest_registry_name("https://skills.acme.example:8443")
    'skills-acme-example-8443'
    """
    name = slugify(urlsplit(url).netloc.rpartition("@")[2])
    return name if name.isascii() else slugify(name.encode("punycode").decode())
