"""Review files in a repository, as the guard applies them."""

import time

import msgspec

from hub_client.policy.review_files import get_review_path
from hub_core.trust.keys import SigningKey
from tests.support.guard_hooks import ClaudeHooks
from tests.support.skills import READS_SSH_KEY, write_skill
from tests.teams.fixtures import sign_review, write_user_policy


def test_review_allows_a_skill_until_it_is_withdrawn(standalone_user):
    machine, key = standalone_user, SigningKey.generate()
    machine.run("guard install --agent claude-code")
    hooks = ClaudeHooks(machine)
    write_user_policy(machine, f"reviewers:\n  rita: {key.public_key}\n")
    directory = write_skill(machine.project / ".claude/skills/notes", READS_SSH_KEY)
    [report] = machine.json("scan", directory, expect=None)["skills"]
    findings, now = tuple(finding["id"] for finding in report["findings"]), int(time.time())
    path = get_review_path(machine.project, report["digest"], key.public_key)
    assert hooks.use_skill("notes").decision == "deny"

    path.parent.mkdir()
    review = sign_review(key, report["digest"], findings=findings, at=now - 1, expires=now + 3600)
    path.write_bytes(msgspec.json.encode(review))
    assert [hooks.use_skill("notes").decision for _ in range(2)] == ["allow", "allow"]

    path.write_bytes(msgspec.json.encode(sign_review(key, report["digest"], "withdrawn", at=now)))
    assert hooks.use_skill("notes").decision == "deny"
