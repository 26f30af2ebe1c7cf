import sys

import click

from hub_client.cli import terminal
from hub_client.cli.options import global_option


@click.command()
@global_option
def handle_mcp(user_scope: bool) -> None:
    """Serve the enabled skills to an MCP client, over standard input and output.

    Serves project and user skills that are verified, approved and have their prerequisites met.
    The server is read-only: it cannot install, enable or run anything.
    """
    # If this package is installed, the SDK's validator imports it, and it compiles grammars for
    # seconds. It checks only the `iri` format, which no tool's schema has.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    from hub_client.runtime.mcp_server import run_mcp_server  # slow to import

    if terminal.is_interactive():
        terminal.print_stderr("Waiting for an MCP client on standard input. Press Ctrl-C to stop.")
    run_mcp_server(user_scope)
