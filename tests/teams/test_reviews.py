import json
import shutil
import time

import msgspec
import pytest

from hub_client.policy.review_files import get_review_path
from hub_core.trust.keys import SigningKey
from tests.support.plugins import build_plugin_files, render_skill, write_tree
from tests.support.proxy import StubResponse
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY, write_skill
from tests.teams.fixtures import (
    READS_TWO_SECRETS,
    create_review_key,
    list_accept_options,
    sign_review,
    write_user_policy,
)


def approve_skill(machine, reference, *options):
    accept_options = list_accept_options(machine, reference, *options)
    return machine.json("review approve --reason audited", reference, *accept_options, *options)


def write_review(machine, key, digest, **fields):
    path = get_review_path(machine.project, digest, key.public_key)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(msgspec.json.encode(sign_review(key, digest, **fields)))
    return path


@pytest.fixture
def reviewed(standalone_user):
    """A machine that trusts `key`, with the fields of a complete review of the skill `source`."""
    machine = standalone_user
    machine.key, machine.source = SigningKey.generate(), machine.write("notes", READS_SSH_KEY)
    write_user_policy(machine, f"reviewers:\n  rita: {machine.key.public_key}\n")
    [report] = machine.json("scan", machine.source, expect=None)["skills"]
    capabilities = {"file": ("~/.ssh/id_rsa",)}
    findings = tuple(finding["id"] for finding in report["findings"])
    machine.review = {
        "digest": report["digest"],
        "findings": findings,
        "capabilities": capabilities,
    }
    return machine


def test_approval_travels_in_the_repository_and_a_withdrawal_is_not_undone(
    create_unconfigured_user,
):
    rita, trusting, other = (create_unconfigured_user() for _ in range(3))
    write_user_policy(trusting, f"reviewers: {{rita: {create_review_key(rita)}}}")
    source = rita.write("notes", READS_TWO_SECRETS)
    approve_skill(rita, source)
    [review_file] = rita.project.glob("skillward-reviews/*.json")
    approval = review_file.read_bytes()

    result = trusting.copy_project_from(rita).run("install", source)
    assert "passed: approved by rita" in result.stderr
    other.copy_project_from(trusting).run("install --trust-lock", expect=3)
    assert trusting.enabled == ["notes"] and other.enabled == []
    assert "approved by rita" in trusting.run("audit --verbose --fail-on review").stdout

    rita.run("review withdraw notes --reason 'missed a line'")
    refusal = trusting.copy_project_from(rita).run("install --trust-lock", expect=3).stderr
    assert "approval withdrawn by rita" in refusal and "missed a line" in refusal
    (trusting.project / "skillward-reviews" / review_file.name).write_bytes(approval)
    trusting.run("audit --fail-on review", expect=3)
    assert "withdrawn" in trusting.run("review list").stdout


def test_approval_travels_through_the_registry_and_is_cached(team, proxy):
    skill = team.publisher.publish(body=READS_SSH_KEY)
    rita = team.create_machine(team.add_member("maintain"))
    machine = team.create_machine(reviewer=create_review_key(rita))
    machine.run("install", skill, expect=3)
    approve_skill(rita, skill)

    machine.run("install", skill)
    machine.run("audit --offline --fail-on review")
    proxy.add_rule("GET .*/reviews", StubResponse(404), times=1)
    assert "were not refreshed" in machine.run("install").stderr

    rita.run("review withdraw --reason mistake", f"{skill}@1.0.0")
    machine.run("install", expect=3)
    approve_skill(rita, skill)
    machine.run("install")
    team.publisher.publish(version="1.1.0", body=READS_SSH_KEY)
    machine.run("update", expect=3)
    assert (
        machine.versions == {"notes": "1.0.0"}
        and not rita.project.joinpath("skillward-reviews").exists()
    )

    team.publisher.revoke()
    machine.run("install", expect=4)
    rita.run("review approve --reason x --yes", f"{skill}@1.0.0", expect=4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"findings": ()}, "ask for a new review"),
        ({"capabilities": {}}, "ask for a new review"),
        ({"expires": int(time.time())}, "the approval by rita expired"),
    ],
)
def test_approval_covers_only_what_it_lists_until_it_expires(reviewed, changes, message):
    write_review(reviewed, reviewed.key, **reviewed.review | changes)

    assert message in reviewed.run("install", reviewed.source, expect=3).stderr


