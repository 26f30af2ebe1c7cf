"""`skillward install-policy`"""

import sys

import click

from hub_client.cli import terminal
from hub_client.install.openclaw_hook import build_openclaw_settings, evaluate_hook_request


@click.command("install-policy")
@click.option("--settings", is_flag=True, help="Print the value for `security.installPolicy`.")
def handle_install_policy(settings: bool) -> None:
    """Scan what OpenClaw is about to install. It sends the request on standard input.

    \b
    Enable it with:
      openclaw config set security.installPolicy "$(skillward install-policy --settings)"
    """
    if settings:
        terminal.print_json(build_openclaw_settings())
    elif sys.stdin.isatty():
        raise click.UsageError("OpenClaw runs this command; `--settings` prints its configuration")
    else:
        terminal.print_json(evaluate_hook_request(sys.stdin.buffer.read()))
