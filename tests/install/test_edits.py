import compileall
import os
import py_compile
import shutil

import pytest

from tests.support.skills import take_snapshot

FILES = {"scripts/tidy.py": "print('tidy')\n", "scripts/go.sh": "#!/bin/sh\necho go\n"}


@pytest.fixture
def directory(standalone_user):
    standalone_user.run("install", standalone_user.write(files=FILES))
    return standalone_user.skills / "notes"


def list_difference_kinds(report):
    return {
        difference["file"]: difference["kind"] for difference in report["skills"][0]["differences"]
    }


@pytest.mark.parametrize("command", ["update", "disable notes", "remove notes", "install --frozen"])
def test_edits_stop_a_command_and_discarding_keeps_a_backup(standalone_user, directory, command):
    (directory / "SKILL.md").write_text("Mine.")
    (directory / "mine.txt").write_text("Also mine.")
    standalone_user.write(body="Newer.")
    before, edited = standalone_user.files, take_snapshot(directory)

    stopped = standalone_user.run(command, expect=1)
    assert "SKILL.md" in stopped.stderr and "mine.txt" in stopped.stderr
    assert standalone_user.files == before

    standalone_user.run(command, "--discard-edits")
    standalone_user.run("verify")
    assert standalone_user.list_backups() == [edited]


def test_edits_are_kept_when_there_is_nothing_to_update(standalone_user, directory):
    (directory / "mine.txt").write_text("Mine.\n")

    standalone_user.run("update")

    assert "+Mine." in standalone_user.run("diff notes --edits").stdout


def test_verify_names_drift_in_a_fresh_clone_and_writes_nothing(
    standalone_user, directory, create_unconfigured_user
):
    clone = create_unconfigured_user().copy_project_from(standalone_user)
    clone.run("verify")
    (clone.skills / "notes/SKILL.md").write_text("Changed.")
    (clone.skills / "notes/scripts/tidy.py").unlink()
    (clone.skills / "notes/.hidden").write_text("Extra.")
    before = take_snapshot(clone.root)

    report = clone.json("verify", expect=4)

    assert list_difference_kinds(report) == {
        "SKILL.md": "changed",
        "scripts/tidy.py": "missing",
        ".hidden": "extra",
    }
    assert take_snapshot(clone.root) == before and not clone.tool_home.exists()


def test_converted_line_endings_are_detected_and_repaired(standalone_user, directory):
    before = standalone_user.files
    (directory / "SKILL.md").write_bytes(
        (directory / "SKILL.md").read_bytes().replace(b"\n", b"\r\n")
    )

    result = standalone_user.run("verify", expect=4)
    standalone_user.run("install")

    assert "only line endings differ" in result.stdout
    assert ".claude/skills/** -text" in result.stderr
    assert standalone_user.files == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no executable bits")
def test_lost_executable_bit_is_drift_and_no_edit(standalone_user, directory):
    (directory / "scripts/go.sh").chmod(0o644)

    assert list_difference_kinds(standalone_user.json("verify", expect=4)) == {
        "scripts/go.sh": "mode"
    }
    standalone_user.run("install")
    assert os.access(directory / "scripts/go.sh", os.X_OK)


def test_fresh_bytecode_is_no_edit_but_bytecode_that_ignores_its_source_is(
    standalone_user, directory
):
    modes = py_compile.PycInvalidationMode
    compileall.compile_dir(directory, quiet=1, invalidation_mode=modes.TIMESTAMP)
    assert list(list_difference_kinds(standalone_user.json("verify")).values()) == ["bytecode"]

    compileall.compile_dir(directory, quiet=1, force=True, invalidation_mode=modes.UNCHECKED_HASH)

    assert list(list_difference_kinds(standalone_user.json("verify", expect=4)).values()) == [
        "extra"
    ]


def test_link_in_place_of_a_skill_is_never_followed(standalone_user, directory):
    elsewhere = shutil.move(directory, standalone_user.root / "elsewhere")
    directory.symlink_to(elsewhere, target_is_directory=True)
    before = take_snapshot(elsewhere)

    standalone_user.run("verify", expect=4)
    standalone_user.run("remove notes", expect=1)
    standalone_user.run("remove notes --discard-edits")

    assert standalone_user.enabled == [] and take_snapshot(elsewhere) == before


def test_existing_copy_of_a_disabled_skill_fails_verify(standalone_user, directory):
    standalone_user.run("disable notes")
    shutil.copytree(standalone_user.project / "src/notes", directory)

    assert "disabled" in standalone_user.run("verify", expect=4).stdout


def test_verify_fails_without_a_lockfile(standalone_user, create_unconfigured_user):
    standalone_user.run("install", standalone_user.write())
    clone = create_unconfigured_user().copy_project_from(standalone_user)
    clone.lock_file.unlink()
    clone.run("verify", expect=1)
    clone.config_file.unlink()

    assert "has no skillward.lock" in clone.run("verify", expect=1).stderr


def test_restore_detects_an_edit_that_keeps_the_size_and_modification_time(
    standalone_user, directory
):
    standalone_user.run("install")
    script = directory / "scripts/tidy.py"
    status = script.stat()
    script.write_text("print('mess')\n")
    os.utime(script, ns=(status.st_atime_ns, status.st_mtime_ns))

    assert "scripts/tidy.py" in standalone_user.run("install", expect=1).stderr


def test_restore_scans_an_intact_copy_that_has_no_cached_report_or_archive(
    standalone_user, directory
):
    for name in ("cache", "store"):
        shutil.rmtree(standalone_user.tool_home / name)

    [result] = standalone_user.json("install")["skills"]

    assert (result["action"], result["scan"]["verdict"]) == ("unchanged", "pass")
    assert result["scan"]["name"] == "notes"
