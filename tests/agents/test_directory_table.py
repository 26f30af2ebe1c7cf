import pytest

from hub_client.agents.definitions import AGENTS, PROFILED_AGENTS, get_agent
from hub_client.agents.paths import detect_agents, get_install_root
from tests.support.cli_client import CliUser
from tests.support.skills import write_skill


@pytest.fixture
def user(tmp_path):
    return CliUser(tmp_path / "user")


def test_every_name_resolves_to_its_own_agent():
    assert [name for name, agent in AGENTS.items() if get_agent(name) is not agent] == []


def test_aliases_are_stored_as_the_released_names(user):
    user.run("install -a gemini-cli,github-copilot -a windsurf", user.write())

    assert user.lock["notes"]["agents"] == ["copilot", "gemini", "windsurf"]
    assert (user.project / ".windsurf/skills/notes/SKILL.md").is_file()
    user.run("verify")
    user.run("remove notes -a github-copilot -a windsurf")
    assert not (user.project / ".windsurf/skills/notes").exists()


def test_agent_without_a_user_directory_rejects_the_global_flag(user):
    assert "omit `-g`" in user.run("install -g -a eve", user.write(), expect=1).stderr
    user.run("install -a '' ./src/notes", expect=2)


def test_guard_rejects_an_agent_that_it_does_not_support(user):
    assert "does not support `windsurf`" in user.run("guard install -a windsurf", expect=2).stderr


@pytest.mark.parametrize(
    ("agent", "variable", "expected"),
    [
        ("goose", "XDG_CONFIG_HOME", "moved/goose/skills"),
        ("amp", "XDG_CONFIG_HOME", "moved/agents/skills"),
        ("crush", "XDG_CONFIG_HOME", ".config/crush/skills"),
        ("mistral-vibe", "VIBE_HOME", "moved/skills"),
    ],
)
def test_environment_overrides(active_machine, monkeypatch, agent, variable, expected):
    monkeypatch.setenv(variable, "~/moved")

    assert get_install_root(AGENTS[agent], None) == active_machine.home / expected


def test_detection_ignores_generic_directories_and_program_names(active_machine, monkeypatch):
    home, project = active_machine.home, active_machine.project
    for path in (".codeium/windsurf", "bin"):
        (home / path).mkdir(parents=True)
    for path in ("data/skills", "agent/skills", ".agents/skills", ".roo"):
        (project / path).mkdir(parents=True)
    (home / "bin/goose").touch(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"))

    assert [agent.name for agent in detect_agents(project)] == ["roo", "windsurf"]
    assert [agent.name for agent in detect_agents(None)] == ["windsurf"]


def test_audit_doctor_and_adopt_search_only_the_agents_that_are_present(user):
    write_skill(user.project / ".kiro/skills/kiro-notes")
    write_skill(user.project / ".agents/skills/shared-notes")
    write_skill(user.project / "data/skills/sample")

    agents = {skill["name"]: skill["agents"] for skill in user.json("audit --offline")["skills"]}

    assert agents.keys() == {"kiro-notes", "shared-notes"} and agents["kiro-notes"] == ["kiro-cli"]
    assert set(agents["shared-notes"]) <= {agent.name for agent in PROFILED_AGENTS}
    assert "Kiro CLI sees 1 skill" in user.run("doctor").stdout
    assert "kiro-notes" in user.run("context -a kiro-cli").stdout
    user.run("adopt --yes")
    assert sorted(user.lock) == ["kiro-notes", "shared-notes"]
