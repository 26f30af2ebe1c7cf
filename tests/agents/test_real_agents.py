"""Opt in with `-m agents`. Each test needs its agent's program on PATH."""

import pytest

from hub_client.agents.definitions import AGENTS
from hub_client.agents.discovery import SkillDiscovery
from hub_client.agents.paths import get_install_root
from hub_core.skill.compatibility import AGENT_NAMES
from tests.support.agent_forms import write_all_forms, write_disabled_skill
from tests.support.real_agents import RealAgent

pytestmark = pytest.mark.agents
LISTABLE_AGENTS = [name for name in AGENT_NAMES if name != "cursor"]


@pytest.mark.parametrize("name", LISTABLE_AGENTS)
def test_agent_lists_a_starter_skill_only_while_it_is_enabled(machine, name):
    agent = RealAgent(name, machine)
    scope = "-g" if name in ("hermes", "openclaw") else ""
    machine.run(f"install starter/weekly-report --agent {name} --yes {scope}")

    machine.run(f"disable weekly-report {scope}")
    assert "weekly-report" not in agent.list_skill_names()

    machine.run(f"enable weekly-report {scope}")
    assert "weekly-report" in agent.list_skill_names()


@pytest.mark.parametrize("name", LISTABLE_AGENTS)
def test_discovery_predicts_which_forms_and_layouts_an_agent_loads(active_machine, name):
    agent = RealAgent(name, active_machine)
    write_all_forms(get_install_root(AGENTS[name], None), active_machine.root / "elsewhere")
    found = SkillDiscovery(active_machine.project).list_skills(AGENTS[name])
    # Claude Code goes by the directory, but its table shows the stated name.
    shown = [(s.document.name or s.name if name == "claude-code" else s.name, s) for s in found]

    listed = agent.list_skill_names() & {label for label, _ in shown}
    assert listed == {label for label, skill in shown if not skill.load_problems}


@pytest.mark.parametrize("name", [name for name in LISTABLE_AGENTS if name != "opencode"])
def test_agent_obeys_the_disabling_setting_that_doctor_reads(active_machine, name):
    agent = RealAgent(name, active_machine)
    write_disabled_skill(name, get_install_root(AGENTS[name], None), active_machine.home)

    assert agent.list_skill_names() & {"notes", "other"} == {"other"}
