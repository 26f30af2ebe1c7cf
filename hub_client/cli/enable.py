from functools import partial
from typing import Any

import click

from hub_client.cli.install_runner import gate_options, names_argument, run_change
from hub_client.install.pipeline import run_pipeline
from hub_client.install.update import build_enable_batch


@click.command()
@names_argument()
@gate_options
def handle_enable(names: tuple[str, ...], **options: Any) -> None:
    """Approve skills, and copy them and their dependencies into the agents' directories.

    Capabilities need --yes. Each finding needs --accept, or a yes at the prompt.
    """
    build_batch = partial(build_enable_batch, references=names)
    run_change(partial(run_pipeline, build_batch=build_batch), **options)
