"""Storage back ends for test registries: a directory, or the services of `.ci/services`."""

import hashlib
import os
from pathlib import Path

import pytest

from hub_server.context import open_store
from hub_server.settings import ServerSettings

BACKENDS = ("sqlite", "postgres")  # the second stores its archives in S3
S3_ENV = {
    "AWS_ACCESS_KEY_ID": "skillward-test",
    "AWS_SECRET_ACCESS_KEY": "skillward-test-secret",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}

chosen = "sqlite"  # set by `--backend`
_created_databases = set()


def get_service_address(name):
    """Return the address of the service `name`, POSTGRES or S3, or skip the test."""
    if address := os.environ.get(f"SKILLWARD_TEST_{name}"):
        return address
    pytest.skip('needs PostgreSQL and S3: run `eval "$(.ci/services start)"`')


def create_settings(data: Path, backend=None, **options) -> ServerSettings:
    """Each `data` directory maps to its own database and store, which start empty."""
    if (backend or chosen) == "sqlite":
        return ServerSettings(data, **options)
    postgres, s3 = get_service_address("POSTGRES"), get_service_address("S3")
    name = "test_" + hashlib.sha256(f"{os.getpid()} {data}".encode()).hexdigest()[:20]
    if name not in _created_databases:
        run_sql(f"CREATE DATABASE {name}")
        _created_databases.add(name)
    store = f"s3://skillward/{name}?endpoint={s3}"
    return ServerSettings(data, database=f"{postgres}/{name}", store=store, **options)


def build_environment(settings: ServerSettings):
    """Return the environment that points `serve` and `admin` at these back ends."""
    urls = {"SKILLWARD_DATABASE_URL": settings.database, "SKILLWARD_STORE_URL": settings.store}
    return S3_ENV | {name: url for name, url in urls.items() if url}


def find_secret_locations(secret: str, settings: ServerSettings):
    """Return the files, tables and archives of a registry that contain `secret`."""
    contents = {path.name: path.read_bytes() for path in settings.data.rglob("*") if path.is_file()}
    if settings.database:
        import psycopg

        store = open_store(settings)
        contents |= {blob.digest: store.get(blob.digest) or b"" for blob in store}
        with psycopg.connect(settings.database) as database:
            tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
            for (table,) in tables.fetchall():
                with database.cursor().copy(f"COPY {table} TO STDOUT (FORMAT binary)") as rows:
                    contents[table] = b"".join(rows)
    return [name for name, data in contents.items() if secret.encode() in data]


def run_sql(statement):
    import psycopg

    with psycopg.connect(
        f"{get_service_address('POSTGRES')}/postgres", autocommit=True
    ) as connection:
        connection.execute(statement)


def drop_databases():
    while _created_databases:
        run_sql(f"DROP DATABASE {_created_databases.pop()} WITH (FORCE)")
