"""`add`, and the other commands that take its sources."""

import pytest

from hub_core.urls import suggest_registry_name
from tests.support.pseudo_terminal import open_terminal, requires_terminal
from tests.support.server import Server
from tests.support.skills import write_skill


@pytest.fixture
def tools(upstream):
    """`main` has three skills. `fix/dates` changes `notes`."""
    upstream.write_skills("skills/notes", "skills/tables")
    write_skill(upstream.directory / "skills/charts", name="octo-charts")
    upstream.commit_all_files()
    upstream.run_git("switch", "--create", "fix/dates")
    write_skill(upstream.directory / "skills/notes", "Use ISO dates.")
    upstream.commit_all_files()
    upstream.run_git("switch", "main")
    return upstream


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("octo/tools", ["notes", "octo-charts", "tables"]),
        ("octo/tools --skill Notes charts -a claude-code codex --copy", ["notes", "octo-charts"]),
        ("-s 'octo-*' octo/tools", ["octo-charts"]),
        ("octo/tools@tables --rename grids", ["grids"]),
        ("https://github.com/octo/tools#readme --exclude notes,charts", ["tables"]),
        ("git-alias:octo/tools#skills/tables", ["tables"]),
    ],
)
def test_options_select_skills(machine, tools, list_installed, arguments, expected):
    machine.run(f"add {arguments} -y")

    assert list_installed() == expected


@pytest.mark.parametrize(
    "command",
    [
        "add octo/tools#fix/dates@notes",
        "install https://git.example/octo/tools/blob/fix/dates/skills/notes/SKILL.md?plain=1",
        "install github:octo/tools#fix/dates --skill notes",
    ],
)
def test_a_branch_with_a_slash_is_found_and_locked(machine, tools, restore_project, command):
    machine.run(command, "--yes")

    assert "ISO dates" in (machine.project / ".claude/skills/notes/SKILL.md").read_text()
    assert "tools@fix/dates#skills/notes" in (machine.project / "skillward.toml").read_text()
    restore_project()


def test_a_missing_ref_or_selection_installs_nothing(machine, tools, list_installed):
    missing_ref = machine.run("add https://github.com/octo/tools#v9 -y", expect=1)
    missing_skill = machine.run("add octo/tools@tabels -y", expect=1)
    unselected = machine.run("add octo/tools", expect=1)
    listed = machine.json("add octo/tools --list")["skills"]

    assert "no branch or tag `v9`" in missing_ref.stderr
    assert "did you mean `tables`?" in missing_skill.stderr
    assert "contains 3 skills" in unselected.stderr
    assert [row["name"] for row in listed] == ["octo-charts", "notes", "tables"]
    assert list_installed() == []


def test_a_bare_name_never_falls_back_to_the_other_source(machine, tools, list_installed):
    from_registry = machine.run("install octo/tools --skill notes --yes", expect=1)
    from_github = machine.run("add starter/pr-review --yes", expect=1)

    assert "`skillward add octo/tools --skill notes`" in from_registry.stderr
    assert "`skillward install starter/pr-review`" in from_github.stderr
    assert list_installed() == []


def test_scan_and_info_read_a_source_without_installing(machine, tools):
    reports = machine.json("scan github:octo/tools")["skills"]
    info = machine.json("info github:octo/tools --skill notes")
    text = machine.run("info github:octo/tools#fix/dates@notes --file SKILL.md").stdout

    assert {report["path"]: report["digest"] for report in reports}[info["location"]] == info[
        "digest"
    ]
    assert len(reports) == 3
    assert "ISO dates" in text
    assert not (machine.project / "skillward.lock").exists()


def test_diff_compares_an_installed_skill_with_a_source(machine, tools):
    machine.run("add octo/tools@notes -y")
    page = "https://github.com/octo/tools/tree/fix/dates"

    for arguments in (
        f"notes {page}",
        f"{page}/skills/notes",
        f"github:octo/tools {page} -s notes",
    ):
        assert "+Use ISO dates." in machine.run(f"diff {arguments}").stdout


@requires_terminal
def test_a_registry_page_requires_its_registry(machine, server, author, tmp_path):
    author.run("publish", write_skill(tmp_path / "page-notes", version="1.0.0"))
    hit = author.json("search page-notes")["results"][0]
    page = f"{server.url}/skills/{hit['owner']}/page-notes@1.0.0/files"

    refused = machine.run("add -y -a codex", page, expect=3)
    assert f"{server.url} --root sha256:" in refused.stderr
    with open_terminal(machine, "add -y -a codex", page) as session:
        session.answer_prompt("the default registry?", "y\n")
        session.wait_for_exit()

    assert (machine.project / ".agents/skills/page-notes/SKILL.md").is_file()
    assert machine.json("info", page)["level"] == "publisher-signed"


def test_a_registry_page_is_never_installed_as_a_download(machine, server, author, tmp_path):
    author.run("publish", write_skill(tmp_path / "signed-notes", version="1.0.0"))
    page = f"{server.url}/skills/{author.owner}/signed-notes"
    with Server(tmp_path / "other") as other_server:
        other_server.connect(machine, name=suggest_registry_name(server.url))

        refused = machine.run("add -y -a codex", page, expect=1)

    assert "is already configured for the registry" in refused.stderr
    assert not (machine.project / ".agents/skills/signed-notes").exists()
