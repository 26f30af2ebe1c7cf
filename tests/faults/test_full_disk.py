import sqlite3
from contextlib import closing

from tests.faults.checks import (
    UNLIMITED,
    TimestampRecorder,
    check_installs,
    is_published,
    make_random_skill,
    send_upload,
    wait_until,
)
from tests.faults.disks import build_small_disk_prefix, fill_disk
from tests.support.api_client import RegistryFixture
from tests.support.server import Server


def test_full_disk_rejects_publishes_atomically_and_reads_continue(tmp_path, new_machine):
    server = Server(tmp_path, backend="sqlite", env=UNLIMITED)
    with server:
        ann = RegistryFixture(server).create_user()
    server.command = [*build_small_disk_prefix(server.data), *server.command]

    with server:
        accepted, rejected, recorder = [make_random_skill()], [], TimestampRecorder()
        ann.publish(accepted[0])
        # With no free pages the archive write fails. With a few, a database write does.
        for free_pages in (0, 1, 2, 4, 8, 16, 32):
            fill_disk(server.process.pid, server.data, free_pages)
            skill = make_random_skill()
            response = send_upload(ann, skill)
            assert (
                response.ok or response.json()["error"]["message"] == "the registry's disk is full"
            )
            (accepted if response.ok else rejected).append(skill)
            assert is_published(ann, ann.index(), skill) == response.ok
            recorder.record_timestamp(ann)
        assert len(rejected) >= 3
        filler = fill_disk(server.process.pid, server.data)
        check_installs(server, new_machine(), ann.owner, accepted)

        filler.unlink()

        assert all(ann.upload(skill)["created"] for skill in rejected)
        recorder.check_history(ann)
        check_installs(server, new_machine(), ann.owner, accepted + rejected)
    log = server.log.read_text()
    assert "No space left" in log and "database or disk is full" in log and "Traceback" not in log


def test_server_starts_on_a_full_disk_with_a_renewal_due(tmp_path, new_machine):
    server = Server(tmp_path, backend="sqlite", env=UNLIMITED)
    with server:
        ann, skill = RegistryFixture(server).create_user(), make_random_skill()
        ann.publish(skill)
    with closing(sqlite3.connect(server.settings.database_file)) as database, database:
        database.execute("UPDATE indexes SET stamped = stamped - 50000")
    # 128 KiB is enough for SQLite's shared-memory file, but not for signing every role.
    script = 'cat /dev/zero > "$0/ballast"; truncate -s -128K "$0/ballast"; exec "$@"'
    server.command = [
        *build_small_disk_prefix(server.data),
        "sh",
        "-c",
        script,
        server.data,
        *server.command,
    ]

    with server:
        check_installs(server, new_machine(), ann.owner, [skill])
        version = get_timestamp_version(ann)
        fill_disk(server.process.pid, server.data).unlink()
        wait_until(lambda: get_timestamp_version(ann) > version)

    log = server.log.read_text()
    assert "were not renewed" in log and "Traceback" not in log


def get_timestamp_version(client):
    return client.get("/index/metadata/timestamp.json")["signed"]["version"]
