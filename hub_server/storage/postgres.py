"""Connecting to PostgreSQL."""

from typing import Any

from psycopg import Connection
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from hub_core.errors import SkillwardError

# Defaults that detect an unreachable database within seconds. The URL's options override them.
_DEFAULT_OPTIONS = {
    "application_name": "skillward",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
}


def create_postgres_engine(url_text: str, **options: Any) -> Engine:
    url = _parse_url(url_text)
    engine = create_engine(
        url.set(drivername="postgresql+psycopg", query={**_DEFAULT_OPTIONS, **url.query}),
        isolation_level="REPEATABLE READ",  # sent with BEGIN, which saves readers a round trip
        pool_size=8,
        max_overflow=16,  # four servers fit in PostgreSQL's default of 100 connections
        pool_pre_ping=True,  # reconnect after a restart without failing a request
        hide_parameters=True,
        **options,
    )
    event.listen(engine, "connect", _configure_connection)
    return engine


class _TextDumper(StrDumperUnknown):
    """PostgreSQL's text type cannot store NUL, which a request or a skill can contain."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))


def _configure_connection(connection: Connection, _: object) -> None:
    # A pooler in transaction mode does not keep prepared statements between transactions.
    connection.prepare_threshold = None
    connection.adapters.register_dumper(str, _TextDumper)


def _parse_url(url_text: str) -> URL:
    try:
        url = make_url(url_text)
        # An unescaped `@` would put the rest of the password into the host, which errors name.
        if url.get_backend_name() in ("postgres", "postgresql") and "@" not in (url.host or ""):
            return url
    except (ArgumentError, ValueError):
        pass
    raise SkillwardError(
        "the database's URL is not valid",
        hint="use the form `postgresql://USER:PASSWORD@HOST:5432/NAME`, with any `@` as `%40`",
    )
