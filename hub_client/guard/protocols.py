"""The JSON that each agent sends to a hook, and expects from it.

The events are `session`, `prompt`, `command` (a slash command), `skill` (a call of the agent's
skill tool) and `tool` (any tool call). The plugins in `templates` send Claude Code's fields.
"""

from __future__ import annotations

import json
import os

from hub_client.guard.actions import Action

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

_PLUGIN_AGENTS = ("openclaw", "opencode", "hermes")
# Gemini CLI accepts `ask`, but without a terminal it then waits forever.
AGENTS_WITHOUT_CONFIRMATION = ("codex", "gemini", "opencode")


def get_session_id(payload: dict[str, Any]) -> str:
    keys = ("conversation_id", "session_id", "sessionId")
    return str(next(filter(None, map(payload.get, keys)), ""))


def get_project_directory(agent: str, payload: dict[str, Any]) -> str:
    """Return the directory that the agent loads skills from, which a `cd` does not change."""
    directory = os.environ.get("CLAUDE_PROJECT_DIR") if agent == "claude-code" else None
    roots = payload.get("workspace_roots") or [payload.get("cwd")]
    return os.path.realpath(directory or roots[0] or os.curdir)


def parse_action(agent: str, event: str, payload: dict[str, Any], directory: str) -> Action:
    action = Action(payload.get("cwd") or directory)
    if event == "command":
        action.names.append(payload["command_name"])
    elif event == "prompt":
        prompt = f"{payload['prompt']}\n{payload.get('transformedPrompt', '')}"
        action.add_prompt(prompt, has_dollar_mentions=agent == "codex")
    elif agent == "cursor":
        action.add_tool_call("", {key: payload.get(key) for key in ("command", "file_path")})
    else:
        arguments = payload.get("tool_input", payload.get("toolArgs"))
        if isinstance(arguments, str) and arguments.startswith("{"):
            arguments = json.loads(arguments)
        action.add_tool_call(
            payload.get("tool_name") or payload["toolName"],
            arguments if isinstance(arguments, dict) else {"input": arguments},
        )
    return action


def build_decision_output(agent: str, event: str, decision: str, reason: str) -> dict[str, object]:
    """`decision` is `deny` or `ask`. There is no `allow`, which would skip the agent's prompts."""
    is_tool_call = event in ("tool", "skill")
    if agent == "gemini":
        return {"decision": decision, "reason": reason, "systemMessage": reason}
    if agent in _PLUGIN_AGENTS:
        return {"decision": decision, "reason": reason}
    if agent == "cursor":
        verdict = {"permission": decision} if is_tool_call else {"continue": False}
        return {**verdict, "user_message": reason, "agent_message": reason}
    permission = {"permissionDecision": decision, "permissionDecisionReason": reason}
    if agent == "copilot":
        return {**permission} if is_tool_call else {"modifiedTransformedPrompt": reason}
    if is_tool_call:
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **permission}}
    return {"decision": "block", "reason": reason}


def build_session_output(agent: str, notice: str, *, reload_skills: bool) -> dict[str, object]:
    if agent == "copilot":
        return {"type": "progress", "message": notice}
    if agent == "cursor":
        return {"user_message": notice}
    output: dict[str, object] = {"systemMessage": notice}
    if agent == "claude-code" and reload_skills:
        output["hookSpecificOutput"] = {"hookEventName": "SessionStart", "reloadSkills": True}
    return output
