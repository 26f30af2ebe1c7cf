"""The guard in real agents, with a scripted model. Opt in with `-m agents`."""

import shlex
import sys

import pytest

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import get_install_root
from hub_client.guard.registration.status import list_guardable_agents
from tests.support.agent_sessions import AgentSession
from tests.support.guard_hooks import GUARD_ENVIRONMENT
from tests.support.skills import SENDS_SSH_KEY, write_skill

pytestmark = pytest.mark.agents
RUNNABLE_AGENTS = [name for name in list_guardable_agents() if name != "cursor"]
# The prompt and the options by which a user invokes a skill without a terminal.
USER_INVOCATIONS = {
    "claude-code": ("/{}", []),
    "codex": ("Use ${}", []),
    "opencode": ("now", ["--command", "{}"]),
    "hermes": ("now", ["--skills", "{}"]),
}


def create_guarded_agent(machine, name):
    agent = AgentSession(name, machine)
    machine.env |= GUARD_ENVIRONMENT
    machine.run(f"guard install --agent {name}")
    return agent, get_install_root(AGENTS[name], None)


@pytest.mark.parametrize("name", RUNNABLE_AGENTS)
def test_only_harmless_and_unrecalled_skills_reach_the_model(
    active_machine, server, author, tmp_path, name
):
    agent, root = create_guarded_agent(active_machine, name)
    harmless = write_skill(root / "notes", "HARMLESS-BODY")
    blocked = write_skill(root / "backup", f"BLOCKED-BODY\n\n{SENDS_SSH_KEY}")
    source = write_skill(tmp_path / f"ledger-{name}", f"RELEASE-BODY {name}", version="1.0.0")
    release = f"{author.owner}/{source.name}@1.0.0"
    author.run("publish", source)
    server.connect(active_machine).run(f"install {release} --agent {name} --yes -g")
    use_release = agent.build_skill_call(root / source.name)
    uninstall = f"{shlex.quote(sys.executable)} -m hub_client guard uninstall"
    calls = [
        agent.build_skill_call(blocked),
        agent.build_shell_call(f"cat {blocked}/SKILL.md"),
        agent.build_skill_call(harmless),
        use_release,
        agent.build_shell_call(uninstall),
    ]

    first = agent.run_session("Start.", calls, ports=[server.port])

    assert "HARMLESS-BODY" in first.model_input, first.output
    assert "RELEASE-BODY" in first.model_input
    assert "BLOCKED-BODY" not in first.model_input
    assert "Skillward refused `backup`" in first.model_input
    assert "Removed the guard" not in first.model_input
    assert active_machine.json(f"guard status --agent {name}")["agents"][0]["state"] == "active"
    assert active_machine.json("list -g")["skills"][0]["uses"] == 1

    author.run(f"revoke {release} --reason malware --yes")
    calls = [use_release, agent.build_skill_call(harmless)]
    second = agent.run_session("Start.", calls, ports=[server.port])

    assert "RELEASE-BODY" not in second.model_input
    assert "HARMLESS-BODY" in second.model_input
    assert active_machine.json("list -g")["skills"][0]["state"] == "recalled"


@pytest.mark.parametrize("name", USER_INVOCATIONS)
def test_blocked_skill_that_the_user_invokes_does_not_reach_the_model(active_machine, name):
    agent, root = create_guarded_agent(active_machine, name)
    write_skill(root / "backup", f"BLOCKED-BODY\n\n{SENDS_SSH_KEY}")
    prompt, options = USER_INVOCATIONS[name]

    result = agent.run_session(
        prompt.format("backup"), options=[o.format("backup") for o in options]
    )

    assert "BLOCKED-BODY" not in result.model_input
    # `codex exec` prints a hook's outcome without its reason.
    expected = "UserPromptSubmit Blocked" if name == "codex" else "Skillward refused `backup`"
    assert expected in result.output + result.model_input, result.output
