"""`skillward admin`."""

import click

from hub_client.cli import terminal
from hub_client.cli.admin import accounts, backup, index, keys
from hub_client.cli.options import json_option
from hub_client.cli.server_options import settings_options
from hub_client.server_facade import ServerSettings, open_webhooks


@click.group(commands=[*accounts.COMMANDS, *backup.COMMANDS, *index.COMMANDS, *keys.COMMANDS])
def handle_admin() -> None:
    """Administer a registry's accounts, data and keys. Most commands work while it is running."""


@handle_admin.group("webhook")
def webhook_group() -> None:
    """Send the event log to other systems."""


@webhook_group.command("add")
@click.argument("url")
@settings_options
def add_webhook(url: str, settings: ServerSettings) -> None:
    """Send every future event to URL, and print the signing secret."""
    terminal.print_stdout(open_webhooks(settings).add_webhook(url.strip()))


@webhook_group.command("list")
@settings_options
@json_option
def list_webhooks(settings: ServerSettings, as_json: bool) -> None:
    """List the webhooks and their undelivered event counts."""
    webhooks = open_webhooks(settings).list_webhooks()
    if as_json:
        terminal.print_json(webhooks)
    elif webhooks:
        rows = [(str(row.id), row.url, str(row.unsent), row.last_error) for row in webhooks]
        terminal.print_table(("number", "url", "unsent", "last error"), rows)
    else:
        terminal.print_stderr("There are no webhooks. `skillward admin webhook add URL` adds one.")


@webhook_group.command("remove")
@click.argument("webhook_id", metavar="NUMBER", type=click.IntRange(1, 2**31 - 1))
@settings_options
def remove_webhook(webhook_id: int, settings: ServerSettings) -> None:
    """Remove a webhook."""
    open_webhooks(settings).remove_webhook(webhook_id)
    terminal.print_status("Removed", f"webhook {webhook_id}")
