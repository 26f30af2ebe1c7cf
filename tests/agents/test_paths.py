import subprocess
import sys

import pytest

from hub_client.agents.definitions import AGENTS, PROFILED_AGENTS, get_agent
from hub_client.agents.paths import detect_agents, get_install_root, list_search_paths
from hub_core.errors import SkillwardError
from hub_core.skill.compatibility import AGENT_NAMES


def test_client_and_registry_know_the_same_agents():
    assert tuple(agent.name for agent in PROFILED_AGENTS) == AGENT_NAMES


@pytest.mark.parametrize("agent", PROFILED_AGENTS, ids=AGENT_NAMES)
def test_every_install_directory_is_one_that_the_agent_loads(active_machine, monkeypatch, agent):
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(active_machine.project))
    scopes = [None] if agent.name == "hermes" else [None, active_machine.project]

    loaded = {place.path for place in list_search_paths(agent, active_machine.project)}

    assert {get_install_root(agent, scope) for scope in scopes} <= loaded


@pytest.mark.parametrize(
    ("agent", "variable", "expected"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "moved/skills"),
        ("openclaw", "OPENCLAW_STATE_DIR", "moved/skills"),
        ("openclaw", "OPENCLAW_HOME", "moved/.openclaw/skills"),
        ("hermes", "HERMES_HOME", "moved/skills"),
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/skills"),
        ("copilot", "COPILOT_HOME", "moved/skills"),
        ("opencode", "OPENCODE_CONFIG_DIR", "moved/skills"),
        ("opencode", "XDG_CONFIG_HOME", "moved/opencode/skills"),
    ],
)
def test_environment_moves_the_user_directory(
    active_machine, monkeypatch, agent, variable, expected
):
    monkeypatch.setenv(variable, "~/moved")

    assert get_install_root(AGENTS[agent], None) == active_machine.home / expected


@pytest.mark.parametrize("agent", ["hermes", "openclaw"])
def test_agent_without_a_project_directory_asks_for_the_global_flag(active_machine, agent):
    with pytest.raises(SkillwardError, match="`-g` is required"):
        get_install_root(AGENTS[agent], active_machine.project)


def test_openclaw_workspace_is_read_from_its_json5_settings(active_machine):
    (active_machine.home / ".openclaw").mkdir()
    settings = (
        f"{{agents: {{defaults: {{workspace: '{active_machine.project.as_posix()}',}}}}}} // mine"
    )
    (active_machine.home / ".openclaw/openclaw.json").write_text(settings)

    assert (
        get_install_root(AGENTS["openclaw"], active_machine.project)
        == active_machine.project / "skills"
    )


def test_detection_offers_only_agents_that_load_from_the_scope(active_machine, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (active_machine.home / ".hermes").mkdir()
    (active_machine.project / ".claude").mkdir()

    assert [agent.name for agent in detect_agents(active_machine.project)] == ["claude-code"]
    assert [agent.name for agent in detect_agents(None)] == ["hermes"]


def test_agent_names_are_normalized():
    assert get_agent(" Claude Code") is get_agent("claude") is AGENTS["claude-code"]
    with pytest.raises(SkillwardError) as refusal:
        get_agent("codx")
    assert refusal.value.hint == "did you mean `codex`?"


def test_definitions_and_paths_import_no_parser():
    code = "import sys, hub_client.agents.paths; print({'yaml', 'json5'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
