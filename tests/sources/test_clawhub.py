import json
import shutil
import tomllib

import pytest
import tomli_w

from hub_client.sources.clawhub import ClawHubClient, ClawHubRef
from hub_core.errors import SkillwardError
from tests.support.proxy import StubResponse
from tests.support.skills import build_skill_files, create_skill, write_skill


def fetch_skill(clawhub, text):
    return ClawHubClient(clawhub.url).fetch_skill(ClawHubRef.parse(text))


def read_installed_text(machine):
    return (machine.project / ".claude/skills/notes/SKILL.md").read_text()


def restore_without_cache(machine):
    shutil.rmtree(machine.project / ".claude/skills")
    shutil.rmtree(machine.tool_home)
    machine.run("install --frozen --trust-lock")


def test_fetched_skill_excludes_generated_files(clawhub):
    clawhub.add_version("north/notes", build_skill_files(body="Old."), "1.0.0")
    clawhub.add_version("north/notes", build_skill_files(body="New."), "1.1.0")

    latest = fetch_skill(clawhub, "clawhub:notes")
    old = fetch_skill(clawhub, "clawhub:@North/notes@1.0.0")

    assert (latest.ref, latest.suspicious) == (ClawHubRef("north", "notes", "1.1.0"), False)
    assert latest.packed.skill.digest == create_skill(body="New.").digest
    assert old.packed.skill.digest == create_skill(body="Old.").digest


@pytest.mark.parametrize("selector", ["", "@1.0.0"])
@pytest.mark.parametrize("is_skill_blocked", [True, False])
def test_malware_is_not_downloaded(clawhub, machine, is_skill_blocked, selector):
    security = "clean" if is_skill_blocked else "malicious"
    skill = clawhub.add_version("north/notes", build_skill_files(), security=security)
    skill.is_malware_blocked = is_skill_blocked

    result = machine.run(f"install clawhub:north/notes{selector}", expect=4)

    assert "blocked it as malware" in result.stderr
    assert clawhub.list_paths("download") == []


@pytest.mark.parametrize("flag", [{"is_suspicious": True}, {"security": "suspicious"}])
def test_suspicious_flag_is_reported(clawhub, flag):
    clawhub.add_version("north/notes", build_skill_files(), **flag)

    assert fetch_skill(clawhub, "clawhub:north/notes").suspicious


@pytest.mark.parametrize(
    ("status", "exit_code", "expected"),
    [(403, 4, "has blocked"), (410, 1, "has removed"), (423, 1, "scan is pending")],
)
def test_download_status_is_explained(clawhub, machine, status, exit_code, expected):
    clawhub.add_version("north/notes", build_skill_files())
    clawhub.add_rule("download", StubResponse(status, b"Server text"))

    stderr = machine.run("install clawhub:north/notes", expect=exit_code).stderr

    assert expected in stderr and "Server text" in stderr and "check the name" not in stderr


def test_ambiguous_slug_lists_the_owners(clawhub):
    clawhub.add_version("north/notes", build_skill_files())
    clawhub.add_version("south/notes", build_skill_files())

    with pytest.raises(SkillwardError) as caught:
        fetch_skill(clawhub, "clawhub:notes")

    assert caught.value.hint == "choose from `clawhub:north/notes`, `clawhub:south/notes`"


def test_alias_to_another_owner_is_followed_only_for_the_locked_digest(clawhub, machine):
    clawhub.add_version("north/notes", build_skill_files(body="Locked."))
    machine.run("install clawhub:north/notes")
    clawhub.add_version("south/memos", build_skill_files(body="Locked."))
    target = clawhub.add_version("south/memos", build_skill_files(body="Newer."), "2.0.0")
    clawhub.skills["north/notes"] = target

    restore_without_cache(machine)
    stderr = machine.run("update", expect=4).stderr

    assert "use `clawhub:south/memos`" in stderr
    assert "Locked." in read_installed_text(machine)


def test_skill_card_added_after_locking_does_not_change_the_digest(clawhub, machine):
    skill = clawhub.add_version("north/notes", build_skill_files())
    machine.run("install clawhub:north/notes")
    skill.versions["1.0.0"].card = "# Card"

    restore_without_cache(machine)

    assert machine.json("outdated")["skills"] == []


