import shutil
import sqlite3
import subprocess
from contextlib import closing

import requests
import trustme

from tests.support.api_client import RegistryFixture, make_unique_skill
from tests.support.machine import COMMAND
from tests.support.server import Server
from tests.support.skills import write_skill


def test_served_embedded_registry_gives_no_operator_access(tmp_path):
    server = Server(tmp_path, backend="sqlite")
    server.data = server.operator.tool_home / "registry"
    server.settings = server.settings._replace(data=server.data)
    server.operator.run("publish", write_skill(tmp_path / "notes"), "--owner", "acme")

    with server:
        registry = RegistryFixture(server)
        assert registry.stranger.index().get_states("acme/notes") == {"1.0.0": "live"}
        registry.create_user().switch_owner("acme").upload(make_unique_skill(), "2.0.0", expect=403)

    assert server.process.returncode == 0


def test_clients_keep_working_after_an_older_backup_is_restored(tmp_path):
    server = Server(tmp_path, backend="sqlite")
    with server:
        ann = RegistryFixture(server).create_user()
        kept = ann.publish()
        ann.publish(make_unique_skill("hidden"), private=True)
    shutil.copytree(server.data, tmp_path / "backup")
    with server:
        lost = (
            ann.publish(make_unique_skill("later")),
            ann.publish(make_unique_skill("more"), private=True),
        )
        indexes = ann.index(), ann.index(ann.owner)
        assert all(
            index.fetch_skill(release["skill"])
            for index, release in zip(indexes, lost, strict=True)
        )
    shutil.rmtree(server.data)
    shutil.copytree(tmp_path / "backup", server.data)

    with server:
        assert indexes[0].fetch_skill(kept["skill"]) and indexes[1].fetch_skill(
            f"{ann.owner}/hidden"
        )
        assert indexes[0].fetch_skill(lost[0]["skill"]) is None


def test_serve_uses_https_and_prints_its_url(machine, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "own")
    command = [*COMMAND, "serve", "--port", "0", "--tls-cert", str(tmp_path / "own")]
    with subprocess.Popen(command, env=machine.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[-1]
            assert url.startswith("https://127.0.0.1:")
            assert requests.get(f"{url}/healthz", verify=tmp_path / "ca.pem", timeout=60).ok
        finally:
            process.terminate()

    result = machine.run("serve --port 0 --tls-cert", tmp_path / "ca.pem", expect=1)
    assert "the certificate cannot be used" in result.stderr


def test_a_port_in_use_is_named(server, machine):
    result = machine.run(f"serve --port {server.port}", expect=1)
    assert f"cannot listen on 127.0.0.1, port {server.port}" in result.stderr


def test_newer_or_corrupt_database_is_rejected(machine):
    machine.run("admin add-user ann")
    database = machine.tool_home / "registry" / "registry.db"
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "upgrade skillward" in machine.run("search notes", expect=1).stderr

    database.write_bytes(b"not a database" * 100)
    assert "cannot be opened" in machine.run("search notes", expect=1).stderr


def test_webhooks_are_added_listed_and_removed(machine):
    machine.run("admin webhook add ftp://hooks.example/in", expect=1)
    secret = machine.run("admin webhook add https://hooks.example/in").stdout.strip()
    (webhook,) = machine.json("admin webhook list")
    assert secret.startswith("whsec_") and secret not in str(webhook)
    machine.run(f"admin webhook remove {webhook['id']}")
    assert machine.json("admin webhook list") == []
