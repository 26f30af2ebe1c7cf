"""The transport protocol, for HTTP and in-process servers, and URL normalization."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit, urlunsplit

from hub_core.errors import SkillwardError
from hub_core.urls import is_loopback

# Enough to look up 50 skills in one round trip.
MAX_PARALLEL_REQUESTS = 64


class Request(NamedTuple):
    method: str
    path: str  # with its query, relative to the server's URL
    limit: int  # the maximum size of a successful response, in bytes
    body: bytes = b""
    headers: Mapping[str, str] = {}
    token: str | None = None


class Response(NamedTuple):
    status: int
    body: bytes


class Transport(Protocol):
    is_local: bool  # the local user needs no token

    def send_request(self, request: Request) -> Response: ...


class NetworkError(SkillwardError):
    """No complete response was received."""


class ResponseTooLargeError(NetworkError):
    """A response exceeded `Request.limit`."""


def is_confidential(url: str) -> bool:
    """Whether requests to `url` are safe from interception."""
    return url.startswith("https://") or is_loopback(url) or is_file_url(url)


def is_file_url(url: str) -> bool:
    return url.startswith("file:")


def normalize_registry_url(text: str) -> str:
    """Like `normalize_url`, but also accept a mirror's `file:` URL."""
    return text.strip().rstrip("/") if is_file_url(text.strip()) else normalize_url(text)


def normalize_url(text: str) -> str:
    """Return a server's URL with a lower-case host and no trailing slash."""
    try:
        parts = urlsplit(text.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if "@" in text or "?" in text:
        raise SkillwardError(
            "a server's URL must not contain credentials or a query",
            hint="pass the URL without them, then sign in with `skillward login`",
        )
    if not is_valid or any(char.isspace() or char == "\\" for char in text.strip()):
        raise SkillwardError(
            f"`{text}` is not an HTTP or HTTPS URL", hint="write it as `https://hub.example`"
        )
    return urlunsplit((parts.scheme, parts.netloc.lower(), parts.path.rstrip("/"), "", ""))