def test_lockfile_that_lists_the_skill_card_is_restored(clawhub, machine):
    clawhub.add_version("north/notes", build_skill_files()).versions["1.0.0"].card = "# Card"
    machine.run("install clawhub:north/notes")
    lock_path = machine.project / "skillward.lock"
    lock = tomllib.loads(lock_path.read_text())
    with_card = create_skill(files={"skill-card.md": "# Card"})
    lock["skills"]["notes"] |= {"digest": with_card.digest, "files": [*with_card.manifest.lines]}
    lock_path.write_text(tomli_w.dumps(lock))

    restore_without_cache(machine)

    assert (machine.project / ".claude/skills/notes/skill-card.md").read_text() == "# Card"


def test_adopt_matches_a_copy_that_has_the_skill_card(clawhub, machine):
    clawhub.add_version("north/notes", build_skill_files()).versions["1.0.0"].card = "# Card"
    origin = {"registry": clawhub.url, "slug": "notes", "installedVersion": "1.0.0"}
    files = {"skill-card.md": "# Card", ".clawhub/origin.json": json.dumps(origin)}
    write_skill(machine.project / "skills/notes", files=files)

    machine.run("adopt")

    assert machine.json("list")["skills"][0]["source"] == "clawhub"


def test_legacy_skill_file_name_is_installed_as_skill_md(clawhub, machine):
    [file] = build_skill_files(body="Legacy.")
    clawhub.add_version("north/notes", [file._replace(path="skills.md")])

    machine.run("install clawhub:north/notes")

    assert "Legacy." in read_installed_text(machine)


@pytest.mark.parametrize("name", ["north/notes", "skills-sh:octo/tools/notes"])
def test_github_backed_skill_is_locked_to_the_scanned_commit(
    clawhub, machine, commit_to_github, name
):
    skill = clawhub.add_github_skill(name, **commit_to_github("Scanned."))
    newer_location = commit_to_github("Newer.")
    [result] = machine.json("search notes --from clawhub")["results"]

    machine.run("install", result["ref"])
    assert "Scanned." in read_installed_text(machine)

    skill.github = newer_location
    restore_without_cache(machine)
    assert "Scanned." in read_installed_text(machine)

    machine.run("update")
    assert "Newer." in read_installed_text(machine)


def test_search_references_install_the_listed_skill(clawhub, machine, commit_to_github):
    clawhub.add_version("octo/notes", build_skill_files(body="From the ClawHub publisher."))
    clawhub.add_github_skill("skills-sh:octo/tools/notes", **commit_to_github("From GitHub."))
    clawhub.add_github_skill("skills-sh:docs.example/notes")  # not on GitHub: not installable

    hosted, mirrored = machine.json("search notes --from clawhub")["results"]

    for result, expected in ((mirrored, "From GitHub."), (hosted, "From the ClawHub publisher.")):
        machine.run("install", result["ref"])
        assert expected in read_installed_text(machine)
        machine.run("remove notes")


def test_import_of_one_owner_requests_only_that_owners_pages(clawhub, machine):
    for name in ("north/alpha", "south/other", "north/beta", "north/gamma"):
        clawhub.add_version(name, build_skill_files(name.partition("/")[2]))

    machine.run("import clawhub:north/* --dry-run")

    assert len(clawhub.list_paths("download")) == 3
    assert ["owner=north" in path for path in clawhub.list_paths(r"skills\?")] == [True, True]


@pytest.mark.parametrize(
    "text", ["clawhub:", "clawhub:a/../b", "clawhub:a/b@^1", "clawhub:a/b?c", "skills-sh:a/b"]
)
def test_invalid_reference_is_rejected(text):
    with pytest.raises(SkillwardError, match="not a valid ClawHub reference"):
        ClawHubRef.parse(text)


def test_plain_http_is_rejected():
    with pytest.raises(SkillwardError, match="plain HTTP"):
        ClawHubClient("http://clawhub.example")


def test_search_labels_results_unsigned_and_sends_no_token(clawhub, machine):
    clawhub.add_version("north/notes", build_skill_files())

    result = machine.run("search note --from clawhub", env={"SKILLWARD_TOKEN": "t"})

    row = ["clawhub:north/notes", "1.0.0", "unsigned", "About", "notes"]
    assert result.stdout.splitlines()[1].split() == row
    assert "authorization" not in clawhub.requests[0].headers
