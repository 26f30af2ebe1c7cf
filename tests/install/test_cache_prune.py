import shutil

import pytest

from tests.support.skills import write_skill


@pytest.mark.parametrize("option", ["", "--all"])
def test_prune_keeps_a_moved_projects_unfetchable_archives(machine, option):
    sources = [write_skill(machine.project / "src" / name) for name in ("notes", "memos")]
    machine.run("install --agent claude-code", *sources)
    machine.run("disable memos")
    moved = machine.project.rename(machine.root / "moved")
    shutil.rmtree(moved / "src")

    assert machine.json(f"cache prune {option}", cwd=machine.root)["archives"] == 0

    machine.run("enable memos", cwd=moved)
    assert (moved / ".claude/skills/memos/SKILL.md").is_file()
