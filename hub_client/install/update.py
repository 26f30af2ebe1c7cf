"""`update`, `rollback`, `enable` and `pin`: changing the version or state of installed skills."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hub_client.install.context import InstallContext, commit_changes
from hub_client.install.models import (
    ErrorsByName,
    InstallRequest,
    InstallResult,
    RequestBatch,
    capture_error,
)
from hub_client.install.pipeline import run_pipeline
from hub_client.install.requests import assign_targets, create_latest_request
from hub_client.project.config import derive_requirement
from hub_client.project.dependency_graph import DependencyGraph, satisfies_range
from hub_client.sources.locations import has_same_source
from hub_core.errors import SkillwardError


def build_update_batch(context: InstallContext, references: Sequence[str]) -> RequestBatch:
    requests, errors = [], ErrorsByName()
    for name in list(map(context.resolve_name, references)) or sorted(context.lock):
        requirement, entry = context.config.skills.get(name), context.lock.get(name)
        with capture_error(errors, name):
            if entry is None:
                raise SkillwardError(
                    f"`{name}` is held, and was never enabled",
                    hint=f"run `skillward enable{context.scope.global_flag} {name}`, or reinstall",
                )
            if error := context.refresher.get_error(entry.registry_key):
                raise error
            if requirement and requirement.pinned and name not in context.state.recalled:
                context.reporter.note(f"`{name}` is pinned at {entry.release}")
                requests.append(InstallRequest(name, requirement, entry))
            elif requirement:
                request = create_latest_request(context, name, requirement)
                requests.append(assign_targets(context, request))
            elif entry.is_published:
                requests.append(InstallRequest(name, None))
    return RequestBatch(requests, errors)


def roll_back_skills(context: InstallContext, references: Sequence[str]) -> Iterator[InstallResult]:
    updated = []
    for result in run_pipeline(context, lambda current: _build_rollback_batch(current, references)):
        yield result
        if result.action == "updated":
            updated.append(result.name)
    if updated:
        command = f"`skillward pin{context.scope.global_flag} {' '.join(updated)}`"
        context.reporter.note(f"The next `update` would undo the rollback; {command} prevents that")


def _build_rollback_batch(context: InstallContext, references: Sequence[str]) -> RequestBatch:
    last_updated = [name for name in context.state.last_update if name in context.lock]
    if not (names := list(map(context.resolve_name, references)) or last_updated):
        raise SkillwardError(
            "no update is recorded in this scope, so there is nothing to roll back"
        )
    requests = []
    for name in names:
        previous, current = context.state.previous.get(name), context.lock.get(name)
        if not previous or not current or not has_same_source(previous.entry, current):
            raise SkillwardError(
                f"`{name}` has not been updated on this machine",
                hint=f"run `skillward install{context.scope.global_flag} OWNER/NAME@1.0.0`",
            )
        entry, requirement = previous.entry, context.config.skills.get(name)
        if requirement and not entry.is_published:
            requirement = replace(requirement, source=derive_requirement(entry).source)
        elif requirement and not (
            satisfies_range(requirement.range, entry.version) and entry.tag == current.tag
        ):
            old_requirement = previous.requirement or derive_requirement(entry)
            requirement = replace(requirement, source=old_requirement.source)
        requests.append(InstallRequest(name, requirement, entry, is_exact=True))
    return RequestBatch(requests, {})


def build_enable_batch(context: InstallContext, references: Sequence[str]) -> RequestBatch:
    """A held version takes precedence over the locked one: it is what the user was shown."""
    lock = context.lock
    held = {
        name: version
        for name, version in context.state.held.items()
        if version.entry.enabled
        and version.locked_digest == (lock[name].digest if name in lock else None)
    }
    entries = lock | {name: version.entry for name, version in held.items()}
    names = list(map(context.resolve_name, references))
    if missing := [name for name in names if name not in entries]:
        raise SkillwardError(
            f"`{missing[0]}` is no longer in the lockfile", hint="install it again"
        )
    graph = DependencyGraph(entries)
    dependencies = {other for name in names for other in graph.compute_closure([name])[1:]}
    requests = []
    for name in graph.compute_closure(names):
        requirement = (
            held[name].requirement if name in held else None
        ) or context.config.skills.get(name)
        if requirement is None and name not in lock and name not in dependencies:
            requirement = derive_requirement(entries[name])
        is_exact = name in names or name in held
        request = InstallRequest(name, requirement, entries[name], is_exact, enable=True)
        requests.append(assign_targets(context, request))
    return RequestBatch(requests, {})


def set_pinned_state(
    context: InstallContext, references: Sequence[str], *, pinned: bool
) -> list[InstallResult]:
    skills, results = dict(context.config.skills), []
    for name in map(context.resolve_name, references):
        if (entry := context.lock.get(name)) is None:
            raise SkillwardError(f"`{name}` is held, so it has no version to pin")
        if pinned or name in skills:
            skills[name] = replace(skills.get(name) or derive_requirement(entry), pinned=pinned)
        results.append(InstallResult(name, "pinned" if pinned else "unpinned", entry, entry))
    commit_changes(context, context.state, config=context.config._replace(skills=skills))
    return results
