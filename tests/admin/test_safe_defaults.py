import getpass
import io
import shutil
import subprocess
import tarfile
import zipfile
from http.client import IncompleteRead
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from sqlalchemy import make_url

from hub_server.storage.tables.catalog import ReleaseRow
from tests.admin.fixtures import install_release
from tests.admin.test_restore import replace_with_empty_storage
from tests.support.api_client import make_unique_skill
from tests.support.server import find_free_port


def fetch_path(scenario, path):
    try:
        with urlopen(scenario.server.url + path, timeout=120) as response:
            return response.status, response.read()
    except HTTPError as error:
        with error:
            return error.code, error.read()


def test_restore_keeps_later_yanks(scenario):
    backup = scenario.create_backup()
    scenario.ann.submit_action("yank", name="notes", version="1.0.0", reason="a typo")
    with scenario.stop_server():
        assert not scenario.run_admin_json("restore", backup)["closed"]
    status, body = fetch_path(scenario, f"/v1/skills/{scenario.notes['skill']}/releases/1.0.0")
    assert status == 200 and b'"yanked"' in body and b"a typo" in body
    assert scenario.run_admin_json("check")["faults"] == []


def test_restore_without_later_data_is_closed_until_confirmed(scenario, backend):
    backup, name, user = scenario.create_backup(), scenario.notes["skill"], scenario.create_client()
    with scenario.stop_server():
        replace_with_empty_storage(scenario, backend)
        assert scenario.run_admin_json("restore", backup)["closed"]
        assert scenario.run_admin_json("restore", backup)["closed"]
    path = f"/v1/skills/{name}/releases/1.0.0/archive"
    assert fetch_path(scenario, path)[0] == 503
    assert "confirm-restore" in install_release(user, scenario.notes, expect=1).stderr
    scenario.run_admin("confirm-restore --private", name)
    assert fetch_path(scenario, path)[0] == 404
    scenario.ann.upload(expect=401)
    assert scenario.run_admin_json("check")["faults"] == []


def test_damaged_archive_is_not_served_and_is_repaired_while_serving(scenario):
    scenario.ann.publish(make_unique_skill("other"))
    backup, digest, name = (
        scenario.create_backup(),
        scenario.notes["digest"],
        scenario.notes["skill"],
    )
    with scenario.open_context() as context:
        archive = context.blobs.get(digest)
        context.blobs.put(digest, archive.replace(b"name: notes", b"name: NOTES"))
    paths = [
        f"/v1/skills/{name}/releases/1.0.0/archive",
        f"/v1/skills/{name}/releases/1.0.0/files/SKILL.md",
        f"/skills/{name}/.well-known/agent-skills/1.0.0.zip",
        f"/owners/{scenario.ann.owner}/plugins/notes/1.0.0/plugin.zip",
        "/api/v1/download?slug=notes",
    ]
    assert {fetch_path(scenario, path)[0] for path in paths} == {503}
    status, body = fetch_path(
        scenario, f"/owners/{scenario.ann.owner}/.well-known/skills/index.json"
    )
    assert status == 200 and b'"other"' in body
    scenario.run_admin("recover", backup)
    assert {fetch_path(scenario, path)[0] for path in paths} == {200}
    install_release(scenario.create_client(), scenario.notes)


def test_large_files_stream_intact_and_end_before_a_damaged_chunk(scenario):
    machine = scenario.server.connect_publisher(scenario.new_machine())
    directory = machine.project / "large"
    directory.mkdir()
    (directory / "SKILL.md").write_text(
        "---\nname: large\ndescription: Formats tables.\nversion: 1.0.0\n---\nFormat tables.\n"
    )
    data = b"".join(b"%d,value\n" % number for number in range(120_000))
    (directory / "data.csv").write_bytes(data)
    machine.run("publish large")
    with scenario.open_context() as context, context.read() as tx:
        release = tx.query(ReleaseRow).order_by(ReleaseRow.id.desc()).first()
        owner, digest = release.skill.owner, release.digest
    base = f"/v1/skills/{owner}/large/releases/1.0.0"
    plugin = f"/owners/{owner}/plugins/large/1.0.0/plugin"
    assert fetch_path(scenario, f"{base}/files/data.csv")[1] == data
    with zipfile.ZipFile(io.BytesIO(fetch_path(scenario, f"{plugin}.zip")[1])) as archive:
        assert archive.read("skills/large/data.csv") == data
    with tarfile.open(fileobj=io.BytesIO(fetch_path(scenario, f"{plugin}.tgz")[1])) as archive:
        assert archive.extractfile("package/skills/large/data.csv").read() == data
    with scenario.open_context() as context:
        context.blobs.put(
            digest, context.blobs.get(digest).replace(b"119999,value", b"119999,wrong")
        )
    with pytest.raises(IncompleteRead):
        fetch_path(scenario, f"{base}/archive")
    assert fetch_path(scenario, f"{base}/archive")[0] == 503


@pytest.mark.skipif(not shutil.which("pgbouncer"), reason="pgbouncer is not installed")
def test_publishing_through_pgbouncer_in_transaction_mode(create_scenario, tmp_path):
    scenario, port = create_scenario("postgres"), find_free_port()
    url = make_url(scenario.server.settings.database)
    password = f"password={url.password}" if url.password else ""
    config = tmp_path / "pgbouncer.ini"
    config.write_text(
        f"[databases]\n* = host={url.host} port={url.port} user={url.username} {password}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n"
        "server_round_robin = 1\n"
    )
    user_options = ["-u", "nobody"] if getpass.getuser() == "root" else []
    with subprocess.Popen(["pgbouncer", *user_options, config], stderr=subprocess.PIPE) as pooler:
        try:
            assert any(b"process up" in line for line in pooler.stderr)
            with scenario.stop_server():
                pooled_url = url.set(port=port).render_as_string(hide_password=False)
                scenario.server.operator.env["SKILLWARD_DATABASE_URL"] = pooled_url
            for patch in range(12):
                release = scenario.ann.publish(make_unique_skill("pooled"), f"1.0.{patch}")
            install_release(scenario.create_client(), release)
            scenario.server.stop()
        finally:
            pooler.terminate()
        assert b"login attempt" in pooler.stderr.read()
