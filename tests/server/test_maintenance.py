"""Background jobs, called in process with a controlled clock."""

import base64
import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import IntegrityError
from tuf.api.exceptions import ExpiredMetadataError

from hub_core.errors import SkillwardError
from hub_core.scan.engine import scan_skill
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import OPERATOR
from hub_server.bootstrap import open_registry
from hub_server.catalog import moderation, queries
from hub_server.catalog import publish as publishing
from hub_server.catalog.rescans import rescan_batch
from hub_server.catalog.static_files import StaticFileReader
from hub_server.catalog.statistics import REPEAT_DAYS, DownloadCounter, prune_download_markers
from hub_server.catalog.validation import Submission
from hub_server.index.constants import DAY, HOUR
from hub_server.index.paths import ResourcePath
from hub_server.index.renewal import log_expiry_warnings, prune_superseded_files, renew_batch
from hub_server.jobs.webhooks import WebhookManager, deliver_batch
from hub_server.storage.database import Base
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.storage.tables.index import IndexFileRow
from hub_server.storage.tables.operations import EventRow
from tests.support.api_client import TufIndexClient, make_unique_skill
from tests.support.backends import create_settings
from tests.support.skills import READS_SSH_KEY

NOTES = SkillId("ann", "notes")


@pytest.fixture
def context(tmp_path):
    return open_registry(create_settings(tmp_path))


def set_clock_offset(context, seconds):
    context.clock = lambda: time.time() + seconds


def publish_notes(context, version="1.0.0", skill=None):
    return publishing.publish_release(
        context, OPERATOR, Submission(NOTES, version, skill or make_unique_skill())
    )


def create_index_client(context):
    def fetch_path(path):
        body = StaticFileReader(context).read_index_file(ResourcePath.parse(path))
        return 200 if body else 404, body

    return TufIndexClient(fetch_path)


def test_the_migrations_build_the_tables_that_the_code_expects(context):
    import_module("hub_server.server")  # registers every table
    with context.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


@pytest.mark.parametrize("days", [2, 100, 800])
def test_expired_index_is_renewed(tmp_path, days):
    context = open_registry(create_settings(tmp_path), lambda: time.time() - days * DAY)
    publish_notes(context)
    with pytest.raises(ExpiredMetadataError):
        create_index_client(context).fetch_skill("ann/notes")

    set_clock_offset(context, 0)

    assert [renew_batch(context), renew_batch(context)] == [True, False]
    assert create_index_client(context).get_states("ann/notes") == {"1.0.0": "live"}


def test_registry_with_offline_root_key_runs_and_warns_before_expiry(tmp_path, caplog):
    context = open_registry(create_settings(tmp_path), lambda: time.time() - 400 * DAY)
    (context.settings.key_directory / "root.key").unlink()
    set_clock_offset(context, 0)

    renew_batch(context)
    publish_notes(context)
    log_expiry_warnings(context)

    assert create_index_client(context).get_states("ann/notes") == {"1.0.0": "live"}
    assert "the root signature expires on" in caplog.text


def test_versions_increase_when_the_clock_steps_back(context):
    index = create_index_client(context)
    publish_notes(context)
    assert index.fetch_skill("ann/notes")
    set_clock_offset(context, -HOUR)
    publish_notes(context, "1.0.1")
    assert len(index.get_states("ann/notes")) == 2


def test_superseded_files_are_pruned_after_their_ttl(context):
    def count_index_files():
        prune_superseded_files(context)
        with context.read() as tx:
            return tx.scalar(select(func.count()).select_from(IndexFileRow))

    publish_notes(context)
    set_clock_offset(context, 2 * HOUR)
    baseline_count = count_index_files()
    publish_notes(context, "1.0.1")
    assert count_index_files() == baseline_count + 3  # the old record, bin and snapshot

    set_clock_offset(context, 4 * HOUR)

    assert count_index_files() == baseline_count
    assert len(create_index_client(context).get_states("ann/notes")) == 2


def test_publish_that_fails_at_its_last_step_is_rolled_back(context, monkeypatch):
    def raise_disk_full(*_, **__):
        raise OSError("no space left on device")

    skill = make_unique_skill()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(publishing, "log_release", raise_disk_full)
        publish_notes(context, skill=skill)

    assert create_index_client(context).fetch_skill("ann/notes") is None
    assert publish_notes(context, skill=skill).release.serial == 1


