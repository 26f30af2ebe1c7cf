"""Running a registry under Uvicorn."""

import gc
import logging
import signal
import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn

from hub_core.errors import SkillwardError
from hub_server.app import create_app
from hub_server.bootstrap import open_seeded_registry
from hub_server.context import RegistryContext, is_restore_unconfirmed
from hub_server.errors import CLOSED_ERROR
from hub_server.index.renewal import renew_all_roles
from hub_server.jobs.scheduler import run_scheduler
from hub_server.monitoring.logs import configure_json_logging
from hub_server.monitoring.metrics import MetricsMiddleware, serve_metrics
from hub_server.settings import ListenAddress, MonitoringOptions, ServerSettings
from hub_server.storage.errors import STORAGE_FAILURES, describe_cause
from hub_server.storage.tables.accounts import OptionRow

_PRIVATE_OPTION = "private"

_log = logging.getLogger(__name__)


def run_server(
    settings: ServerSettings,
    address: ListenAddress,
    monitoring: MonitoringOptions,
    on_ready: Callable[[str, str], None],
) -> None:
    gc.set_threshold(2000)  # the CLI's higher threshold suits only short runs
    configure_json_logging()
    listener = _create_listener(address)
    url = settings.public_url or _build_url(address, listener)
    context = _open_registry(settings._replace(public_url=url))
    try:
        renew_all_roles(context)
    except STORAGE_FAILURES as error:  # reads still work, and the `renew` job retries
        _log.error("the index signatures were not renewed: %s", describe_cause(error))
    app = create_app(context)
    metered_app = MetricsMiddleware(app, log_requests=monitoring.log_requests)
    config = uvicorn.Config(
        metered_app,
        log_config=None,
        access_log=False,  # query strings hold sign-in codes
        server_header=False,
        ws="none",
        # Without a proxy, these headers would let a client spoof its IP address.
        proxy_headers=bool(settings.public_url),
        timeout_graceful_shutdown=20,
        ssl_certfile=address.certificate,
        ssl_keyfile=address.key,
    )
    _load_certificate(config)
    server = uvicorn.Server(config)
    # Uvicorn re-raises the signal after it stops, which would skip the scheduler's shutdown.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, server.handle_exit)
    if not url.startswith("https:") and not ip_address(listener.getsockname()[0]).is_loopback:
        _log.warning("remote clients can sign in only over HTTPS: use --tls-cert or a proxy")
    with (
        serve_metrics(monitoring, context, metered_app),
        run_scheduler(context, app.state.downloads, app.state.rate_limiter),
    ):
        on_ready(url, context.id)
        _log.info("started", extra={"fields": {"url": url, "registry": context.id}})
        server.run([listener])
    context.engine.dispose()
    _log.info("stopped")


def _open_registry(settings: ServerSettings) -> RegistryContext:
    try:
        context = open_seeded_registry(settings)
        context.settings = settings._replace(
            private=_resolve_private_setting(context, settings.private)
        )
        with context.read() as tx:
            if is_restore_unconfirmed(tx):
                _log.warning("%s: %s", CLOSED_ERROR.message, CLOSED_ERROR.hint)
    except STORAGE_FAILURES as error:
        raise SkillwardError(
            f"the registry's data cannot be opened: {describe_cause(error)}",
            hint=f"check that the database and `{settings.data}` are writable and have free space",
        ) from error
    return context


def _resolve_private_setting(context: RegistryContext, requested: bool | None) -> bool:
    """Store `requested`, so that a restart without `--private` does not expose the registry."""
    with context.read() as tx:
        option = tx.get(OptionRow, _PRIVATE_OPTION)
        stored = option is not None and option.value == "true"
    if requested is None or requested == stored:
        return stored
    with context.write() as tx:
        tx.merge(OptionRow(name=_PRIVATE_OPTION, value=str(requested).lower()))
    return requested


def _create_listener(address: ListenAddress) -> socket.socket:
    host, port = address.host, address.port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise SkillwardError(
            f"cannot listen on {host}, port {port}",
            details={"cause": str(error).partition(" (while")[0]},
            hint="choose another `--port` or `--host`",
        ) from error


def _build_url(address: ListenAddress, listener: socket.socket) -> str:
    bound_host, port = listener.getsockname()[:2]
    host = f"[{address.host}]" if ":" in address.host else address.host
    name = "localhost" if ip_address(bound_host).is_unspecified else host
    return f"{'https' if address.certificate else 'http'}://{name}:{port}"


def _load_certificate(config: uvicorn.Config) -> None:
    try:
        config.load()
    except OSError as error:
        raise SkillwardError(
            f"the certificate cannot be used: {error}",
            hint="pass a matching pair of PEM files as `--tls-cert` and `--tls-key`",
        ) from error
