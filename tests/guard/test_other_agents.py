"""The hook's JSON for agents other than Claude Code. `-m agents` tests the real programs."""

import json
import subprocess
import sys

import pytest

from hub_client.guard.registration.base import HOOK_SCRIPT
from tests.support.machine import Machine
from tests.support.skills import SENDS_SSH_KEY, write_skill

READ_COMMAND = "cat .agents/skills/backup/SKILL.md"
ACCEPT_COMMAND = "skillward audit --accept backup --reason ok"
PATCH = "*** Begin Patch\n*** Delete File: ../home/.codex/hooks.json\n*** End Patch"
CODEX_KEYS = ("hookSpecificOutput", "permissionDecision")


@pytest.fixture(scope="module")
def shared_machine(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("machine"))
    write_skill(machine.project / ".agents/skills/backup", SENDS_SSH_KEY)
    return machine


def build_call(tool, **arguments):
    return {"tool_name": tool, "tool_input": arguments}


@pytest.mark.parametrize(
    ("agent", "event", "payload", "keys", "expected"),
    [
        ("codex", "prompt", {"prompt": "Use $backup: now"}, ["decision"], "block"),
        ("codex", "prompt", {"prompt": "What is $HOME?"}, [], {}),
        ("codex", "tool", build_call("Bash", command=READ_COMMAND), CODEX_KEYS, "deny"),
        ("codex", "tool", build_call("Bash", command=ACCEPT_COMMAND), CODEX_KEYS, "deny"),
        ("codex", "tool", build_call("apply_patch", command=PATCH), CODEX_KEYS, "deny"),
        ("gemini", "skill", build_call("activate_skill", name="backup"), ["decision"], "deny"),
        ("gemini", "skill", build_call("activate_skill"), ["decision"], "deny"),
        (
            "copilot",
            "skill",
            {"toolName": "skill", "toolArgs": '{"skill": "backup"}'},
            ["permissionDecision"],
            "deny",
        ),
        ("cursor", "tool", {"command": ACCEPT_COMMAND}, ["permission"], "ask"),
        ("cursor", "tool", {"file_path": READ_COMMAND.split()[1]}, ["permission"], "deny"),
        ("cursor", "prompt", {"prompt": "/backup now"}, ["continue"], False),
    ],
)
def test_hook_output(shared_machine, agent, event, payload, keys, expected):
    command = [sys.executable, "-S", HOOK_SCRIPT, shared_machine.tool_home, agent, event]
    request = json.dumps(payload | {"cwd": str(shared_machine.project)})

    text = subprocess.check_output(command, input=request, env=shared_machine.env, text=True)

    output = json.loads(text or "{}")
    for key in keys:
        output = output[key]
    assert output == expected
