"""Publishes that share a transaction, and changes that share a signature."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import OPERATOR
from hub_server.bootstrap import open_registry
from hub_server.catalog import group_commit
from hub_server.catalog import publish as publishing
from hub_server.catalog.static_files import StaticFileReader
from hub_server.catalog.validation import Submission
from hub_server.errors import ConflictError
from hub_server.index.paths import ResourcePath
from hub_server.index.writer import defer_signing, write_targets
from hub_server.storage.tables.index import IndexFileRow
from tests.server.test_maintenance import create_index_client
from tests.support.api_client import make_unique_skill
from tests.support.backends import create_settings


@pytest.fixture
def context(tmp_path):
    context = open_registry(create_settings(tmp_path))
    yield context
    context.engine.dispose()


def count_index_files(context, pattern, *conditions):
    with context.read() as tx:
        return tx.scalar(select(func.count()).where(IndexFileRow.path.like(pattern), *conditions))


@pytest.fixture
def publish_concurrently(context, monkeypatch):
    """Return a function that validates all publishes before it writes any, and returns futures."""
    monkeypatch.setattr(group_commit, "_BATCH_DELAY_SECONDS", 0.5)
    store = context.blobs.put

    def publish_all(*names):
        barrier = threading.Barrier(len(names), timeout=60)
        monkeypatch.setattr(context.blobs, "put", lambda *blob: (store(*blob), barrier.wait()))
        uploads = [
            Submission(SkillId("ann", name), "1.0.0", make_unique_skill(name)) for name in names
        ]
        with ThreadPoolExecutor(len(names)) as pool:
            return [
                pool.submit(publishing.publish_release, context, OPERATOR, upload)
                for upload in uploads
            ]

    return publish_all


def test_concurrent_publishes_share_one_index_signature(context, publish_concurrently):
    names = [f"notes-{number}" for number in range(6)]

    serials = [future.result().release.serial for future in publish_concurrently(*names)]

    assert sorted(serials) == [1, 2, 3, 4, 5, 6]
    assert count_index_files(context, "%.snapshot.json") == 2  # the empty index and one batch
    assert all(
        create_index_client(context).get_states(f"ann/{name}") == {"1.0.0": "live"}
        for name in names
    )


def test_rejected_publish_does_not_affect_its_batch(context, publish_concurrently):
    futures = publish_concurrently("first", "twice", "twice", "last")

    assert [type(future.exception()) for future in futures if future.exception()] == [ConflictError]
    served = [future.result().release for future in futures if not future.exception()]
    assert sorted(release.serial for release in served) == [1, 2, 3]
    for release in served:
        assert (
            create_index_client(context).fetch_skill(release.skill).releases[0].digest
            == release.digest
        )


def test_failed_publish_is_rolled_back_alone(context, publish_concurrently, monkeypatch):
    log = publishing.log_release

    def fail_for_one_skill(tx, actor, action, release, **details):
        if release.skill.name == "unlucky":
            raise OSError("the disk is full")
        log(tx, actor, action, release, **details)

    monkeypatch.setattr(publishing, "log_release", fail_for_one_skill)

    before, unlucky, after = publish_concurrently("before", "unlucky", "after")

    assert isinstance(unlucky.exception(), OSError)
    assert before.result().created and after.result().created
    served = {
        name: bool(create_index_client(context).fetch_skill(f"ann/{name}"))
        for name in ("after", "unlucky")
    }
    assert served == {"after": True, "unlucky": False}


def test_a_target_that_changes_back_before_it_is_signed_is_not_pruned(context):
    with context.write() as tx:
        write_targets(tx, "", {"note.json": b"1"})
    with context.write() as tx, defer_signing(tx):
        for body in (b"2", b"1"):
            write_targets(tx, "", {"note.json": body})

    assert create_index_client(context).fetch_target("note.json") == b"1"
    assert count_index_files(context, "%.note.json") == count_index_files(
        context, "%.note.json", IndexFileRow.superseded.is_(None)
    )


def test_removed_target_is_not_served_from_the_cache(context):
    files = StaticFileReader(context)
    with context.write() as tx:
        write_targets(tx, "", {"note.json": b"1"})
        path = tx.scalar(select(IndexFileRow.path).where(IndexFileRow.path.like("%.note.json")))
    assert files.read_index_file(ResourcePath.parse(f"/{path}")) == b"1"

    with context.write() as tx:
        write_targets(tx, "", {"note.json": None})

    assert not files.get_cached_file(path) and not files.read_index_file(
        ResourcePath.parse(f"/{path}")
    )
