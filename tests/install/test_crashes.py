import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support import forkserver
from tests.support.machine import COMMAND
from tests.support.skills import take_snapshot

needs_signals = pytest.mark.skipif(os.name == "nt", reason="needs fork and SIGKILL")
ROOTS = (".claude/skills", ".agents/skills")


@pytest.fixture(params=["one file system", "two file systems"])
def machine(request, standalone_user):
    if request.param == "one file system":
        yield standalone_user
        return
    memory = Path("/dev/shm")
    if not memory.is_dir() or memory.stat().st_dev == standalone_user.root.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir=memory) as directory:
        standalone_user.tool_home = Path(directory) / "skillward"
        standalone_user.env["SKILLWARD_HOME"] = str(standalone_user.tool_home)
        yield standalone_user


def prepare_first_install(machine):
    source = machine.write(files={"references/a.md": "A."})
    machine.run("scan", source)
    return f"install {source} --agent claude-code --agent codex"


def prepare_update_over_edits(machine):
    machine.run(prepare_first_install(machine))
    (machine.skills / "notes/mine.txt").write_text("Mine.")
    machine.run("scan", machine.write(body="Newer.", files={"references/b.md": "B."}))
    return "update --discard-edits"


def interrupt_command(machine, line, step, how="kill"):
    return forkserver.run_forked_command(
        line.split(), machine.project, machine.env, stop_at=step, how=how
    )


def list_loadable_skills(machine):
    """Agents load every directory that has a SKILL.md."""
    files = (path for root in ROOTS for path in (machine.project / root).rglob("SKILL.md"))
    return [take_snapshot(path.parent) for path in files]


def save_checkpoint(machine):
    directories = (machine.project, machine.tool_home)
    copies = [shutil.copytree(f, machine.root / f"saved-{n}") for n, f in enumerate(directories)]

    def restore():
        for directory, copy in zip(directories, copies, strict=True):
            shutil.rmtree(directory)
            shutil.copytree(copy, directory)

    return restore


@needs_signals
@pytest.mark.parametrize("how", ["kill", "full disk"])
@pytest.mark.parametrize("prepare", [prepare_first_install, prepare_update_over_edits])
def test_stop_at_any_step_leaves_the_old_state_or_the_new(machine, prepare, how):
    line = prepare(machine)
    restore, old, complete_skills = (
        save_checkpoint(machine),
        machine.files,
        list_loadable_skills(machine),
    )
    machine.run(line)
    new, complete_skills = machine.files, complete_skills + list_loadable_skills(machine)
    outcomes = set()

    for step in itertools.count(1):
        restore()
        stopped = interrupt_command(machine, line, step, how)
        code = stopped.returncode
        if code == forkserver.FINISHED:
            break
        log = f"step {step}: {stopped.stderr}"
        assert all(skill in complete_skills for skill in list_loadable_skills(machine)), log
        if how == "kill":
            assert code == -signal.SIGKILL, log
            machine.run("pin no-such-skill", expect=1)  # any command that changes things
        else:
            assert "Traceback" not in log and machine.files == (old if code else new), log
        assert machine.files in (old, new), log
        outcomes.add(machine.files == new)
        if prepare is prepare_update_over_edits:
            assert any(
                "mine.txt" in copy
                for copy in list_loadable_skills(machine) + machine.list_backups()
            ), log
        machine.run(line)
        assert machine.files == new, log

    assert step > 15 and outcomes == {False, True}


@needs_signals
def test_kill_during_a_rollback_is_recovered(machine):
    line = prepare_update_over_edits(machine)
    restore, old = save_checkpoint(machine), machine.files
    for step in itertools.count(1):
        restore()
        interrupt_command(machine, line, step)
        if machine.lock_file.read_bytes() != old["skillward.lock"]:
            break

    for again in itertools.count(1):
        code = interrupt_command(machine, "pin no-such-skill", again).returncode
        machine.run("pin no-such-skill", expect=1)
        assert machine.files == old, again
        if code == forkserver.FINISHED:
            break
        restore()
        interrupt_command(machine, line, step)


def test_concurrent_installs_are_all_recorded(standalone_user):
    names = [f"skill-{number}" for number in range(4)]
    commands = [[*COMMAND, "install", standalone_user.write(name)] for name in names]

    running = [
        subprocess.Popen(command, cwd=standalone_user.project, env=standalone_user.env)
        for command in commands
    ]

    assert [process.wait() for process in running] == [0] * 4
    assert standalone_user.enabled == sorted(standalone_user.lock) == names
    standalone_user.run("install --frozen")
