from functools import partial
from typing import Any

import click

from hub_client.cli.install_runner import gate_options, names_argument, run_change
from hub_client.install.pipeline import run_pipeline
from hub_client.install.update import build_update_batch


@click.command()
@names_argument(required=False)
@gate_options
def handle_update(names: tuple[str, ...], **options: Any) -> None:
    """Move skills to the newest versions that their ranges allow.

    A new version passes the same gate, which asks only about what is new. Until it has passed,
    the old version stays.
    """
    build_batch = partial(build_update_batch, references=names)
    run_change(partial(run_pipeline, build_batch=build_batch), **options)
