"""The commit stage: write the directories, the lockfile, skillward.toml and the install state."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from hub_client.install.context import InstallContext, commit_changes
from hub_client.install.file_operations import FileOperationPlanner, build_result
from hub_client.install.models import Action, ErrorsByName, InstallResult, capture_error
from hub_client.install.name_conflicts import is_new_to_agents
from hub_client.install.plan import ApprovedPlan, InstallPlan, create_frozen_error
from hub_client.install.plugins import list_plugin_warnings
from hub_client.install.transaction import DirectoryOperation
from hub_client.project.config import ProjectConfig
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.lockfile import LockEntry
from hub_client.project.state import CachedVersion, InstallRecord, InstallState
from hub_client.sources.locations import has_same_source
from hub_core.skill.models import Skill
from hub_core.skill.paths import SKILL_FILE

_PREREQUISITE_KEYWORDS = (b"requi", b"platforms", b"openclaw", b"clawdbot")


def commit_plan(
    context: InstallContext,
    approved: ApprovedPlan,
    planner: FileOperationPlanner,
    *,
    has_recalls: bool,
) -> list[InstallResult]:
    """Return the results of the committed skills, and of those that could not be removed."""
    plan, skills = approved.fetched
    operations = {
        name: approved.fetched.plan_operations(planner, name, approved.lock[name])
        for name in plan.pending
        if name in approved.lock
    }
    lock, removals, errors = _plan_removals(context, plan, approved.lock, planner)
    operations |= removals
    state, failures = context.copy_state(), context.build_failures(errors)
    state.waivers = approved.waivers
    if context.options.frozen:
        if has_recalls or plan.unresolved or plan.rejected or failures:
            commit_changes(context, replace(state, held=state.held | _collect_held_versions(plan)))
            context.reporter.note("With `--frozen`, nothing is installed unless every skill passes")
            return failures
        old_lock = context.lock
        if changed := {name for name in lock | old_lock if lock.get(name) != old_lock.get(name)}:
            raise create_frozen_error(changed)

    name_checker = plan.create_name_checker(context, lock)
    results, warnings = [], []
    for name, skill_operations in operations.items():
        entry = lock.get(name)
        action, old = _classify_change(context, name, entry, bool(skill_operations))
        result = build_result(name, action, entry or old, skill_operations)
        directories = (
            tuple(planner.list_targets(name, entry) if entry else ()) or result.directories
        )
        results.append(
            result._replace(old=old, report=approved.reports.get(name), directories=directories)
        )
        if entry and is_new_to_agents(entry, context.lock.get(name)):
            warnings += name_checker.check_name(name)
        if entry and entry.enabled and name in skills:
            warnings += _list_warnings(context, result, skills[name].skill, skill_operations)
    _record_results(context, state, results, skills)
    state.held |= _collect_held_versions(plan)
    config = None if context.options.frozen else _build_config(context, plan)
    for request in plan.requests.values():
        if request.check_unchanged:
            request.check_unchanged()
    all_operations = [operation for group in operations.values() for operation in group]
    commit_changes(context, state, all_operations, lock, config)
    for warning in dict.fromkeys(warnings):
        context.reporter.warn(warning)
    return results + failures


def _plan_removals(
    context: InstallContext,
    plan: InstallPlan,
    lock: dict[str, LockEntry],
    planner: FileOperationPlanner,
) -> tuple[dict[str, LockEntry], dict[str, list[DirectoryOperation]], ErrorsByName]:
    """Remove the skills that `lock` drops. One that is rejected or has edits stays locked."""
    removals = {}
    errors: ErrorsByName = {}
    installed = {*context.lock, *(context.state.installed if plan.sync else ())}
    for name in sorted(installed - {*lock, *plan.rejected}):
        with capture_error(errors, name):
            removals[name] = planner.plan_removal(name)
    roots = (name for name in (*plan.rejected, *errors) if name not in lock)
    kept = DependencyGraph(context.lock).compute_closure(roots)
    lock = lock | {name: context.lock[name] for name in kept if name not in lock}
    return lock, {name: removals[name] for name in removals if name not in lock}, errors


def _classify_change(
    context: InstallContext, name: str, entry: LockEntry | None, has_operations: bool
) -> tuple[Action, LockEntry | None]:
    """Return the action, and the entry that `entry` replaces."""
    record, old = context.state.installed.get(name), context.lock.get(name)
    if record and old in (None, entry):
        old = record.entry  # a `git pull` changed the lockfile
    if entry is None:
        return "removed", old
    if old and (old.digest, old.version) != (entry.digest, entry.version):
        return "updated", old
    if old and old.enabled != entry.enabled:
        return "enabled" if entry.enabled else "disabled", old
    return "installed" if has_operations or old is None else "unchanged", old


def _record_results(
    context: InstallContext,
    state: InstallState,
    results: Sequence[InstallResult],
    fetched: Mapping[str, object],
) -> None:
    for result in results:
        name, action, entry, old = result[:4]
        assert entry is not None
        if action == "removed":
            state.remove_skill(name, entry.digest)
            continue
        if entry.enabled:
            state.installed[name] = InstallRecord(entry, tuple(map(str, result.directories)))
        else:
            state.installed.pop(name, None)
        if name in fetched:
            state.recalled.pop(name, None)
        if action != "unchanged" or state.is_held(name, entry):
            state.held.pop(name, None)
        if action == "updated" and old and has_same_source(old, entry):
            state.previous[name] = CachedVersion(old, context.config.skills.get(name))
    if updated := [result.name for result in results if result.action == "updated"]:
        state.last_update = updated


def _collect_held_versions(plan: InstallPlan) -> dict[str, CachedVersion]:
    versions = {}
    for name, action, entry, old, *_ in plan.rejected.values():
        request = plan.requests.get(name)
        if action == "held" and entry and not (request and request.adopted_directories):
            target = plan.target_entries[name]
            versions[name] = CachedVersion(
                replace(entry, agents=target.agents, dirs=target.dirs),
                request.requirement if request else None,
                old.digest if old else None,
            )
    return versions


def _build_config(context: InstallContext, plan: InstallPlan) -> ProjectConfig:
    """The registry and agents of the first skills become the defaults of skillward.toml."""
    old, skills = context.config, plan.merge_requirements(context)
    # A requirement without targets stays that way, unless this command named other targets.
    for name, old_requirement in old.skills.items():
        locked, new = context.lock.get(name), skills[name]
        is_unchanged = locked is None or (locked.agents, locked.dirs) == (new.agents, new.dirs)
        if is_unchanged and not (old_requirement.agents or old_requirement.dirs):
            skills[name] = replace(new, agents=(), dirs=())
    config = old._replace(skills=skills)
    if skills and not (old.skills or old.agents or old.dirs):
        first = next(iter(skills.values()))
        config = config._replace(agents=first.agents, dirs=first.dirs)
    registries = Counter(skill.registry for skill in skills.values() if skill.takes_registry)
    had_registry = old.registry or any(skill.takes_registry for skill in old.skills.values())
    if registries and not had_registry:
        config = config._replace(registry=registries.most_common(1)[0][0])
    return config


def _list_warnings(
    context: InstallContext,
    result: InstallResult,
    skill: Skill,
    operations: Sequence[DirectoryOperation],
) -> Iterator[str]:
    scope, agents = context.scope, result.entry.agents if result.entry else ()
    for operation in operations:
        if operation.skill is None:
            root = scope.to_display_path(operation.directory.parent)
            yield f"`{operation.directory.name}` is no longer in {root}"
    for agent in agents:
        if scope.get_agent_root(agent) is None:
            yield f"`{agent}` loads no skills from this project here"
    if result.entry and result.entry.plugin and operations:
        yield from list_plugin_warnings(scope, result.name, result.entry, skill)
    for prefix in skill.skill_prefixes if result.action != "unchanged" else ():
        yield from _list_prerequisite_warnings(result, skill.extract_skill(prefix))


def _list_prerequisite_warnings(result: InstallResult, skill: Skill) -> Iterator[str]:
    agents = result.entry.agents if result.entry else ()
    # Most skills declare no prerequisite. The keyword test spares a restore the YAML import.
    header = skill.files[SKILL_FILE].data.lstrip()[3:].partition(b"\n---")[0]
    if any(word in header for word in _PREREQUISITE_KEYWORDS):
        from hub_client.agents.prerequisites import find_missing_prerequisites

        for agent_name in agents or (None,):
            for prerequisite in find_missing_prerequisites(skill.document.frontmatter, agent_name):
                yield f"`{result.name}` needs {prerequisite}, which this machine lacks"
