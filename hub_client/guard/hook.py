"""Answering one hook call. It asks the worker only if the snapshot has no current decision."""

from __future__ import annotations

import json
import os
import sys

from hub_client.guard import protocols
from hub_client.guard.actions import Action
from hub_client.guard.confirmation import find_sensitive_effect
from hub_client.guard.snapshot import Snapshot, fold_path, list_ancestors
from hub_client.guard.usage import record_use

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from hub_client.guard.models import WorkerResponse

_FAILURE_HINT = "Run `skillward guard status` and `skillward audit` in a terminal."


def run_hook(data_directory: str, agent: str, event: str) -> None:
    try:
        output = _answer_event(data_directory, agent, event)
    except Exception as error:  # an agent would treat a crash as permission
        output = None
        if event in ("skill", "command"):
            output = protocols.build_decision_output(agent, event, "deny", _describe_failure(error))
        elif event == "session":
            notice = (
                f"Skillward's check of this session did not finish: {error}. "
                f"Each skill is still checked when it is used. {_FAILURE_HINT}"
            )
            output = protocols.build_session_output(agent, notice, reload_skills=False)
    if output:
        sys.stdout.write(json.dumps(output) + "\n")
        sys.stdout.flush()


def _answer_event(data_directory: str, agent: str, event: str) -> dict[str, object] | None:
    payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    directory = protocols.get_project_directory(agent, payload)
    snapshot, session = (
        Snapshot(data_directory, agent, directory),
        protocols.get_session_id(payload),
    )
    if event == "session":
        response = _ask_worker(snapshot, session, [], [], is_session_start=True)
        notice, reload_skills = "\n".join(response["messages"]), response["has_removed_skills"]
        output = protocols.build_session_output(agent, notice, reload_skills=reload_skills)
        return output if notice else None
    action = protocols.parse_action(agent, event, payload, directory)
    try:
        refusals = _check_action(snapshot, session, action)
    except Exception as error:
        refusals = [_describe_failure(error)] if _is_skill_use(snapshot, action) else []
    if refusals:
        return protocols.build_decision_output(agent, event, "deny", "\n".join(refusals))
    protected_paths = [data_directory, *snapshot.data["index"]["protected"]]
    if not (effect := find_sensitive_effect(action, protected_paths)):
        return None
    reason = f"Skillward: this call {effect}, which needs the user's confirmation."
    if agent in protocols.AGENTS_WITHOUT_CONFIRMATION:
        reason += " This agent cannot ask for it, so the user must do it in their own terminal."
        return protocols.build_decision_output(agent, event, "deny", reason)
    return protocols.build_decision_output(agent, event, "ask", reason)


def _check_action(snapshot: Snapshot, session: str, action: Action) -> list[str]:
    """Return the reasons to refuse `action`. If there is none, count its uses of skills."""
    has_index = bool(snapshot.data["index"]["watched"])
    if has_index and not (action.mentions or _is_skill_use(snapshot, action)):
        return []
    names, paths = action.names + action.mentions, sorted(action.read_paths)
    if not _is_allowed_by_snapshot(snapshot, action):
        if refusals := _ask_worker(snapshot, session, names, paths)["messages"]:
            return refusals
        snapshot.reload()
    absent_names = [name for name in names if not snapshot.find_skills([name], ())]
    if refusals := snapshot.find_removal_messages(session, absent_names):
        return refusals
    for skill in snapshot.find_skills(names, filter(_is_skill_file, paths)):
        record_use(snapshot.data_directory, skill["paths"][0])
    return []


def _is_allowed_by_snapshot(snapshot: Snapshot, action: Action) -> bool:
    # An unknown skill is usually built into the agent, but may be in a new location.
    if not (all(map(snapshot.has_name, action.names)) and snapshot.is_index_current):
        return False
    state_signature = snapshot.compute_state_signature()
    decisions = (
        snapshot.find_current_decision(skill["paths"][0], state_signature)
        for skill in snapshot.find_skills(action.names + action.mentions, action.read_paths)
    )
    return all(decision and not decision["kind"] for decision in decisions)


def _is_skill_use(snapshot: Snapshot, action: Action) -> bool:
    """Decide without validating the index, which may be outdated or absent."""
    ancestors = list_ancestors(action.read_paths)
    return bool(
        action.names
        or any(map(_is_skill_file, action.read_paths))
        or not ancestors.isdisjoint(map(fold_path, snapshot.data["index"]["roots"]))
        or snapshot.find_skills(action.mentions, action.read_paths)
    )


def _is_skill_file(path: str) -> bool:
    return os.path.basename(path).lower() == "skill.md"


def _ask_worker(
    snapshot: Snapshot,
    session: str,
    names: list[str],
    paths: list[str],
    *,
    is_session_start: bool = False,
) -> WorkerResponse:
    from hub_client.guard.worker_process import run_worker

    return run_worker(
        snapshot.data_directory,
        {
            "agent": snapshot.agent,
            "directory": snapshot.directory,
            "session": session,
            "is_session_start": is_session_start,
            "names": names,
            "paths": paths,
        },
    )


def _describe_failure(error: Exception) -> str:
    return f"Skillward refused this skill, because its check failed: {error}. {_FAILURE_HINT}"
