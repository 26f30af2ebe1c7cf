from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from hub_client.cli.agent_options import agents_option
from hub_client.cli.install_runner import discard_option, names_argument, run_change
from hub_client.cli.options import PATH, global_option, json_option
from hub_client.install.collections import expand_sources, update_collections
from hub_client.install.context import InstallContext
from hub_client.install.models import InstallResult
from hub_client.install.uninstall import remove_skills


@click.command()
@names_argument()
@agents_option("Remove only from this agent.")
@click.option("--dir", "dirs", multiple=True, type=PATH, help="Remove only from this directory.")
@discard_option
@global_option
@json_option
def handle_remove(
    names: tuple[str, ...], agents: tuple[str, ...], dirs: tuple[Path, ...], **options: Any
) -> None:
    """Remove skills, and the dependencies that nothing else needs.

    A NAME can also be a source, as `add` takes it. That removes every skill from the source.
    """

    def remove_named_skills(context: InstallContext) -> Iterator[InstallResult]:
        yield from remove_skills(context, expand_sources(context, names), agents, dirs)
        update_collections(context, {})

    run_change(remove_named_skills, **options)
