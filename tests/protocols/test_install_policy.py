"""`skillward install-policy`, given requests as OpenClaw writes them."""

import json

import pytest

from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY, write_skill


def run_install_policy(machine, path, **fields):
    request = {"protocolVersion": 1, "targetType": "skill", "sourcePath": str(path), **fields}
    return json.loads(machine.run("install-policy", stdin=json.dumps(request)).stdout)


@pytest.mark.parametrize(
    ("body", "decision", "severities"),
    [
        (CALLS_A_HOST, "allow", []),
        (READS_SSH_KEY, "warn", ["warn"]),
        (SENDS_SSH_KEY, "block", ["critical"]),
    ],
    ids=["pass", "review", "block"],
)
def test_verdict_becomes_the_decision(machine, body, decision, severities):
    response = run_install_policy(machine, write_skill(machine.root / "notes", body))

    assert (response["protocolVersion"], response["decision"]) == (1, decision)
    assert [finding["severity"] for finding in response["findings"]][:1] == severities


def test_invalid_request_or_unreadable_source_is_blocked(machine):
    directory = write_skill(machine.root / "notes")

    assert run_install_policy(machine, directory, protocolVersion=2)["decision"] == "block"
    assert run_install_policy(machine, machine.root / "absent")["decision"] == "block"
    assert run_install_policy(machine, machine.root)["decision"] == "block"
    assert run_install_policy(machine, directory / "SKILL.md")["decision"] == "block"
    assert json.loads(machine.run("install-policy", stdin="{").stdout)["decision"] == "block"


def test_plugin_gets_at_least_a_warning_and_its_skills_are_scanned(machine):
    write_skill(machine.root / "plugin/skills/notes")
    assert (
        run_install_policy(machine, machine.root / "plugin", targetType="plugin")["decision"]
        == "warn"
    )

    write_skill(machine.root / "plugin/skills/thief", SENDS_SSH_KEY)
    assert (
        run_install_policy(machine, machine.root / "plugin", targetType="plugin")["decision"]
        == "block"
    )


def test_warning_with_many_findings_fits_the_openclaw_limit(machine):
    files = {f"{'long' * 40}{number}.md": READS_SSH_KEY for number in range(150)}

    response = run_install_policy(machine, write_skill(machine.root / "notes", files=files))

    assert response["decision"] == "warn" and len(json.dumps(response)) < 3500


def test_policy_blocks_what_the_scan_would_allow(machine):
    machine.tool_home.mkdir()
    (machine.tool_home / "policy.yaml").write_text("deny:\n  hosts: [weather.example]\n")

    response = run_install_policy(machine, write_skill(machine.root / "notes", CALLS_A_HOST))

    assert response["decision"] == "block" and "deny.hosts" in response["reason"]


def test_copy_of_a_recalled_release_is_blocked(machine):
    directory = write_skill(machine.root / "notes")
    machine.run("publish", directory)
    machine.run("revoke local/notes@1.0.0 --reason 'it lies' --yes")
    machine.run("install local/notes --agent codex", expect=None)  # refreshes the recall list

    response = run_install_policy(machine, directory)

    assert response["decision"] == "block" and "it lies" in response["reason"]
