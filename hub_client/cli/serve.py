"""`skillward serve`."""

import re
from pathlib import Path

import click

from hub_client.cli import terminal
from hub_client.cli.server_options import settings_options
from hub_client.server_facade import ListenAddress, MonitoringOptions, ServerSettings, run_server

_PEM_FILE = click.Path(path_type=Path, exists=True, dir_okay=False)


def _validate_public_url(_context: click.Context, _option: click.Parameter, text: str) -> str:
    url = text.strip().rstrip("/")
    if url and not re.fullmatch(r"https?://[\w.:\[\]-]+", url):
        raise click.BadParameter(f"expected http(s)://HOST[:PORT] with no path, got `{url}`")
    return url


@click.command()
@settings_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8470, show_default=True)
@click.option(
    "--private/--public",
    default=None,
    help="Whether every route requires signing in. The registry remembers the setting.",
)
@click.option(
    "--public-url",
    envvar="SKILLWARD_PUBLIC_URL",
    default="",
    callback=_validate_public_url,
    metavar="URL",
    help="The URL that clients use, if it differs from --host and --port.",
)
@click.option("--tls-cert", type=_PEM_FILE, help="Serve HTTPS with this PEM certificate chain.")
@click.option("--tls-key", type=_PEM_FILE, help="The PEM private key, if it is not in --tls-cert.")
@click.option(
    "--metrics-port",
    type=click.IntRange(1, 65535),
    envvar="SKILLWARD_METRICS_PORT",
    metavar="N",
    help="Serve Prometheus metrics on this port.",
)
@click.option("--metrics-host", default="127.0.0.1", show_default=True, help="Metrics address.")
@click.option("--log-requests", is_flag=True, help="Log every request, not only those that fail.")
def handle_serve(
    settings: ServerSettings,
    host: str,
    port: int,
    private: bool | None,
    public_url: str,
    tls_cert: Path | None,
    tls_key: Path | None,
    metrics_port: int | None,
    metrics_host: str,
    log_requests: bool,
) -> None:
    """Run a registry: its API, signed index and web site."""
    if tls_key and not tls_cert:
        raise click.UsageError("--tls-key requires --tls-cert")

    def print_ready_message(url: str, root_digest: str) -> None:
        terminal.print_status("Serving", f"{settings.data} at {url}")
        terminal.print_hint(f"users run `skillward registry add NAME {url} --root {root_digest}`")

    run_server(
        settings._replace(private=private, public_url=public_url),
        ListenAddress(host, port, tls_cert, tls_key),
        MonitoringOptions(log_requests, metrics_host, metrics_port),
        print_ready_message,
    )
