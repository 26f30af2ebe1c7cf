"""Claude Code as a client of a registry's plugins. Opt in with `-m agents`."""

import pytest

from hub_core.skill.models import Skill, SkillFile
from tests.support.isolated_clients import IsolatedClient, find_program
from tests.support.plugins import build_plugin_files, encode_content

pytestmark = pytest.mark.agents


def test_claude_code_installs_and_updates_a_published_plugin(registry, machine, isolated_server):
    find_program("npm")
    user = registry.create_user()
    base, plugin_id = f"{registry.url}/owners/{user.name}", f"office@skillward-{user.name}"
    claude = IsolatedClient(
        isolated_server, machine, [find_program("claude")], npm_config_registry=f"{base}/plugins"
    )

    def publish_plugin(version, command_name):
        files = build_plugin_files() | {
            f"commands/{command_name}.md": "Summarize the week.",
            "package.json": {"name": "office-development", "version": "0.0.1"},
        }
        user.publish(Skill(SkillFile(p, encode_content(c)) for p, c in files.items()), version)

    publish_plugin("1.0.0", "weekly")
    claude(f"plugin marketplace add {base}/marketplace.json")
    claude(f"plugin install {plugin_id}")
    details = claude(f"plugin details {plugin_id}")
    assert all(name in details for name in ("minutes", "weekly", "editor"))

    publish_plugin("1.1.0", "monthly")
    claude(f"plugin marketplace update skillward-{user.name}")
    claude(f"plugin update {plugin_id}")
    assert "monthly" in claude(f"plugin details {plugin_id}")
