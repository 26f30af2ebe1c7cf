"""The options that locate a registry's data."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hub_client.paths import get_embedded_directory
from hub_client.server_facade import ServerSettings


def settings_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add `--data`, `--database` and `--store`, and pass them to `function` as `settings`."""

    @click.option(
        "--data",
        type=click.Path(path_type=Path, file_okay=False),
        envvar="SKILLWARD_DATA",
        default=get_embedded_directory,
        metavar="DIR",
        help="The data directory. Defaults to that of the embedded registry.",
    )
    @click.option(
        "--database",
        envvar="SKILLWARD_DATABASE_URL",
        default="",
        metavar="URL",
        help="A PostgreSQL URL to use instead of SQLite. Or set SKILLWARD_DATABASE_URL.",
    )
    @click.option(
        "--store",
        envvar="SKILLWARD_STORE_URL",
        default="",
        metavar="URL",
        help="An S3 URL or a directory for the archives. Or set SKILLWARD_STORE_URL.",
    )
    @wraps(function)
    def call_with_settings(data: Path, database: str, store: str, **options: Any) -> None:
        settings = ServerSettings(data.absolute(), database=database.strip(), store=store.strip())
        function(settings=settings, **options)

    return call_with_settings
