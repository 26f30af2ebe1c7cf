import json
import shutil
import sys

import pytest

from hub_core.skill.typosquatting import find_confusable_names
from tests.support.skills import (
    CALLS_A_HOST,
    READS_SSH_KEY,
    SENDS_SSH_KEY,
    take_snapshot,
    write_skill,
)

ROOTS = {
    "claude-code": ".claude/skills",
    "openclaw": ".openclaw/skills",
    "hermes": ".hermes/skills",
    "codex": ".codex/skills",
    "gemini": ".gemini/skills",
    "copilot": ".copilot/skills",
    "opencode": ".config/opencode/skills",
    "cursor": ".cursor/skills",
}


def audit_by_name(machine, *arguments, **options):
    return {s["name"]: s for s in machine.json("audit", *arguments, **options)["skills"]}


def list_issue_kinds(skill):
    return [concern["kind"] for concern in skill["concerns"]]


def test_finds_what_each_agent_loads_with_no_account_and_no_server(standalone_user):
    for agent, root in ROOTS.items():
        write_skill(standalone_user.home / root / f"for-{agent}")
    write_skill(standalone_user.project / "src/not-loaded")

    skills = audit_by_name(standalone_user)

    assert sorted(skills) == sorted(f"for-{agent}" for agent in ROOTS)
    assert all(agent in skills[f"for-{agent}"]["agents"] for agent in ROOTS)
    assert {skill["origin"]["source"] for skill in skills.values()} == {"unmanaged"}
    assert not (standalone_user.tool_home / "registry").exists()


def test_empty_audit_reports_zero_skills(standalone_user):
    assert "Audited 0 skills" in standalone_user.run("audit").stdout
    assert "`nowhere` is not a directory" in standalone_user.run("audit nowhere", expect=1).stderr
    assert "no quarantine record" in standalone_user.run("audit --restore ../x", expect=1).stderr


def test_skills_are_ranked_and_the_exit_code_follows_the_scan(standalone_user):
    bodies = {"a-calm": "Hello.", "b-calls": CALLS_A_HOST, "c-reads": READS_SSH_KEY}
    for name, body in (bodies | {"d-sends": SENDS_SSH_KEY}).items():
        write_skill(standalone_user.skills / name, body)
    before = standalone_user.files

    skills = audit_by_name(standalone_user, expect=3)

    assert list(skills) == ["d-sends", "c-reads", "b-calls", "a-calm"]
    assert (skills["d-sends"]["secrets"], skills["d-sends"]["hosts"]) == (
        ["~/.ssh/id_rsa"],
        ["drop.example"],
    )
    assert standalone_user.files == before
    standalone_user.run("audit --fail-on policy")
    shutil.rmtree(standalone_user.skills / "d-sends")
    standalone_user.run("audit")
    standalone_user.run("audit --fail-on review", expect=3)


def test_managed_skill_shows_its_signer_and_loses_it_with_an_edit(user, create_user, publisher):
    user.run("install", ref := publisher.publish())

    skill = audit_by_name(user)["notes"]

    origin = skill["origin"]
    assert (origin["skill"], origin["level"], origin["verified"]) == (ref, "publisher-signed", True)
    assert origin["signer"] == user.lock["notes"]["signer"] and list_issue_kinds(skill) == []
    assert skill["digest"] == publisher.last.digest
    assert list_issue_kinds(audit_by_name(create_user().copy_project_from(user))["notes"]) == [
        "unverified"
    ]

    (user.skills / "notes/extra.md").write_text(READS_SSH_KEY)
    skill = audit_by_name(user)["notes"]

    assert skill["drift"] == [{"file": "extra.md", "kind": "extra"}]
    assert list_issue_kinds(skill) == ["drift", "review"] and not skill["origin"]["verified"]


def test_finding_accepted_here_is_no_concern_and_one_in_the_lockfile_is(
    standalone_user, create_unconfigured_user
):
    standalone_user.run_hinted_command(
        standalone_user.run("install", standalone_user.write("keys", READS_SSH_KEY), expect=3)
    )

    assert list_issue_kinds(audit_by_name(standalone_user)["keys"]) == []
    assert list_issue_kinds(
        audit_by_name(create_unconfigured_user().copy_project_from(standalone_user))["keys"]
    ) == ["review"]


def test_shadowing_look_alikes_and_unpinned_packages(standalone_user):
    write_skill(standalone_user.home / ".claude/skills/notes")
    write_skill(standalone_user.skills / "notes", "The project's own.")
    for name in ("pdf-tools", "pdf-too1s", "report-2024", "report-2025"):
        write_skill(standalone_user.skills / name)
    write_skill(standalone_user.skills / "setup", "```sh\npip install requests numpy==2.1.0\n```")

    skills = standalone_user.json("audit")["skills"]

    concerns = {(each["name"], kind) for each in skills for kind in list_issue_kinds(each)}
    assert concerns == {
        ("notes", "shadowed"),
        ("pdf-tools", "look-alike"),
        ("pdf-too1s", "look-alike"),
        ("setup", "unpinned"),
    }
    assert [each["unpinned"] for each in skills if each["unpinned"]] == [["pypi:requests"]]


