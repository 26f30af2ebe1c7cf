from typing import Any

import click

from hub_client.cli.install_runner import names_argument, run_change
from hub_client.cli.options import global_option, json_option
from hub_client.install.update import set_pinned_state


@click.command()
@names_argument()
@click.option("--undo", is_flag=True, help="Let `update` change the version again.")
@global_option
@json_option
def handle_pin(names: tuple[str, ...], undo: bool, **options: Any) -> None:
    """Keep skills at their installed versions. A recall still disables them."""
    run_change(lambda context: set_pinned_state(context, names, pinned=not undo), **options)
