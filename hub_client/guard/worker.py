"""The guard's slow path. It reads one JSON request, and writes one line of JSON.

Modules are imported on demand, because a session in which nothing changed needs few of them.
"""

import gc
import json
import os
import sys
import warnings
from pathlib import Path

from hub_client.guard.models import WorkerRequest, WorkerResponse
from hub_client.guard.snapshot import Snapshot
from hub_client.guard.snapshot_writer import (
    add_session,
    prune_snapshots,
    replace_index,
    update_snapshot,
)
from hub_client.paths import get_data_directory
from hub_client.project.scope import find_scope
from hub_client.teams.models import ObservedCopy
from hub_client.teams.reporting import report_inventory
from hub_core.errors import SkillwardError, SkillwardWarning
from hub_core.formatting import escape_unprintable, format_count
from hub_core.lazy_patterns import defer_pattern_compilation

_MAX_NOTICES = 8


def handle_request(request: WorkerRequest) -> WorkerResponse:
    snapshot = Snapshot(str(get_data_directory()), request["agent"], request["directory"])
    project = find_scope(False).project or Path.home().resolve()
    if request["is_session_start"]:
        return _start_session(snapshot, project, request["session"])
    if not (snapshot.is_index_current and all(map(snapshot.has_name, request["names"]))):
        _rebuild_index(snapshot, project)
    if not (skills := snapshot.find_skills(request["names"], request["paths"])):
        return {"messages": []}
    from hub_client.guard.checks import check_and_cache, describe_refusal

    with report_inventory(offline=True) as observed:
        results = check_and_cache(snapshot, skills, project, observed)
    return {"messages": [describe_refusal(*result) for result in results if result[1].refusal]}


def _start_session(snapshot: Snapshot, project: Path, session: str) -> WorkerResponse:
    from hub_client.guard.refresh import read_timeout, refresh_remote_state

    if not snapshot.is_index_current:
        _rebuild_index(snapshot, project)
        prune_snapshots(snapshot)
    with update_snapshot(snapshot) as data:
        add_session(data, session)
    with warnings.catch_warnings(record=True, action="always", category=SkillwardWarning) as caught:
        failures = refresh_remote_state(project, snapshot.data["index"]["skills"])
        with report_inventory(offline=False, timeout_seconds=read_timeout()) as observed:
            removals = _check_changed_skills(snapshot, project, observed)
    failures += [f"Skillward: {w.message}" for w in caught or () if w.category is SkillwardWarning]
    cached = {path: decision["message"] for path, decision in snapshot.data["decisions"].items()}
    refusals = [*removals.values(), *(cached[p] for p in cached if cached[p] and p not in removals)]
    messages = [*map(escape_unprintable, dict.fromkeys(failures)), *_truncate_list(refusals)]
    return {"messages": messages, "has_removed_skills": bool(removals)}


def _check_changed_skills(
    snapshot: Snapshot, project: Path, observed: list[ObservedCopy]
) -> dict[str, str]:
    """Return the messages of the skills that had to be removed, by real path."""
    state_signature = snapshot.compute_state_signature()
    # A recalled or blocked skill may have to be removed, which needs its findings.
    skills = [
        skill
        for skill in snapshot.data["index"]["skills"]
        if not (decision := snapshot.find_current_decision(skill["paths"][0], state_signature))
        or decision["kind"] in ("recalled", "blocked")
    ]
    if not skills:
        return {}
    from hub_client.guard.checks import check_and_cache
    from hub_client.guard.removal import remove_dangerous_skills

    results = check_and_cache(snapshot, skills, project, observed)
    if messages := remove_dangerous_skills(results, project):
        with update_snapshot(snapshot) as data:
            for path in messages.keys() & data["decisions"].keys():
                data["decisions"][path]["message"] = messages[path]
        _rebuild_index(snapshot, project)
    return messages


def _rebuild_index(snapshot: Snapshot, project: Path) -> None:
    from hub_client.guard.skill_index import build_index

    index = build_index(snapshot.agent, project)
    with update_snapshot(snapshot) as data:
        replace_index(data, index)


def _truncate_list(refusals: list[str]) -> list[str]:
    if len(refusals) <= _MAX_NOTICES:
        return refusals
    remainder = format_count(len(refusals) - _MAX_NOTICES, "more skill")
    return [*refusals[:_MAX_NOTICES], f"Skillward refuses {remainder}; run `skillward audit`."]


def main() -> None:
    gc.set_threshold(500_000)  # as in the command line
    defer_pattern_compilation()
    if sys.platform == "win32":
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    try:
        response = handle_request(json.load(sys.stdin))
    except Exception as error:
        cause = error.message if isinstance(error, SkillwardError) else repr(error)
        response = {"error": escape_unprintable(cause)}
    gc.freeze()
    sys.stdout.write(json.dumps(response) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    main()