@pytest.mark.parametrize(
    "typed",
    ["pdf-tool", "pdf-toools", "pdf-tolos", "pdf-tooks", "tools-pdf", "pdftools", "pdf-tооls"],
)
def test_each_kind_of_typo_is_found_among_many_names(typed):
    assert find_confusable_names([typed, "pdf-tools", "calendar", "pdf-forms"])[typed] == [
        "pdf-tools"
    ]


def test_installer_record_is_shown_as_unverified(standalone_user):
    note = {"registry": "https://claws.example", "slug": "notes", "installedVersion": "1.2.0"}
    write_skill(standalone_user.skills / "notes", files={".clawhub/origin.json": json.dumps(note)})

    origin = audit_by_name(standalone_user)["notes"]["origin"]

    assert origin["noted"] == "notes 1.2.0 from https://claws.example" and not origin["verified"]


def test_directories_cover_all_that_is_under_them_and_nothing_else(standalone_user):
    (other := standalone_user.root / "work/other").mkdir(parents=True)
    standalone_user.run("install", write_skill(standalone_user.root / "managed"), cwd=other)
    write_skill(write_skill(standalone_user.root / "work/loose/draft") / "deep/inner")
    write_skill(standalone_user.skills / "outside")

    skills = audit_by_name(standalone_user, standalone_user.root / "work")

    assert sorted(skills) == ["draft", "inner", "managed"]
    assert skills["managed"]["origin"]["source"] == "path"
    assert "claude-code" in skills["managed"]["agents"] and skills["draft"]["agents"] == []


def test_skill_inside_a_skill_is_listed_and_shares_the_outer_origin(standalone_user):
    inner = {"inner/SKILL.md": "---\nname: inner\ndescription: Inside.\n---\nHello.\n"}
    source = standalone_user.write("outer", files=inner)
    standalone_user.run_hinted_command(
        standalone_user.run("install --agent codex", source, expect=3)
    )

    skills = audit_by_name(standalone_user)

    assert skills["inner"]["origin"] == skills["outer"]["origin"]
    assert "codex" in skills["inner"]["agents"] and "gemini" not in skills["inner"]["agents"]


@pytest.mark.skipif(sys.platform == "win32", reason="these names cannot exist there")
def test_invalid_skill_or_lockfile_does_not_abort_the_audit(standalone_user):
    write_skill(standalone_user.skills / "plain")
    odd = write_skill(standalone_user.skills / "odd", READS_SSH_KEY, files={"what?.md": "Hello."})
    (odd / "link").symlink_to("nowhere")
    (standalone_user.skills / "bytes").mkdir()
    (standalone_user.skills / "bytes/SKILL.md").write_bytes(b"\xff\xfe\0")
    for settings in (".claude/settings.json", ".codex/config.toml", ".openclaw/openclaw.json"):
        (standalone_user.home / settings).parent.mkdir(exist_ok=True)
        (standalone_user.home / settings).write_bytes(b"[{\xff")
    standalone_user.lock_file.write_text("<<<<<<< ours\n")

    audit = standalone_user.json("audit", expect=1)

    verdicts = {skill["name"]: skill["verdict"] for skill in audit["skills"]}
    assert verdicts.keys() == {"plain", "odd", "bytes"} and verdicts["odd"] == "review"
    assert "merge conflict" in audit["gaps"][0]["message"]
    assert standalone_user.run("sbom", expect=1).stdout == ""


def test_change_that_keeps_size_and_time_is_not_hidden_by_the_cache(standalone_user):
    file = write_skill(standalone_user.skills / "notes", "x" * len(READS_SSH_KEY)) / "SKILL.md"
    assert audit_by_name(standalone_user)["notes"]["verdict"] == "pass"
    saved = shutil.copy2(file, standalone_user.root)
    write_skill(file.parent, READS_SSH_KEY)
    shutil.copystat(saved, file)

    assert audit_by_name(standalone_user)["notes"]["verdict"] == "review"


def test_sarif_describes_every_rule_and_points_into_the_project(standalone_user):
    write_skill(
        standalone_user.skills / "keys", f"{READS_SSH_KEY}\n```sh\nnpm install left-pad\n```"
    )
    (standalone_user.project / "skillward-policy.yaml").write_text("deny:\n  paths: [~/.ssh]\n")
    before = take_snapshot(standalone_user.project)

    [run] = json.loads(standalone_user.run("audit --sarif", expect=3).stdout)["runs"]

    used = {result["ruleId"] for result in run["results"]}
    assert used == {"credential-read", "audit/policy", "audit/unpinned"}
    assert used <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    locations = (result["locations"][0]["physicalLocation"] for result in run["results"])
    assert {location["artifactLocation"]["uri"] for location in locations} == {
        ".claude/skills/keys/SKILL.md"
    }
    assert "policy file" in standalone_user.run("explain audit/policy").stdout
    assert take_snapshot(standalone_user.project) == before
