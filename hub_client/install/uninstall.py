"""`disable` and `remove`. Neither needs a registry or the gate."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hub_client.install.context import InstallContext, commit_changes
from hub_client.install.file_operations import FileOperationPlanner, build_result
from hub_client.install.models import InstallResult
from hub_client.project.config import Requirement, derive_requirement
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.lockfile import LockEntry
from hub_client.project.state import InstallRecord, InstallState
from hub_core.errors import SkillwardError


def disable_skills(context: InstallContext, references: Sequence[str]) -> list[InstallResult]:
    names, state = list(map(context.resolve_name, references)), context.copy_state()
    locked = [name for name in names if name in context.lock]
    lock = context.lock | {name: replace(context.lock[name], enabled=False) for name in locked}
    graph = DependencyGraph(lock)
    for name in names:
        if name in lock:
            state.held.pop(name, None)
        else:
            context.reporter.note(f"`{name}` is held, so it is not in any agent directory")
        if dependents := [other for other in graph.list_dependents(name) if lock[other].enabled]:
            context.reporter.warn(f"`{name}` is required by {_format_names(dependents)}")
    return _commit_removals(context, state, lock, context.config.skills, locked)


def remove_skills(
    context: InstallContext, references: Sequence[str], agents: Sequence[str], dirs: Sequence[Path]
) -> list[InstallResult]:
    """With `agents` or `dirs`, remove only from those. A skill with no target left is removed."""
    old_lock, state, requirements = context.lock, context.copy_state(), dict(context.config.skills)
    targets = {*agents, *(context.scope.to_config_path(path.expanduser()) for path in dirs)}
    names = [text if text in requirements else context.resolve_name(text) for text in references]
    graph = DependencyGraph(old_lock)
    # Entries that only the lockfile lists stay until the next `install`.
    unlisted = old_lock.keys() - {*graph.compute_closure(requirements), *names}
    for name in names:
        remaining = None
        if targets and name in old_lock:
            remaining = _subtract_targets(name, old_lock[name], requirements.get(name), targets)
        if remaining:
            requirements[name] = remaining
        else:
            requirements.pop(name, None)
    derived = {name: derive_requirement(old_lock[name]) for name in unlisted}
    entries, affected = (
        graph.propagate_targets(derived | requirements),
        graph.compute_closure(names),
    )
    lock = {name: entry if name in affected else old_lock[name] for name, entry in entries.items()}
    results = []
    for name in names:
        if name in lock:
            _check_targets_removed(context, name, lock, targets)
        elif name not in old_lock:
            version = state.held.get(name)
            results.append(InstallResult(name, "removed", version.entry if version else None))
            state.remove_skill(name)
    # Drop the held dependencies that no held skill needs any more.
    held = state.held
    held_graph = DependencyGraph({name: version.entry for name, version in held.items()})
    needed = held_graph.compute_closure(
        name for name in held if held[name].requirement or name in old_lock
    )
    state.held = {name: held[name] for name in needed}
    changed = [name for name in affected if lock.get(name) != old_lock[name]]
    return results + _commit_removals(context, state, lock, requirements, changed)


def _subtract_targets(
    name: str, entry: LockEntry, requirement: Requirement | None, targets: set[str]
) -> Requirement | None:
    if absent := sorted(targets - {*entry.agents, *entry.dirs}):
        raise SkillwardError(
            f"`{name}` is not installed for `{absent[0]}`",
            details={"installed for": ", ".join((*entry.agents, *entry.dirs))},
        )
    if requirement is None:
        return None
    current = requirement if requirement.agents or requirement.dirs else entry
    agents = tuple(agent for agent in current.agents if agent not in targets)
    dirs = tuple(directory for directory in current.dirs if directory not in targets)
    return replace(requirement, agents=agents, dirs=dirs) if agents or dirs else None


def _check_targets_removed(
    context: InstallContext, name: str, lock: dict[str, LockEntry], targets: set[str]
) -> None:
    entry, scope = lock[name], context.scope
    if not targets or targets.intersection((*entry.agents, *entry.dirs)):
        raise SkillwardError(
            f"`{name}` is required by {_format_names(DependencyGraph(lock).list_dependents(name))}",
            hint=f"remove them together, or run `skillward disable{scope.global_flag} {name}`",
        )
    for agent in sorted(targets.intersection(context.lock[name].agents)):
        if (root := scope.get_agent_root(agent)) and root in scope.list_roots(entry):
            directory = scope.to_display_path(root)
            context.reporter.warn(
                f"`{agent}` still loads `{name}` from the shared directory `{directory}`"
            )


def _commit_removals(
    context: InstallContext,
    state: InstallState,
    lock: dict[str, LockEntry],
    requirements: dict[str, Requirement],
    names: list[str],
) -> list[InstallResult]:
    planner = FileOperationPlanner(context, discard_edits=context.options.discard_edits)
    operations, results = [], []
    for name in dict.fromkeys(names):
        entry, old = lock.get(name), context.lock[name]
        operations += (removals := planner.plan_install(name, entry))
        if entry is None:
            state.remove_skill(name, old.digest)
        elif not entry.enabled:
            state.installed.pop(name, None)
        elif record := state.installed.get(name):
            directories = tuple(map(str, planner.list_targets(name, entry)))
            state.installed[name] = InstallRecord(record.entry, directories)
        is_disabled = entry and (entry.agents, entry.dirs) == (old.agents, old.dirs)
        result = build_result(
            name, "disabled" if is_disabled else "removed", entry or old, removals
        )
        results.append(result._replace(old=old))
    commit_changes(context, state, operations, lock, context.config._replace(skills=requirements))
    return results


def _format_names(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
