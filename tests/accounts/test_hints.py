"""Follows the commands in the hints about tokens and keys, until the user can publish."""

import re
import shlex
import subprocess

import pytest

from hub_core.trust.keys import SigningKey
from tests.support.browser_client import create_grant, generate_name
from tests.support.machine import COMMAND
from tests.support.skills import write_skill


def list_hinted_commands(result):
    hint = " ".join(result.stderr.rpartition("hint:")[2].split())
    return re.findall(r"`skillward ([^`]+)`", hint)


def run_device_login(machine, command, client):
    """Run `command`, and approve its code as `client`. Return the rest of its output."""
    assert "--device" in command
    arguments = [*COMMAND, *shlex.split(command)]
    with subprocess.Popen(arguments, env=machine.env, stderr=subprocess.PIPE, text=True) as login:
        try:
            login.stderr.readline()
            code = login.stderr.readline().strip()
            client.open_browser().submit("/device", code=code, decision="approve")
            output = login.communicate(timeout=120)[1]
        finally:
            login.kill()
    assert login.returncode == 0, output
    return subprocess.CompletedProcess(arguments, 0, "", output)


def log_in(machine, token):
    return machine.run("login hub --with-token", stdin=token)


def publish(machine, *arguments, **options):
    directory = write_skill(machine.root / "notes", f"From {machine.root.name}.")
    return machine.run("publish --registry hub", directory, *arguments, **options)


@pytest.fixture
def connected_machine(server, machine):
    return server.connect(machine)


@pytest.mark.parametrize("scope", ["read", "publish"])
def test_limited_token_on_an_account_with_no_key(bob, connected_machine, scope):
    login = log_in(connected_machine, bob.with_token(scope=scope).token)
    refusals = [publish(connected_machine, expect=1), connected_machine.run("key create", expect=1)]

    (command,) = {command for run in (login, *refusals) for command in list_hinted_commands(run)}
    assert bob.get_key_states(bob.name) == {}
    run_device_login(connected_machine, command, bob)

    publish(connected_machine)


def test_read_token_in_the_environment_is_named_as_the_cause(bob, connected_machine):
    refusal = publish(connected_machine, env={"SKILLWARD_TOKEN": bob.with_token().token}, expect=1)

    assert "replace SKILLWARD_TOKEN, or unset it" in refusal.stderr
    assert list_hinted_commands(refusal) == ["login hub --device"]


def test_member_of_an_organisation_with_no_key(alice, bob, connected_machine, new_machine):
    team, admin_machine = generate_name("team"), new_machine()
    alice.call("POST", "owners", {"name": team})
    alice.call("PUT", f"owners/{team}/members/{bob.name}", {"role": "publish"})
    log_in(connected_machine, bob.token)

    enroll, request = list_hinted_commands(publish(connected_machine, "--owner", team, expect=1))
    run_device_login(admin_machine, enroll, alice)
    admin_machine.run(list_hinted_commands(connected_machine.run(request))[0])

    publish(connected_machine, "--owner", team)


def test_admin_token_in_the_environment_with_no_key(bob, connected_machine):
    connected_machine.env["SKILLWARD_TOKEN"] = bob.token

    connected_machine.run(list_hinted_commands(publish(connected_machine, expect=1))[0])

    publish(connected_machine)


def test_publish_token_after_every_key_is_lost(site, alice, connected_machine):
    login = log_in(connected_machine, alice.with_token(scope="publish").token)

    second_login = run_device_login(connected_machine, list_hinted_commands(login)[1], alice)
    assert "send the key id to the operator" in " ".join(second_login.stderr.split())
    site.operator.allow_key_reset(alice.name, re.search(r"key (\w{20})", second_login.stderr)[1])
    connected_machine.run("login hub")

    publish(connected_machine)


def test_key_that_a_publish_token_requested_can_become_the_first_key(bob):
    key = SigningKey.generate()
    request = {"public_key": key.public_key, "label": "laptop"}
    bob.with_token(scope="publish").call("POST", f"owners/{bob.name}/keys", request)

    bob.append_link(bob.name, key, add=create_grant(key))

    (info,) = bob.call("GET", f"owners/{bob.name}/keys")["keys"]
    assert (info["state"], info["role"]) == ("active", "admin")
