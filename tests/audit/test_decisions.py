import shutil

from hub_client.audit.load_check import check_skills
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY, write_skill


def list_concerns(machine, **options):
    skills = machine.json("audit", **options)["skills"]
    return {skill["name"]: [concern["kind"] for concern in skill["concerns"]] for skill in skills}


def test_accepted_finding_survives_an_edit_and_a_new_one_does_not(standalone_user):
    directory = write_skill(standalone_user.skills / "keys", READS_SSH_KEY)
    before = standalone_user.files
    assert "--reason" in standalone_user.run("audit --accept keys", expect=2).stderr

    standalone_user.run("audit --accept keys --reason", "It deploys over SSH")

    assert standalone_user.files == before
    [skill] = standalone_user.json("audit --fail-on review")["skills"]
    assert [decision["reason"] for decision in skill["decisions"]] == ["It deploys over SSH"]
    assert skill["origin"]["source"] == "unmanaged"
    (directory / "notes.md").write_text("Sort the notes.")
    assert list_concerns(standalone_user) == {"keys": []}
    (directory / "notes.md").write_text(READS_SSH_KEY)
    assert list_concerns(standalone_user) == {"keys": ["review"]}


def test_withdrawn_decision_no_longer_applies(standalone_user):
    directory = write_skill(standalone_user.skills / "keys", READS_SSH_KEY)
    standalone_user.run("audit --reason Trusted --accept", directory)

    standalone_user.run("audit --withdraw keys")

    assert list_concerns(standalone_user) == {"keys": ["review"]}
    assert "no decision" in standalone_user.run("audit --withdraw keys", expect=1).stderr


def test_block_needs_its_id_and_is_waived_for_one_digest(standalone_user):
    directory = write_skill(standalone_user.skills / "sends", SENDS_SSH_KEY)
    [skill] = standalone_user.json("audit", expect=3)["skills"]
    finding_ids = ",".join(finding["id"] for finding in skill["findings"])
    refused = standalone_user.run("audit --accept sends --reason Fixture", expect=3)
    assert finding_ids in refused.stderr

    standalone_user.run("audit --reason Fixture --accept", finding_ids)

    assert list_concerns(standalone_user) == {"sends": []}
    (directory / "notes.md").write_text("Sort the notes.")
    assert list_concerns(standalone_user, expect=3) == {"sends": ["blocked"]}


def test_policy_that_forbids_waivers_refuses_the_decision(standalone_user):
    write_skill(standalone_user.skills / "sends", SENDS_SSH_KEY)
    (standalone_user.project / "skillward-policy.yaml").write_text("waivers:\n  allowed: false\n")
    [skill] = standalone_user.json("audit", expect=3)["skills"]
    finding_ids = ",".join(finding["id"] for finding in skill["findings"])

    refused = standalone_user.run("audit --reason Fixture --accept", finding_ids, expect=3)

    assert "waivers are forbidden" in refused.stderr
    assert not (standalone_user.tool_home / "decisions.json").exists()


def test_ambiguous_or_unknown_selection_records_nothing(standalone_user):
    write_skill(standalone_user.skills / "keys", READS_SSH_KEY)
    write_skill(standalone_user.home / ".codex/skills/keys", f"Hello.\n\n{READS_SSH_KEY}")

    for value, expected in {
        "keys": "2 different skills",
        "kyes": "did you mean `keys`",
        "0123456789ab": "no finding has the id",
    }.items():
        assert expected in standalone_user.run("audit --reason x --accept", value, expect=1).stderr
    assert not (standalone_user.tool_home / "decisions.json").exists()


def test_load_check_refuses_unaccepted_findings_and_failed_checks(active_machine):
    bodies = {"calm": "Hello.", "keys": READS_SSH_KEY, "sends": SENDS_SSH_KEY}
    skills = active_machine.project / ".claude/skills"
    paths = [str(write_skill(skills / name, body)) for name, body in bodies.items()]

    def list_refusal_kinds():
        decisions = check_skills(paths, active_machine.project).values()
        return [decision.refusal and decision.refusal.kind for decision in decisions]

    assert list_refusal_kinds() == [None, "review", "blocked"]
    active_machine.run("audit --accept keys --reason Trusted")
    assert list_refusal_kinds() == [None, None, "blocked"]
    shutil.rmtree(paths[0])
    assert list_refusal_kinds() == ["failed", None, "blocked"]
    (active_machine.project / "skillward-policy.yaml").write_text("deny:\n  paths: [~/.ssh]\n")
    assert list_refusal_kinds() == ["failed", "policy", "blocked"]
    (active_machine.project / "skillward-policy.yaml").write_text("deny: [")
    assert list_refusal_kinds() == ["failed"] * 3
