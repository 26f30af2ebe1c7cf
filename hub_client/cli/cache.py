import click

from hub_client.cli import terminal
from hub_client.cli.options import json_option
from hub_client.install import cache
from hub_core.formatting import format_count


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def handle_cache(context: click.Context, as_json: bool) -> None:
    """Show how much the cache holds, or prune it."""
    if context.invoked_subcommand:
        return
    usage = cache.measure_usage()
    if as_json:
        terminal.print_json(usage)
        return
    rows = [
        (row.category, f"{row.item_count:,}", _format_mib(row.size), str(row.directory))
        for row in usage
    ]
    terminal.print_table(("category", "count", "size", "directory"), rows)


@handle_cache.command("prune")
@click.option(
    "--all",
    "prune_all",
    is_flag=True,
    help="Also delete archives in use that can be fetched again.",
)
@json_option
def prune_cache(prune_all: bool, as_json: bool) -> None:
    """Delete the cached scans, and the archives that no project on this machine uses."""
    freed = cache.prune_cache(prune_all=prune_all)
    if as_json:
        terminal.print_json({"archives": freed.item_count, "bytes": freed.size})
    else:
        terminal.print_status(
            "Pruned",
            f"{format_count(freed.item_count, 'archive')}, and freed {_format_mib(freed.size)}",
        )


def _format_mib(size: int) -> str:
    return f"{size / 1024**2:,.1f} MiB"
