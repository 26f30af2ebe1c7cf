"""Calling the guard as Claude Code does: the registered command in a shell, with JSON on stdin."""

import json
import re
import subprocess
from typing import NamedTuple

# A loaded test machine must not miss a recall.
GUARD_ENVIRONMENT = {"SKILLWARD_GUARD_TIMEOUT": "25"}


class HookResult(NamedTuple):
    decision: str  # "allow", "ask" or "deny"
    reason: str


class ClaudeHooks:
    def __init__(self, machine, session="first"):
        self.machine, self.session = machine, session
        self.skills = machine.home / ".claude" / "skills"
        self.settings_path = machine.home / ".claude" / "settings.json"

    def find_command(self, event, subject=""):
        groups = json.loads(self.settings_path.read_text())["hooks"][event]
        [group] = [group for group in groups if _matches(group.get("matcher", ""), subject)]
        return group["hooks"][0]["command"]

    def call_hook(self, event, subject="", env=None, **fields):
        payload = {"session_id": self.session, "cwd": str(self.machine.project)} | fields
        result = subprocess.run(
            self.find_command(event, subject),
            shell=True,
            input=json.dumps(payload | {"hook_event_name": event}),
            env=self.machine.env | GUARD_ENVIRONMENT | (env or {}),
            cwd=self.machine.project,
            capture_output=True,
            text=True,
        )
        assert result.returncode in (0, 2), result.stderr
        if result.returncode:
            return {"decision": "block", "reason": result.stderr}
        return json.loads(result.stdout or "{}")

    def start_session(self, **options):
        """Return the notice for the user."""
        return self.call_hook("SessionStart", "startup", **options).get("systemMessage", "")

    def call_tool(self, tool, **arguments):
        return _parse_output(
            self.call_hook("PreToolUse", tool, tool_name=tool, tool_input=arguments)
        )

    def use_skill(self, name):
        return self.call_tool("Skill", skill=name)

    def run_shell(self, command):
        return self.call_tool("Bash", command=command)

    def run_slash_command(self, name):
        return _parse_output(self.call_hook("UserPromptExpansion", command_name=name))


def _matches(matcher, subject):
    is_name_list = re.fullmatch(r"[\w|]+", matcher)
    return subject in matcher.split("|") if is_name_list else re.search(matcher, subject)


def _parse_output(output):
    if specific := output.get("hookSpecificOutput"):
        assert specific["permissionDecision"] != "allow", "it would skip the agent's own prompt"
        return HookResult(specific["permissionDecision"], specific["permissionDecisionReason"])
    return HookResult("deny" if output.get("decision") else "allow", output.get("reason", ""))
