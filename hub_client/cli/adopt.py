"""`skillward adopt`"""

from pathlib import PurePath
from typing import Any

import click

from hub_client.cli.install_runner import gate_options, run_change
from hub_client.migration.adopt import adopt_skills
from hub_core.skill.names import slugify


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@gate_options
def handle_adopt(names: tuple[str, ...], **options: Any) -> None:
    """Bring unmanaged skills through the gate and into the lockfile.

    The default is every skill in the agents' directories. A skill that does not pass is unchanged.
    """
    directories = [slugify(PurePath(name).name) for name in names]
    run_change(lambda context: adopt_skills(context, directories), **options)
