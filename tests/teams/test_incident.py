"""A malicious release reaches three machines, through the real command and a real server."""

import shutil

from tests.support.cli_client import ApiPublisher
from tests.support.guard_hooks import ClaudeHooks
from tests.support.proxy import StubResponse
from tests.support.skills import CALLS_A_HOST
from tests.teams.fixtures import (
    READS_TWO_SECRETS,
    create_review_key,
    get_exposure,
    list_accept_options,
)

SECRETS = ["WEATHER_API_KEY", "~/.ssh/id_rsa"]


def list_states(exposure):
    return {
        (item["user"], item["managed"]): "removed" if item["removed"] else "installed"
        for item in exposure["installations"]
    }


def test_incident_with_three_machines(team, registry, proxy):
    vendor = ApiPublisher(registry.create_user())
    skill = vendor.publish("forecast", "1.0.0", "Describe the sky.")
    alice = team.create_machine(team.admin, report=True)
    reviewer_key = create_review_key(alice)
    bob, carol = (team.create_machine(reviewer=reviewer_key, report=True) for _ in range(2))
    for machine in (alice, bob):
        machine.run("install --yes", skill)

    # Alice approves the next release once. Bob updates and Carol restores with no question.
    vendor.publish("forecast", "1.1.0", READS_TWO_SECRETS)
    release = f"{skill}@1.1.0"
    bob.run("update", expect=3)
    alice.run(
        "review approve --reason 'reads its own key'", release, *list_accept_options(alice, release)
    )
    assert "approved by rita" in bob.run("update").stderr
    carol.clone_project(bob).run("install --frozen")
    shutil.copytree(carol.skills / "forecast", carol.home / ".claude/skills/forecast")
    carol.run("audit --fail-on review")

    # The release is malicious. One command shows who has it and what it could read.
    vendor.revoke("forecast", "1.1.0")
    exposure = alice.json("who-has", release)
    assert list_states(exposure) == {
        (bob.user, True): "installed",
        (carol.user, True): "installed",
        (carol.user, False): "installed",
    }
    assert (exposure["secrets"], exposure["hosts"]) == (SECRETS, ["api.weather.example"])
    assert all(item["secrets"] == SECRETS for item in exposure["installations"])
    assert {(item["user"], item["has_report"]) for item in exposure["downloads"]} == {
        (alice.user, False),
        (bob.user, True),
        (carol.user, True),
    }
    assert "has no `admin` access" in bob.run("who-has", release, expect=1).stderr
    assert get_exposure(vendor.client, release)["installations"] == []
    assert get_exposure(vendor.client, release)["downloads"] == []

    # The recall overrides the approval. Bob's first report fails, and his next command repeats it.
    proxy.add_rule("POST .*/inventory", StubResponse(500), times=1)
    assert "the inventory was not reported" in bob.run("install", expect=4).stderr
    assert bob.enabled == []
    assert list_states(get_exposure(team.admin, release))[bob.user, True] == "installed"
    bob.run("install", f"{skill}@1.0.0", expect=None)
    text = alice.run("who-has", release)
    assert "2 installed, 1 removed" in text.stdout and "revoked: it steals keys" in text.stdout
    assert "rotate the secrets" in text.stderr

    # The suggested command removes both of Carol's copies.
    carol.run(text.stderr.split("`skillward ")[1].partition("`")[0], expect=4)
    assert set(list_states(alice.json("who-has", release)).values()) == {"removed"}
    assert list_states(alice.json("who-has", f"{skill}@1.0.0")) == {
        (alice.user, True): "installed",
        (bob.user, True): "installed",
    }


def test_nothing_is_reported_unless_a_trusted_policy_turns_it_on(team, proxy):
    skill = team.publisher.publish(body=CALLS_A_HOST)
    machine, policy = team.create_machine(), team.build_policy(report=True)
    machine.run("install --yes", skill)
    machine.run("audit")
    (machine.project / "skillward-policy.yaml").write_text(policy)
    refusal = machine.run("install", expect=1).stderr
    (machine.project / "skillward-policy.yaml").rename(machine.root / "extra.yaml")
    machine.env["SKILLWARD_POLICY"] = str(machine.root / "extra.yaml")
    machine.run("install", expect=1)

    assert "`organisation` is allowed only in the machine's or the user's policy" in refusal
    assert proxy.list_paths("inventory") == []
    exposure = get_exposure(team.admin, skill)
    assert (exposure["machine_count"], exposure["installations"]) == (0, [])
    assert [(item["user"], item["version"]) for item in exposure["downloads"]] == [
        (machine.user, "1.0.0")
    ]


def test_skill_that_was_installed_and_removed_offline_is_reported(team, proxy):
    machine = team.create_machine(report=True)
    machine.env["WEATHER_API_KEY"] = "the-value"
    source = machine.write("helper", READS_TWO_SECRETS.partition("\n\n")[0])
    machine.run("install --yes --offline", source)
    shutil.rmtree(machine.skills / "helper")
    assert proxy.list_paths("inventory") == []

    machine.run("audit")
    machine.run("audit")

    [installation] = get_exposure(team.admin, "helper")["installations"]
    assert installation["removed"] and installation["secrets"] == ["WEATHER_API_KEY"]
    [request] = [request for request in proxy.requests if "inventory" in request.path]
    assert b"the-value" not in request.body


def test_invalid_token_does_not_prevent_a_public_install(team):
    machine = team.create_machine(report=True)
    machine.env["SKILLWARD_TOKEN"] = "revoked"

    result = machine.run("install --yes", team.publisher.publish())

    assert machine.enabled == ["notes"] and "the inventory was not reported" in result.stderr


def test_guard_follows_a_review_and_reports_an_unmanaged_copy(team):
    rita = team.create_machine(team.admin)
    machine = team.create_machine(reviewer=create_review_key(rita), report=True)
    machine.env["SKILLWARD_GUARD_TIMEOUT"] = "120"
    source = rita.write("keys", READS_TWO_SECRETS)
    rita.run("review approve --reason audited", source, *list_accept_options(rita, source))
    shutil.copytree(rita.project / source, machine.skills / "keys")
    machine.run("guard install --agent claude-code")
    hooks = ClaudeHooks(machine)

    hooks.start_session()
    assert hooks.use_skill("keys").decision == "allow"
    assert list_states(get_exposure(team.admin, "keys")) == {(machine.user, False): "installed"}

    rita.run("review withdraw keys --reason mistake")
    hooks.start_session()
    assert hooks.use_skill("keys").decision == "deny"
