from typing import Any

import click

from hub_client.cli.install_runner import gate_options, names_argument, run_change
from hub_client.install.update import roll_back_skills


@click.command()
@names_argument(required=False)
@gate_options
def handle_rollback(names: tuple[str, ...], **options: Any) -> None:
    """Go back to the version before an update. With no name, undo the last update.

    The old version passes the gate again, and a recalled one is refused.
    """
    run_change(lambda context: roll_back_skills(context, names), **options)
