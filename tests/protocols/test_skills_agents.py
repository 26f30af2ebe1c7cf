"""The agent table against the real `skills` command."""

import re

from hub_client.agents.definitions import get_agent
from tests.support.machine import Machine
from tests.support.skills import write_skill

# `skills` writes project directories from which the real programs load nothing.
USER_SCOPE_AGENTS = {"hermes-agent", "openclaw"}


def list_skill_files(directory):
    return sorted(path.relative_to(directory) for path in directory.rglob("notes/SKILL.md"))


def test_agent_names_and_project_directories_match(skills, tmp_path):
    source = write_skill(tmp_path / "source/notes")
    output = skills("add", source, "-y", "-a", "unknown-agent", expect=1)
    names = re.search(r"Valid agents: ([\w, -]+)", output)[1].split(", ")
    assert len({get_agent(name) for name in names}) == len(names) == 79
    selected = [name for name in names if name not in USER_SCOPE_AGENTS]
    user = Machine(tmp_path / "user")

    skills("add", source, "-y", "--copy", "-a", *selected)
    user.run("add", source, "-y", "--copy", "-a", *selected)

    assert list_skill_files(user.project) == list_skill_files(skills.project)
