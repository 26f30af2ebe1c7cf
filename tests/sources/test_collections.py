import tomllib

from tests.support.skills import write_skill


def read_collections(machine):
    return tomllib.loads((machine.project / "skillward.toml").read_text()).get("collections")


def test_outdated_lists_only_the_skills_that_upstream_added(machine, upstream, list_installed):
    upstream.write_skills("skills/notes", "skills/tables", "skills/charts")
    upstream.commit_all_files()
    machine.run("add octo/tools --all --exclude charts")
    machine.run("remove tables")
    upstream.write_skills("skills/slides", "tests/fixtures/sample")
    upstream.commit_all_files()

    assert [row["name"] for row in machine.json("outdated")["added"]] == ["slides"]
    assert read_collections(machine) == {
        "https://github.com/octo/tools": {"skipped": ["charts", "tables"]}
    }
    command = machine.run("outdated").stderr.partition("`skillward ")[2].partition("`")[0]
    machine.run(command, "--yes")
    assert list_installed() == ["notes", "slides"]
    assert "up to date" in machine.run("outdated").stderr


def test_named_skills_do_not_form_a_collection(machine, upstream):
    upstream.write_skills("skills/notes", "skills/tables")
    upstream.commit_all_files()

    machine.run("add octo/tools@notes -y")

    assert machine.json("outdated")["added"] == []


def test_remove_takes_a_source_in_any_spelling(machine, git_host, upstream, list_installed):
    upstream.write_skills("skills/office/notes", "skills/office/tables", "skills/web", "skills/pdf")
    upstream.commit_all_files()
    other = git_host.create_repository("octo/tools-extra")
    other.write_skills("skills/extra")
    other.commit_all_files()
    write_skill(machine.project / "local/draft")
    machine.run("add octo/tools octo/tools-extra ./local -y")

    for missing in ("octo/tool", "octo/tools#missing", "octo/tools@missing", "local"):
        machine.run("remove", missing, expect=1)
    machine.run("remove octo/tools/skills/office octo/tools@pdf ./local")
    assert list_installed() == ["extra", "web"]
    machine.run("remove git@github.com:Octo/tools.git")
    assert list_installed() == ["extra"]
    assert read_collections(machine) is None
