import json
import sys

import pytest

from tests.support.skills import write_skill

ASCII_LOCALE = {"LC_ALL": "C"}


@pytest.mark.parametrize(
    "line",
    ["scan absent", "lint absent", "diff absent", "remove absent", "login absent"],
)
def test_failure_with_json_prints_one_document_that_names_the_cause(machine, line):
    result = machine.run(line, "--json", expect=1)

    [cause] = json.loads(result.stdout)["errors"]
    assert "absent" in cause and cause in result.stderr


def test_failure_without_json_leaves_stdout_empty(machine):
    assert machine.run("scan absent", expect=1).stdout == ""


def test_directory_that_cannot_be_written_is_an_error_with_json_too(machine):
    machine.tool_home.write_text("a file, where a directory is needed")

    result = machine.json("install starter/pr-review", expect=1)

    assert "permissions" in result["error"]["hint"]


def test_non_ascii_names_work_under_an_ascii_locale(machine):
    write_skill(machine.project / "my skills" / "周报", files={"参考.md": "“Quoted” ⏳ ü"})

    machine.run("install --agent codex", "./my skills/周报", env=ASCII_LOCALE)
    machine.run("verify")
    machine.run("verify", env=ASCII_LOCALE)
    assert (machine.project / ".agents/skills/周报/参考.md").is_file()
    machine.run("remove 周报", env=ASCII_LOCALE)

    assert machine.json("list")["skills"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always UTF-8")
def test_non_utf8_file_system_encoding_is_an_error_whose_hint_works(machine):
    error = machine.json("list", env=ASCII_LOCALE | {"PYTHONUTF8": "0"}, expect=1)["error"]

    assert "encoding for file names is ascii" in error["message"]
    assert "PYTHONUTF8=1" in error["hint"]
    machine.run("list", env=ASCII_LOCALE | {"PYTHONUTF8": "1"})
