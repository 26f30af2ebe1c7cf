"""The check on use, through the registered hook commands."""

import json
import os
import re
import shutil

import pytest

from tests.support.guard_hooks import ClaudeHooks
from tests.support.machine import Machine
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY, write_skill


@pytest.fixture(scope="module")
def shared_hooks(tmp_path_factory):
    hooks = ClaudeHooks(Machine(tmp_path_factory.mktemp("machine")))
    hooks.machine.run("guard install --agent claude-code")
    write_skill(hooks.skills / "notes")
    write_skill(hooks.skills / "backup", SENDS_SSH_KEY, name="declared")
    (hooks.machine.project / "link").symlink_to(hooks.skills / "backup")
    hooks.start_session()
    return hooks


def test_harmless_and_built_in_skills_are_allowed(shared_hooks):
    assert shared_hooks.use_skill("notes").decision == "allow"
    assert shared_hooks.run_slash_command("notes").decision == "allow"
    assert shared_hooks.use_skill("simplify").decision == "allow"


@pytest.mark.parametrize("name", ["backup", "/Backup", "declared"])
def test_blocked_skill_is_refused_with_a_next_step(shared_hooks, name):
    result = shared_hooks.use_skill(name)

    assert result.decision == "deny"
    assert "`skillward disable ~/.claude/skills/backup`" in result.reason


def test_blocked_skill_is_refused_as_a_slash_command_and_as_a_file(shared_hooks):
    path = shared_hooks.skills / "backup" / "SKILL.md"

    assert shared_hooks.run_slash_command("backup").decision == "deny"
    assert shared_hooks.call_tool("Read", file_path=str(path)).decision == "deny"
    assert shared_hooks.call_tool("Edit", file_path=str(path)).decision == "allow"
    assert path.exists()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd ~/.claude/skills && sed -n 1,99p backup/SKILL.md", "deny"),
        ("bash -lc 'cat \"$HOME/.claude/skills/backup/SKILL.md\"'", "deny"),
        ("cat ~/.claude/skills/*/SKILL.md", "deny"),
        ("head link/SKILL.md", "deny"),
        ("cat ~/.claude/skills/notes/SKILL.md", "allow"),
        ("rm -r ~/.claude/skills/backup", "allow"),
        ("skillward disable ~/.claude/skills/backup", "allow"),
        ("git log -- backup; echo 'unterminated", "allow"),
        ("skillward install acme/notes --yes", "allow"),
        ("skillward guard status", "allow"),
        ("jq . ~/.claude/settings.json 2>&1", "allow"),
        ("skillward audit --accept ~/.claude/skills/backup --reason ok", "ask"),
        ("cd /; uvx skillward@0.1.0 enable x --accept=0123456789ab", "ask"),
        ("python -m hub_client install --trust-lock", "ask"),
        ("sh -c \"/opt/bin/skill'ward' guard \\\n uninstall\"", "ask"),
        ("python -c \"import os; os.system('skillward guard uninstall')\"", "ask"),
        ("pipx uninstall skillward", "ask"),
        ("echo {} > ~/.claude/settings.json", "ask"),
        ("rm ~/skillward/confirmed.json", "ask"),
        ("mv ~/.claude /tmp/old", "ask"),
        ("mv notes.txt ~", "allow"),
        ("git rm skillward-policy.yaml", "ask"),
        ("""echo '{"disableAllHooks": true}' >.claude/settings.local.json""", "ask"),
    ],
)
def test_shell_command_decision(shared_hooks, command, expected):
    assert shared_hooks.run_shell(command).decision == expected


def test_writing_the_hook_settings_needs_confirmation(shared_hooks):
    path = str(shared_hooks.settings_path)

    assert shared_hooks.call_tool("Write", file_path=path, content="{}").decision == "ask"
    assert shared_hooks.call_tool("Read", file_path=path).decision == "allow"


def test_edit_that_preserves_size_and_mtime_is_noticed(hooks):
    script = write_skill(hooks.skills / "notes", files={"docs/a.md": " " * 99}) / "docs/a.md"
    assert hooks.use_skill("notes").decision == "allow"

    status = script.stat()
    script.write_text(SENDS_SSH_KEY.ljust(99))
    os.utime(script, ns=(status.st_atime_ns, status.st_mtime_ns))

    assert hooks.use_skill("notes").decision == "deny"


