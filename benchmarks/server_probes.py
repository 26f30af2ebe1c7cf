"""What the server's benchmarks share: callers, samples of a registry, clocks and gauges."""

import json
import secrets
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import text

from benchmarks.server_registries import SMALL, STORED_OWNERS
from hub_server.storage.database import create_database_engine
from tests.support.api_client import RegistryClient, RegistryFixture

SEARCHES = [
    case["request"]
    for case in json.loads(Path(__file__).with_name("search_requests.json").read_bytes())
]


class Sample(NamedTuple):
    ref: str
    digest: str


def run_query(server, sql):
    engine = create_database_engine(server.settings)
    with engine.connect() as database:
        rows = database.execute(text(sql)).all()
    engine.dispose()
    return rows


def sample_skills(server, count):
    """Some of the skills that `server_registries` made, with their archives in any store."""
    rows = run_query(
        server,
        "SELECT owner || '/' || name, digest FROM skills JOIN releases ON releases.id = latest_id"
        f" WHERE owner LIKE 'maker%' AND (skills.id <= {SMALL} OR owner IN {STORED_OWNERS})"
        f" ORDER BY random() LIMIT {count:d}",
    )
    return [Sample(*row) for row in rows]


def generate_name(stem):
    """The registries are kept, so a name must differ from those of earlier runs."""
    return f"{stem}-{secrets.token_hex(4)}"


def create_publisher(server, *options):
    name = generate_name("timer")
    return RegistryClient(RegistryFixture(server), name, server.add_user(name, *options)).enroll()


def measure_seconds(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def fetch_url(session, url, **options):
    session.get(url, timeout=300, **options).raise_for_status()


def measure_resident_megabytes(server):
    """Of the server, then of its workers together."""
    listed = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = [[int(field) for field in line.split()] for line in listed.splitlines()]
    pid = server.process.pid
    return tuple(sum(row[2] for row in rows if row[at] == pid) // 1024 for at in (0, 1))


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*cells):
    print_row(*cells)
    print("|---" * len(cells) + "|")
