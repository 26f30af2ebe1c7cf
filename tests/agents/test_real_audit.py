"""`audit` against the listings of real agents, on a machine that their own installers filled."""

import json
import re
import shutil

import pytest

from tests.support.real_agents import RealAgent
from tests.support.skills import write_skill

pytestmark = pytest.mark.agents
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}


def write_marketplace(directory):
    """One plugin with a manifest, one without, and one whose source is the marketplace."""
    entries = [
        {"name": "office", "source": "./office"},
        {"name": "loose", "source": "./loose", "strict": False},
        {"name": "rooted", "source": "./", "strict": False, "skills": ["./skills/demo-rooted"]},
    ]
    for path, value in {
        ".claude-plugin/marketplace.json": {
            "name": "team",
            "owner": {"name": "Team"},
            "plugins": entries,
        },
        "office/.claude-plugin/plugin.json": {"name": "office", "version": "1.0.0"},
        "loose/hooks/hooks.json": HOOKS,
    }.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(json.dumps(value))
    for path in ("office/skills/demo-office", "loose/skills/demo-loose", "skills/demo-rooted"):
        write_skill(directory / path)
    return directory


def list_demo_skills(agent):
    if agent.name == "claude-code":  # its table has other rows for the skills of plugins
        names = re.findall(
            r"^\| (\S+) \| (?:User|Project|Plugin)", agent.run_agent("-p /context"), re.M
        )
    else:
        names = agent.list_skill_names()
    return {name.rpartition(":")[2] for name in names if "demo-" in name}


def test_audit_finds_every_skill_and_plugin_that_the_agents_list(machine):
    names = ("claude-code", "codex", "gemini", "copilot", "opencode", "openclaw", "hermes")
    agents = {name: RealAgent(name, machine) for name in names}
    claude, codex, gemini, copilot, _, openclaw, _ = agents.values()
    if not (skills_client := shutil.which("skills")):
        pytest.skip("`skills` is not on PATH")
    marketplace = write_marketplace(machine.root / "marketplace")
    for name, options in {
        "demo-project": "-a claude-code codex gemini-cli github-copilot opencode",
        "demo-copied": "--copy -a claude-code codex",
        "demo-user": "-g -a claude-code codex openclaw hermes-agent",
    }.items():
        claude.run(skills_client, "add", write_skill(machine.root / name), "-y", *options.split())
    for agent in (claude, codex, copilot):
        agent.run_agent(f"plugin marketplace add {marketplace}")
    for arguments in ("office@team", "loose@team --scope project", "rooted@team"):
        claude.run_agent(f"plugin install {arguments}")
    codex.run_agent("plugin add office@team")
    copilot.run_agent("plugin install office@team")
    openclaw.run_agent(f"plugins install {marketplace / 'office'} --force --accept-capabilities")
    write_skill((extension := machine.root / "extension") / "skills/demo-extension")
    (extension / "gemini-extension.json").write_text('{"name": "extension", "version": "1.0.0"}')
    gemini.run_agent(f"extensions link {extension} --consent")

    audit = machine.json("audit")

    assert audit["complete"] and audit["summary"]["shadowed"] == 0
    for name, agent in agents.items():
        listed = list_demo_skills(agent)
        assert listed and listed <= {
            row["name"] for row in audit["skills"] if name in row["agents"]
        }, name
    plugin_ids = {plugin["id"] for plugin in json.loads(claude.run_agent("plugin list --json"))}
    plugins = {row["name"]: row for row in audit["skills"] if row["kind"] == "plugin"}
    assert {f"{name}@team" for name in plugins.keys() - {"extension"}} == {
        plugin_id for plugin_id in plugin_ids if not plugin_id.endswith("@builtin")
    }
    assert plugins["office"]["agents"] and plugins["office"]["concerns"] == []
    assert [finding["rule"] for finding in plugins["loose"]["findings"]] == ["autorun"]
    for name in ("demo-project", "demo-copied"):
        [row] = [row for row in audit["skills"] if row["name"] == name]
        assert len(row["paths"]) == 2 and name in row["origin"]["noted"]
