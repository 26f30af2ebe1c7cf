"""Snapshots of a running registry's database and archives, on either back end."""

import sqlite3
from contextlib import closing

from sqlalchemy import inspect


def take_snapshot(context):
    """Return a function that restores the database and the archives as they are now."""
    copy_database = _copy_postgres if context.settings.database else _copy_sqlite
    restore_database = copy_database(context)
    archives = {blob.digest: context.blobs.get(blob.digest) for blob in context.blobs}

    def restore_snapshot():
        restore_database()
        for digest in archives.keys() - {blob.digest for blob in context.blobs}:
            context.blobs.put(digest, archives[digest])

    return restore_snapshot


def _copy_sqlite(context):
    path, snapshot = context.settings.database_file, sqlite3.connect(":memory:")
    with closing(sqlite3.connect(path)) as database:
        database.backup(snapshot)

    def restore_database():
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("PRAGMA synchronous = OFF")
            snapshot.backup(database)

    return restore_database


def _copy_postgres(context):
    tables = inspect(context.engine).get_table_names()

    def run_for_each_table(preamble, template):
        statements = (template.replace("$table", table) for table in tables)
        with context.write() as tx:
            tx.connection().exec_driver_sql(";".join([preamble, *statements]))

    run_for_each_table("CREATE SCHEMA snapshot", "CREATE TABLE snapshot.$table AS TABLE $table")
    return lambda: run_for_each_table(
        "SET LOCAL session_replication_role = replica",  # disables triggers and foreign keys
        "DELETE FROM $table; INSERT INTO $table TABLE snapshot.$table",
    )
