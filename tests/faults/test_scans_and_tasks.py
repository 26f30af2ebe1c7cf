from unittest.mock import Mock

import pytest
from sqlalchemy import func, select, update

from hub_core.scan.jobs import ScanJob
from hub_core.schemas.registry import Decision
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import OPERATOR
from hub_server.bootstrap import open_registry
from hub_server.catalog import decisions, moderation, queries, recalls
from hub_server.catalog import publish as publishing
from hub_server.catalog.blob_cleanup import delete_next_archive
from hub_server.catalog.rescans import SCAN_RETRIES, rescan_batch, retry_next_scan
from hub_server.catalog.statistics import DownloadCounter
from hub_server.catalog.validation import Submission
from hub_server.errors import ConflictError
from hub_server.index.constants import HOUR
from hub_server.storage import database
from hub_server.storage.errors import STORAGE_FAILURES
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.storage.tables.index import RegistryRow
from hub_server.storage.tables.operations import TaskRow
from tests.support.api_client import make_unique_skill
from tests.support.backends import create_settings, run_sql
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY

NOTES = SkillId("ann", "notes")
only_postgres = pytest.mark.parametrize("backend", ["postgres"], indirect=True)


@pytest.fixture
def context(tmp_path, backend):
    context = open_registry(create_settings(tmp_path, backend))
    yield context
    context.engine.dispose()


def make_scans_crash(monkeypatch):
    monkeypatch.setattr(
        ScanJob, "run_in_process", lambda job: job.create_failure("The scanner crashed")
    )


def publish_notes(context, skill):
    return publishing.publish_release(context, OPERATOR, Submission(NOTES, "1.0.0", skill)).release


def advance_clock_one_hour(context):
    later = context.clock() + HOUR
    context.clock = lambda: later


def get_release_status(context):
    with context.read() as tx:
        release = queries.get_release_detail(tx, OPERATOR, NOTES, "1.0.0").release
        cases = [case.kind for case in moderation.list_cases(tx, OPERATOR)]
        return release.state, release.verdict, release.cleared, cases


def purge_notes(tx):
    release = queries.find_release(tx, OPERATOR, NOTES, "1.0.0")
    recalls.recall_release(tx, OPERATOR, release, "purged", "it held a token")


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("Take notes.", ("live", "pass", True, [])),
        (READS_SSH_KEY, ("live", "review", False, ["clearance"])),
        (SENDS_SSH_KEY, ("held", "block", False, ["scan"])),
    ],
    ids=["pass", "review", "block"],
)
def test_release_is_held_until_a_scan_retry_succeeds(context, monkeypatch, body, outcome):
    make_scans_crash(monkeypatch)
    assert "did not finish" in publish_notes(context, make_unique_skill(body=body)).reason
    assert [retry_next_scan(context), retry_next_scan(context)] == [True, False]
    assert get_release_status(context) == ("held", "review", False, ["scan"])

    monkeypatch.undo()
    advance_clock_one_hour(context)

    assert retry_next_scan(context)
    assert get_release_status(context) == outcome
    advance_clock_one_hour(context)
    assert not retry_next_scan(context)


def test_release_stays_held_after_all_scan_retries_fail(context, monkeypatch):
    make_scans_crash(monkeypatch)
    publish_notes(context, make_unique_skill())

    for _ in range(SCAN_RETRIES):
        assert retry_next_scan(context)
        advance_clock_one_hour(context)

    assert not retry_next_scan(context)
    assert get_release_status(context) == ("held", "review", False, ["scan"])


def test_a_rescan_that_keeps_failing_withdraws_the_old_verdict(context, monkeypatch):
    publish_notes(context, make_unique_skill())
    with context.write() as tx:
        tx.execute(update(ReleaseRow).values(ruleset="older"))
    make_scans_crash(monkeypatch)

    assert [rescan_batch(context), rescan_batch(context)] == [True, False]
    assert get_release_status(context) == ("live", "pass", True, [])
    while retry_next_scan(context):
        advance_clock_one_hour(context)

    assert get_release_status(context) == ("live", "review", False, ["rescan"])


def test_failed_rescan_keeps_a_block_verdict(context, monkeypatch):
    publish_notes(context, make_unique_skill(body=SENDS_SSH_KEY))
    with context.write() as tx:
        tx.execute(update(ReleaseRow).values(ruleset="older"))
    make_scans_crash(monkeypatch)

    assert rescan_batch(context)
    while retry_next_scan(context):
        advance_clock_one_hour(context)

    assert get_release_status(context)[:2] == ("held", "block")


def test_release_with_an_unfinished_scan_cannot_be_approved(context, monkeypatch):
    make_scans_crash(monkeypatch)
    publish_notes(context, make_unique_skill())
    decision = Decision(ruling="approve", skill=str(NOTES), version="1.0.0")

    with pytest.raises(ConflictError, match="did not finish"), context.write() as tx:
        decisions.apply_decision(tx, OPERATOR, decision)

    assert get_release_status(context) == ("held", "review", False, ["scan"])


def test_release_with_a_damaged_archive_is_rescanned_after_its_repair(context):
    digest = publish_notes(context, make_unique_skill(body=READS_SSH_KEY)).digest
    archive = context.blobs.get(digest)
    context.blobs.put(digest, b"damaged")
    with context.write() as tx:
        tx.execute(update(ReleaseRow).values(ruleset="older", verdict="pass"))
    assert rescan_batch(context) and retry_next_scan(context)

    context.blobs.put(digest, archive)
    advance_clock_one_hour(context)

    assert retry_next_scan(context)
    assert get_release_status(context)[1] == "review"


def test_download_counts_survive_a_database_outage(context, monkeypatch):
    publish_notes(context, make_unique_skill())
    counter = DownloadCounter(context)
    counter.record_download(1, "bob")
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(context, "write", Mock(side_effect=OSError))
        counter.flush()

    counter.flush()

    with context.read() as tx:
        assert queries.get_skill(tx, NOTES).downloads == 1


def test_a_purge_that_is_rolled_back_keeps_the_archive(context):
    release = publish_notes(context, make_unique_skill())
    with pytest.raises(InterruptedError), context.write() as tx:
        purge_notes(tx)
        raise InterruptedError

    assert not delete_next_archive(context)
    assert context.blobs.has(release.digest)


def test_another_server_finishes_an_interrupted_purge(context):
    release = publish_notes(context, make_unique_skill())
    with context.write() as tx:
        purge_notes(tx)
        tx.after_commit.clear()
    assert context.blobs.has(release.digest)

    assert delete_next_archive(open_registry(context.settings))

    assert not context.blobs.has(release.digest)
    with context.read() as tx:
        assert tx.scalar(select(func.count()).select_from(TaskRow)) == 0


@only_postgres
def test_hanging_writer_loses_the_write_lock(context, monkeypatch):
    other = open_registry(context.settings)
    with pytest.raises(STORAGE_FAILURES), monkeypatch.context() as patch:
        patch.setattr(database, "_BEGIN_WRITING", database._BEGIN_WRITING.replace("45s", "1s"))
        with context.write() as frozen:
            patch.undo()
            frozen.execute(update(RegistryRow).values(next_serial=99))
            assert publish_notes(other, make_unique_skill()).serial == 1

    with context.write() as tx:
        assert tx.scalar(select(RegistryRow.next_serial)) == 2


@only_postgres
def test_writers_use_read_committed_regardless_of_the_default(context):
    name = context.engine.url.database
    run_sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    context.engine.dispose()

    with context.write() as tx:
        level = tx.connection().exec_driver_sql("SHOW transaction_isolation").scalar()

    assert level == "read committed"