def test_only_an_intact_review_by_a_trusted_key_applies(reviewed):
    stranger = SigningKey.generate()
    write_review(reviewed, stranger, **reviewed.review)
    reviewed.run("install", reviewed.source, expect=3)
    write_review(reviewed, stranger, **reviewed.review, reviewer=reviewed.key.public_key)
    assert "is ignored: the signature" in reviewed.run("install", reviewed.source, expect=3).stderr

    path = write_review(reviewed, reviewed.key, **reviewed.review)
    text = json.dumps(json.loads(path.read_text()), indent=2)
    path.write_bytes(f"\ufeff{text}".replace("\n", "\r\n").encode())
    reviewed.run("install", reviewed.source)

    write_user_policy(reviewed, f"reviewers: {{rita: {stranger.public_key}}}")
    reviewed.run("install", expect=3)


def test_project_cannot_trust_a_reviewer(reviewed):
    write_review(reviewed, reviewed.key, **reviewed.review)
    shutil.move(reviewed.tool_home / "policy.yaml", reviewed.project / "skillward-policy.yaml")

    result = reviewed.run("install", reviewed.source, expect=1)

    assert "`reviewers` is allowed only in" in result.stderr and reviewed.enabled == []


def test_block_needs_its_id_and_obeys_the_policy(standalone_user):
    machine = standalone_user
    policy = f"reviewers: {{rita: {create_review_key(machine)}}}\n"
    directory = write_skill(machine.skills / "backup", SENDS_SSH_KEY)
    write_user_policy(machine, policy)
    machine.run("review approve --reason x --yes", directory, expect=3)
    machine.run("audit", expect=3)

    assert approve_skill(machine, directory)["waivers"]

    machine.run("audit --fail-on review")
    for rule in ("waivers: {allowed: false}", "deny: {hosts: [drop.example]}"):
        write_user_policy(machine, policy + rule)
        machine.run("audit --fail-on policy", expect=3)
    write_user_policy(machine, policy)
    (directory / "notes.txt").write_text("An edit changes the digest.")
    machine.run("audit", expect=3)


def test_finding_that_became_a_block_needs_a_new_review(reviewed):
    source = reviewed.write("backup", SENDS_SSH_KEY)
    [report] = reviewed.json("scan", source, expect=None)["skills"]
    finding_ids = tuple(finding["id"] for finding in report["findings"])
    write_review(reviewed, reviewed.key, report["digest"], findings=finding_ids)

    reviewed.run("install --yes", source, expect=3)


def test_openclaw_hook_allows_an_approved_skill(reviewed):
    request = {"protocolVersion": 1, "targetType": "skill"}
    stdin = json.dumps(request | {"sourcePath": str(reviewed.project / reviewed.source)})
    write_review(reviewed, reviewed.key, **reviewed.review)
    reviewed.run("review list")  # the hook has no project, so it reads only cached reviews

    assert json.loads(reviewed.run("install-policy", stdin=stdin).stdout)["decision"] == "allow"


def test_review_and_policy_of_a_plugin_apply_to_its_skills(standalone_user):
    machine = standalone_user
    files = build_plugin_files() | {"skills/notes/SKILL.md": render_skill("notes", READS_SSH_KEY)}
    plugin = write_tree(machine.project / "office", files)
    policy = f"reviewers: {{rita: {create_review_key(machine)}}}\n"
    digest = approve_skill(machine, plugin, "--plugin=office")["digest"]
    write_user_policy(machine, policy + "deny: {skills: [minutes]}")
    assert (
        "contains the skill `minutes`"
        in machine.run("add", plugin, "--plugin=office", expect=3).stderr
    )
    exception = f"{{skill: '{digest}', rules: deny.paths, reason: x, expires: 2999-01-01}}"
    write_user_policy(machine, f"{policy}deny: {{paths: [~/.ssh]}}\nexceptions: [{exception}]")

    machine.run("add", plugin, "--plugin=office", "--agent=claude-code", "--agent=codex")

    machine.run("audit --fail-on review")
