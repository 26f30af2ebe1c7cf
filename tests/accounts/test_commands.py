"""The account commands, run through the CLI."""

import os
import re
import subprocess
import time

import pytest

from tests.support.browser_client import generate_name
from tests.support.machine import COMMAND
from tests.support.skills import write_skill

INSTALL = "install --agent claude-code"


@pytest.fixture
def create_signed_in_machine(server, new_machine):
    return lambda client: server.connect(new_machine(), client.token)


def publish(machine, text, *arguments, **options):
    # Content that one test revokes could not be published by the next.
    directory = write_skill(machine.root / "notes", f"On {machine.root.name}: {text}")
    return machine.run("publish", directory, *arguments, **options)


def get_local_key(machine, owner):
    return next(key for key in machine.json("key list --owner", owner)["keys"] if key["here"])


def test_second_machine_publishes_after_its_key_is_approved(bob, create_signed_in_machine):
    first, second = create_signed_in_machine(bob), create_signed_in_machine(bob)
    pending_key = get_local_key(second, bob.name)
    assert pending_key["state"] == "pending"

    assert "key approve" in publish(second, "one", expect=4).stderr
    bob.call("GET", f"skills/{bob.name}/notes", expect=404)
    second.run("key approve", pending_key["id"], expect=1)
    assert pending_key["id"] in first.run("key approve", expect=1).stderr
    first.run("key approve", pending_key["id"])

    publish(second, "one")
    assert bob.call("GET", f"skills/{bob.name}/notes")["releases"][0]["signer"] == pending_key["id"]
    for secret in (first.tool_home / "secrets").iterdir():
        assert os.name == "nt" or secret.stat().st_mode & 0o777 == 0o600


def test_ci_key_can_only_publish_until_it_is_revoked(
    server, bob, create_signed_in_machine, machine
):
    laptop, ci = create_signed_in_machine(bob), server.connect(machine)
    ci.env["SKILLWARD_SIGNING_KEY"] = laptop.run("key create --ci").stdout
    ci.env["SKILLWARD_TOKEN"] = laptop.run("token create ci --scope admin").stdout

    publish(ci, "one")
    publish(ci, "two")
    ci.run(f"yank {bob.name}/notes@1.0.0", expect=4)
    ci.run("key create --ci", expect=1)
    assert not (ci.tool_home / "secrets").exists()

    revoke = f"key revoke {get_local_key(ci, bob.name)['id']} --since notes@1.0.1"
    assert "1 release" in laptop.run(revoke, expect=1).stderr
    assert laptop.json(revoke, "--yes")["recalled"] == 1
    publish(ci, "three", expect=4)
    laptop.run(f"{INSTALL} {bob.name}/notes@1.0.1", expect=4)
    laptop.run(f"{INSTALL} {bob.name}/notes@1.0.0")


def test_ci_publish_defaults_to_the_token_owner(server, bob, create_signed_in_machine, machine):
    laptop, ci, team = create_signed_in_machine(bob), server.connect(machine), f"{bob.name}-team"
    laptop.run("owner create", team)
    ci.env["SKILLWARD_SIGNING_KEY"] = laptop.run("key create --ci --owner", team).stdout
    ci.env["SKILLWARD_TOKEN"] = laptop.run("token create ci --scope publish --owner", team).stdout

    publish(ci, "one")

    assert laptop.json(f"info {team}/notes")["version"] == "1.0.0"


def test_pinned_client_follows_a_rotation_but_stops_at_a_reset(
    site, bob, create_signed_in_machine, machine
):
    laptop, user = create_signed_in_machine(bob), site.server.connect(machine)
    publish(laptop, "one")
    user.run(f"{INSTALL} {bob.name}/notes")
    laptop.run("key rotate")
    publish(laptop, "two")
    user.run("update")

    replacement = create_signed_in_machine(bob)
    key = get_local_key(replacement, bob.name)["id"]
    site.server.run_admin(f"reset-keys {bob.name} {key}")
    assert replacement.json("login hub")["keys"][0]["state"] == "reset"
    publish(replacement, "three")
    publish(laptop, "four", expect=4)

    assert f"key accept {bob.name}" in user.run("update", expect=4).stderr
    user.run(f"key accept {bob.name}", expect=4)
    user.run(f"key accept {bob.name} --key {'0' * 20}", expect=4)
    installed = user.project / ".claude/skills/notes/SKILL.md"
    assert installed.read_text().endswith("two\n")
    user.run(f"key accept {bob.name} --key {key}")
    user.run("update")
    assert installed.read_text().endswith("three\n")


