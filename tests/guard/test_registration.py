"""`skillward guard install`, `status` and `uninstall`."""

import json
import tomllib

import json5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub_client.guard.registration.json_editor import update_json_text
from hub_client.guard.registration.status import list_guardable_agents
from tests.support.skills import take_snapshot, write_skill

ALL_AGENTS = f"--agent {','.join(list_guardable_agents())}"
OWN_HOOK = {"hooks": [{"type": "command", "command": "./lint.sh"}]}
USER_SETTINGS = {
    ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [OWN_HOOK]}, "é": 1}, indent=4),
    ".gemini/settings.json": '{\r\n  // dark\r\n  "ui": {"theme": "x"} // last\r\n}\r\n',
    ".codex/config.toml": '# mine\nmodel = "x"\n\n[features]\nother = true  # keep\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "x"}]}}',
    ".openclaw/openclaw.json": "// mine\n{\n  plugins: { allow: ['a'], }, // why\n}\n",
    ".hermes/config.yaml": "# mine\nmodel: 'x'  # keep\nmode: off\ntools:\n  - a\n",
}


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def read_agent_files(machine):
    files = take_snapshot(machine.home)
    return {name: data.decode() for name, data in files.items() if name.startswith(".")}


def get_states(machine, options="", **expectation):
    agents = machine.json(f"guard status {options}", **expectation)["agents"]
    return {status["agent"]: status["state"] for status in agents}


@pytest.mark.parametrize("files", [{}, USER_SETTINGS], ids=["new", "existing"])
def test_install_is_idempotent_and_uninstall_restores_the_settings(machine, files):
    write_files(machine.home, files)

    machine.run(f"guard install {ALL_AGENTS}")
    installed = read_agent_files(machine)
    machine.run(f"guard install {ALL_AGENTS}")

    assert read_agent_files(machine) == installed
    assert set(get_states(machine).values()) == {"active"}
    machine.run("audit --offline --fail-on review")
    machine.run("guard uninstall")
    assert read_agent_files(machine) == files


@pytest.mark.parametrize("text", ['{"hooks": ', "[]", '{"hooks": {"PreToolUse": 1}}'])
def test_invalid_settings_are_kept_and_other_agents_are_installed(machine, text):
    write_files(machine.home, {".claude/settings.json": text})

    result = machine.run("guard install --agent claude-code,codex", expect=1)

    assert "settings.json` cannot be used" in result.stderr
    assert read_agent_files(machine)[".claude/settings.json"] == text
    assert get_states(machine, "--agent codex") == {"codex": "active"}


def test_status_reports_hooks_that_are_changed_or_disabled(hooks):
    machine, path = hooks.machine, hooks.settings_path
    path.write_text(path.read_text().replace("/hub_client/", "/older/"))
    assert get_states(machine, "--agent claude-code", expect=1) == {"claude-code": "outdated"}

    write_files(machine.project, {".claude/settings.json": '{"disableAllHooks": true}'})
    machine.run("guard install --agent claude-code", expect=1)

    assert "/older/" not in path.read_text()
    assert "`disableAllHooks`" in machine.run("guard status", expect=1).stdout


def test_codex_keeps_trusting_a_hook_that_follows_the_guard(machine):
    machine.run("guard install --agent codex")
    hooks_path, config_path = (
        machine.home / ".codex/hooks.json",
        machine.home / ".codex/config.toml",
    )
    content = json.loads(hooks_path.read_text())
    content["hooks"]["PreToolUse"].append(OWN_HOOK)
    hooks_path.write_text(json.dumps(content))
    with config_path.open("a") as file:
        file.write(f'\n[hooks.state."{hooks_path}:pre_tool_use:1:0"]\ntrusted_hash = "own"\n')

    machine.run("guard uninstall")

    states = tomllib.loads(config_path.read_text())["hooks"]["state"]
    assert states == {f"{hooks_path}:pre_tool_use:0:0": {"trusted_hash": "own"}}


def test_doctor_and_the_first_install_suggest_the_guard(machine, tmp_path):
    def install_skill(name):
        return machine.run("install --agent claude-code --yes", write_skill(tmp_path / name)).stderr

    assert "skillward guard install" in install_skill("first")
    assert "skillward guard install" not in install_skill("second")
    assert "skillward guard install" in machine.run("doctor --agent claude-code").stderr
    machine.run("guard install --agent claude-code")
    assert "guard" not in machine.run("doctor --agent claude-code").stderr


KEYS = st.sampled_from(["a", "b", "c", "é"])
VALUES = st.recursive(
    st.integers(2, 4) | st.none(), lambda v: st.lists(v, max_size=4) | st.dictionaries(KEYS, v)
)


@settings(max_examples=150, deadline=None, database=None)
@given(
    st.dictionaries(KEYS, VALUES), st.dictionaries(KEYS, VALUES), st.sampled_from([" ", " //c\n"])
)
def test_json_edit_gives_the_new_value(old, new, separator):
    text = json.dumps(old, indent=1).replace("\n", separator)

    assert json5.loads(update_json_text(text, old, new)) == new