def test_publishing_again_restores_a_lost_archive(context):
    skill = make_unique_skill()
    publish_notes(context, skill=skill)
    context.blobs.delete(skill.digest)
    with context.read() as tx, pytest.raises(SkillwardError, match="missing from"):
        queries.load_release_files(tx, OPERATOR, NOTES)

    publish_notes(context, skill=skill)

    with context.read() as tx:
        assert queries.load_release_files(tx, OPERATOR, NOTES).digest == skill.digest


def test_rescan_queues_only_releases_with_new_findings(context, monkeypatch):
    publish_notes(context)
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "scan_skill", lambda _: scan_skill(make_unique_skill()))
        assert publish_notes(
            context, "2.0.0", make_unique_skill(body=READS_SSH_KEY)
        ).release.cleared
    assert not rescan_batch(context)
    with context.write() as tx:
        tx.execute(update(ReleaseRow).values(ruleset="older"))

    assert [rescan_batch(context), rescan_batch(context)] == [True, False]

    with context.read() as tx:
        (case,) = moderation.list_cases(tx, OPERATOR)
        release = queries.get_release_detail(tx, OPERATOR, NOTES).release
    assert (case.kind, case.version) == ("rescan", "2.0.0")
    assert (release.state, release.verdict, release.cleared) == ("live", "review", False)


def test_a_visitor_counts_again_only_after_a_month(context):
    publish_notes(context)
    counter = DownloadCounter(context)

    def count_downloads_after(days, *visitors):
        set_clock_offset(context, days * DAY)
        prune_download_markers(context)
        for visitor in visitors:
            counter.record_download(1, visitor)
        counter.flush()
        with context.read() as tx:
            return queries.get_skill_info(tx, OPERATOR, NOTES).downloads

    assert count_downloads_after(0, "192.0.2.1", "192.0.2.2") == 2
    assert count_downloads_after(REPEAT_DAYS - 2, "192.0.2.1") == 2
    assert count_downloads_after(REPEAT_DAYS, "192.0.2.1") == 3


@pytest.mark.parametrize("change", [delete(EventRow), update(EventRow).values(actor="other")])
def test_the_event_log_cannot_be_rewritten(context, change):
    publish_notes(context)
    with pytest.raises(IntegrityError, match="append-only"), context.write() as tx:
        tx.execute(change)


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append((self.headers, body))
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.status = [], 204
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("failure", [500, 307])
def test_a_webhook_gets_signed_events_in_order_after_an_outage(context, receiver, failure):
    secret = WebhookManager(context).add_webhook(receiver.url)
    publish_notes(context)
    receiver.status = failure
    for attempt in range(5):
        set_clock_offset(context, attempt * 20)
        assert deliver_batch(context)
    assert not deliver_batch(context)
    (webhook,) = WebhookManager(context).list_webhooks()
    assert (webhook.unsent, webhook.last_error, len(receiver.received)) == (2, f"HTTP {failure}", 5)

    receiver.status, receiver.received = 204, []
    set_clock_offset(context, HOUR)

    assert [deliver_batch(context), deliver_batch(context)] == [True, False]
    actions = [json.loads(body)["action"] for _, body in receiver.received]
    assert actions == ["webhook.add", "release.publish"]
    headers, body = receiver.received[1]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert headers["webhook-signature"] == f"v1,{base64.b64encode(signature).decode()}"


def test_superseded_metadata_leaves_the_cache_and_is_still_served(context):
    files, snapshots = StaticFileReader(context), []
    for version in ("1.0.0", "1.0.1"):
        publish_notes(context, version)
        timestamp = json.loads(
            files.read_index_file(ResourcePath.parse("/index/metadata/timestamp.json"))
        )
        snapshot_version = timestamp["signed"]["meta"]["snapshot.json"]["version"]
        resource = ResourcePath.parse(f"/index/metadata/{snapshot_version}.snapshot.json")
        snapshots.append((resource, files.read_index_file(resource)))
    (old, old_body), (new, new_body) = snapshots

    assert (files.get_cached_file(old.stored_path), files.get_cached_file(new.stored_path)) == (
        None,
        new_body,
    )
    assert files.read_index_file(old) == old_body != new_body