def test_member_gets_a_key_replaces_it_and_loses_it_when_removed(
    site, bob, create_signed_in_machine
):
    carol, team = site.create_user("carol"), generate_name("team")
    admin = create_signed_in_machine(bob)
    admin.run(f"owner create {team}")
    admin.run(f"owner add-member {team} {carol.name} --role publish")
    member = create_signed_in_machine(carol)
    key = get_local_key(member, team)["id"]
    admin.run("key approve", key)
    publish(member, "one", "--owner", team)
    admin.run(f"owner add-member {team} {carol.name} --role maintain")
    assert "key rotate" in member.run("login").stderr
    old, key = key, member.json(f"key rotate --owner {team}")["key"]
    admin.run("key approve", key)
    admin.run("key revoke", old)
    member.run("login")
    assert get_local_key(member, team)["id"] == key
    member.run(f"yank {team}/notes@1.0.0")

    assert admin.json(f"owner remove-member {team} {carol.name}")["withdrawn"] == [key]

    publish(member, "two", "--owner", team, expect=1)
    assert bob.get_key_states(team)[key] == "withdrawn"
    admin.run(f"yank {team}/notes@1.0.0 --undo")
    admin.run(f"{INSTALL} {team}/notes")


def test_noninteractive_login_does_not_print_or_store_an_invalid_token(server, bob, machine):
    server.connect(machine)

    assert "SKILLWARD_TOKEN" in machine.run("login hub", expect=1).stderr
    for invalid_token in (bob.token[:-1], f"{bob.token}\nmore"):
        result = machine.run("login hub", env={"SKILLWARD_TOKEN": invalid_token}, expect=1)
        assert bob.token[:-1] not in result.stdout + result.stderr
    assert not (machine.tool_home / "secrets").exists()

    machine.run("login hub --with-token", stdin=f"\ufeff{bob.token}\r\n")
    machine.run("logout --revoke")
    bob.call("GET", "me", expect=401)
    assert "not signed in" in machine.run("owner list", expect=1).stderr


def test_login_by_device_code(server, bob, machine):
    server.connect(machine)
    login = [*COMMAND, "login", "hub", "--device"]

    with subprocess.Popen(login, env=machine.env, stderr=subprocess.PIPE, encoding="utf-8") as run:
        try:
            assert f"{server.url}/device" in run.stderr.readline()
            code = re.search(r"\w{4}-\w{4}", run.stderr.readline())[0]
            bob.open_browser().submit("/device", code=code, decision="approve")
            assert run.wait(timeout=60) == 0
        finally:
            run.kill()

    assert get_local_key(machine, bob.name)["state"] == "active"


def test_login_prompts_on_a_terminal_without_echoing_the_token(server, bob, machine):
    termios = pytest.importorskip("termios")
    controller, terminal = os.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    server.connect(machine)

    login = subprocess.Popen(
        [*COMMAND, "login"], env=machine.env, start_new_session=True, **streams
    )
    with open(controller, "r+b", buffering=0) as controller_file, open(terminal):
        try:
            output = b""
            while b"browser" not in output:
                output += controller_file.read(1000)
            while termios.tcgetattr(terminal)[3] & termios.ECHO:
                time.sleep(0.05)
            controller_file.write(f"{bob.token}\n".encode())
            assert login.wait(timeout=60) == 0
        finally:
            login.kill()
        output += controller_file.read(1000)

    assert b"Enrolled" in output
    assert bob.token.encode() not in output


def test_token_is_sent_only_to_the_url_it_was_saved_for(server, bob, create_signed_in_machine):
    machine = create_signed_in_machine(bob)
    machine.run(f"registry add twin {server.url.replace('127.0.0.1', 'localhost')} --yes")

    assert "not signed in" in machine.run("owner list --registry twin", expect=1).stderr


def test_embedded_registry_accepts_any_owner_without_login(machine):
    publish(machine, "one", "--owner", "my-team")
    machine.run("key rotate --owner my-team")
    publish(machine, "two", "--owner", "my-team")

    keys = machine.json("key list")["keys"]
    assert sorted((key["owner"], key["state"]) for key in keys) == [
        ("my-team", "active"),
        ("my-team", "withdrawn"),
    ]