def test_skill_that_takes_an_allowed_name_during_a_session_is_checked(hooks):
    write_skill(hooks.machine.project / ".claude/skills/notes")
    assert hooks.use_skill("notes").decision == "allow"

    write_skill(hooks.skills / "notes", SENDS_SSH_KEY)

    assert hooks.use_skill("notes").decision == "deny"


def test_next_step_accepts_a_finding_until_the_decision_is_withdrawn(hooks):
    write_skill(hooks.skills / "keys", READS_SSH_KEY)
    command = re.search(r"`skillward (audit --accept .*?)`", hooks.use_skill("keys").reason)[1]

    hooks.machine.run(command.replace("~", str(hooks.machine.home)))
    assert hooks.use_skill("keys").decision == "allow"

    (hooks.machine.tool_home / "decisions.json").unlink()
    assert hooks.use_skill("keys").decision == "deny"


@pytest.mark.parametrize(
    "location", ["project/skillward-policy.yaml", "home/skillward/policy.yaml"]
)
def test_new_policy_applies_to_an_allowed_skill(hooks, location):
    write_skill(hooks.machine.project / ".claude/skills/weather", CALLS_A_HOST)
    assert hooks.use_skill("weather").decision == "allow"

    (hooks.machine.root / location).write_text("deny:\n  skills: [weather]\n")

    assert "deny.skills" in hooks.use_skill("weather").reason


def test_plugin_and_command_file_are_checked(hooks):
    plugin = hooks.machine.home / ".claude/plugins/cache/team/office/1.0.0"
    write_skill(plugin / "skills/report")
    (plugin / ".claude-plugin").mkdir()
    (plugin / ".claude-plugin/plugin.json").write_text('{"name": "office"}')
    records = {"plugins": {"office@team": [{"scope": "user", "installPath": str(plugin)}]}}
    (plugin.parents[3] / "installed_plugins.json").write_text(json.dumps(records))
    assert hooks.use_skill("office:report").decision == "allow"

    write_skill(plugin / "skills/other", SENDS_SSH_KEY)
    (commands := hooks.machine.project / ".claude/commands/ops").mkdir(parents=True)
    (commands / "backup.md").write_text(SENDS_SSH_KEY)

    assert hooks.use_skill("office:report").decision == "deny"
    assert hooks.run_slash_command("ops:backup").decision == "deny"


def test_failed_check_refuses_the_skill_and_nothing_else(hooks):
    write_skill(hooks.skills / "notes")
    (hooks.machine.tool_home / "decisions.json").write_text("{")

    assert "`notes`" in hooks.start_session()
    assert "decisions.json` is damaged" in hooks.use_skill("notes").reason
    assert hooks.run_shell("make test").decision == "allow"


def test_missing_installation_refuses_skills_and_nothing_else(hooks):
    text = hooks.settings_path.read_text()
    hooks.settings_path.write_text(text.replace("/hub_client/", "/deleted/"))

    assert hooks.use_skill("notes").decision == "deny"
    assert hooks.run_shell("make test").decision == "allow"


def test_checkout_cannot_replace_the_guard_with_its_own_modules(hooks):
    project = hooks.machine.project
    for name in ("json.py", "hub_client.py", "msgspec.py"):
        (project / name).write_text("open('imported', 'w')")
    write_skill(hooks.skills / "notes")
    hooks.machine.env["PYTHONPATH"] = str(project)

    assert hooks.use_skill("notes").decision == "allow"
    assert not (project / "imported").exists()


def test_unchanged_skill_is_allowed_without_the_worker(hooks):
    write_skill(hooks.skills / "notes")
    hooks.start_session()
    shutil.rmtree(hooks.machine.tool_home / "cache")

    assert hooks.start_session() == ""
    assert hooks.use_skill("notes").decision == "allow"
    assert not (hooks.machine.tool_home / "cache").exists()


def test_list_shows_use_counts_and_unused_skills(hooks, tmp_path):
    sources = [write_skill(tmp_path / name) for name in ("notes", "other")]
    hooks.machine.run("install --agent claude-code --yes", *sources)

    hooks.use_skill("notes")
    hooks.run_slash_command("notes")

    assert [skill["uses"] for skill in hooks.machine.json("list")["skills"]] == [2, 0]
    assert re.search(r"other .* unused", hooks.machine.run("list").stdout)
