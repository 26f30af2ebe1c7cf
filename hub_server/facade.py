"""The server's interface for the CLI. Each function imports only the subsystem that it needs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hub_server.embedded import EmbeddedRegistry, EmbeddedResponse, suspend_gc
from hub_server.settings import ListenAddress, MonitoringOptions, ServerSettings

if TYPE_CHECKING:
    from hub_server.admin.accounts import AccountAdministration
    from hub_server.admin.service import RegistryAdministration
    from hub_server.jobs.webhooks import WebhookManager

__all__ = [
    "EmbeddedRegistry",
    "EmbeddedResponse",
    "ListenAddress",
    "MonitoringOptions",
    "ServerSettings",
    "open_accounts",
    "open_administration",
    "open_webhooks",
    "run_server",
]


def run_server(
    settings: ServerSettings,
    address: ListenAddress,
    monitoring: MonitoringOptions,
    on_ready: Callable[[str, str], None],
) -> None:
    """Serve until interrupted. `on_ready` receives the registry's URL and id."""
    with suspend_gc():
        from hub_server import server

    server.run_server(settings, address, monitoring, on_ready)


def open_accounts(settings: ServerSettings) -> "AccountAdministration":
    with suspend_gc():
        from hub_server.admin.accounts import AccountAdministration
        from hub_server.bootstrap import open_registry

    return AccountAdministration(open_registry(settings))


def open_administration(settings: ServerSettings) -> "RegistryAdministration":
    with suspend_gc():
        from hub_server.admin.service import RegistryAdministration

    return RegistryAdministration(settings)


def open_webhooks(settings: ServerSettings) -> "WebhookManager":
    from hub_server.bootstrap import open_registry
    from hub_server.jobs.webhooks import WebhookManager

    return WebhookManager(open_registry(settings))
