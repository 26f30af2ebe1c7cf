"""The options with which `scan` and `audit` fail only on new findings."""

from pathlib import Path

import click

baseline_option = click.option(
    "--baseline",
    "baseline_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Suppress the findings in this file, which `scan --write-baseline` writes.",
)
trust_lock_option = click.option(
    "--trust-lock", is_flag=True, help="Suppress the review findings that the lockfile accepts."
)
