"""The only client module that imports the server package."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from hub_client.paths import get_embedded_directory
from hub_server.facade import (
    EmbeddedRegistry,
    EmbeddedResponse,
    ListenAddress,
    MonitoringOptions,
    ServerSettings,
    open_accounts,
    open_administration,
    open_webhooks,
    run_server,
)

__all__ = [
    "EmbeddedResponse",
    "ListenAddress",
    "MonitoringOptions",
    "ServerSettings",
    "open_accounts",
    "open_administration",
    "open_webhooks",
    "run_server",
    "send_embedded_request",
]


def send_embedded_request(
    method: str, target: str, *, headers: Mapping[str, str] | None = None, body: bytes = b""
) -> EmbeddedResponse:
    """Send a request to the embedded registry. `target` is a path with an optional query."""
    registry = _get_embedded_registry(get_embedded_directory())
    return registry.send_request(method, target, headers or {}, body)


@cache
def _get_embedded_registry(directory: Path) -> EmbeddedRegistry:
    return EmbeddedRegistry(ServerSettings(directory))
