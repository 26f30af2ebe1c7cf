"""The immutable values that pass between the stages of the pipeline."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from msgspec import structs

from hub_client.install.context import InstallContext
from hub_client.install.file_operations import FileOperationPlanner
from hub_client.install.models import (
    ErrorsByName,
    FetchedSkill,
    InstallRequest,
    InstallResult,
    capture_error,
)
from hub_client.install.name_conflicts import NameConflictChecker, is_new_to_agents
from hub_client.install.plugins import DirectoryConflictChecker
from hub_client.install.transaction import DirectoryOperation
from hub_client.project.config import Requirement, derive_requirement
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.lockfile import LockEntry
from hub_client.project.state import Waiver
from hub_core.errors import SkillwardError
from hub_core.scan.report import Report


@dataclass(frozen=True)
class InstallPlan:
    """The resolved versions. Later stages move skills from `pending` to `rejected`."""

    requests: dict[str, InstallRequest]
    sync: bool
    pending: dict[str, LockEntry]
    unresolved: list[InstallResult]  # requests that failed before or during resolution
    rejected: dict[str, InstallResult]
    target_entries: dict[str, LockEntry]  # the lockfile that results if nothing is rejected

    def reject(self, results: Iterable[InstallResult]) -> Self:
        pending, rejected = dict(self.pending), dict(self.rejected)
        for result in results:
            rejected.setdefault(result.name, result._replace(entry=pending.pop(result.name, None)))
        return replace(self, pending=pending, rejected=rejected)

    def merge_requirements(self, context: InstallContext) -> dict[str, Requirement]:
        return context.config.skills | {
            name: request.requirement
            for name, request in self.requests.items()
            if request.requirement and name in self.pending
        }

    def build_lock(self, context: InstallContext) -> dict[str, LockEntry]:
        """Return the lockfile that results from committing `pending`."""
        lock, requirements = context.lock, self.merge_requirements(context)
        if not self.sync:
            unlisted = lock.keys() - DependencyGraph(lock).compute_closure(context.config.skills)
            derived = {name: derive_requirement(lock[name]) for name in unlisted}
            requirements = derived | requirements
        pending = self.pending | {
            name: structs.replace(entry, agents=lock[name].agents, dirs=lock[name].dirs)
            for name, entry in self.pending.items()
            if name in lock
        }
        entries = DependencyGraph(lock | pending).propagate_targets(requirements)
        return {name: entry if name in pending else lock[name] for name, entry in entries.items()}

    def create_name_checker(
        self, context: InstallContext, lock: Mapping[str, LockEntry]
    ) -> NameConflictChecker:
        requests = self.requests.values()
        adopted = {path for request in requests for path in request.adopted_directories}
        return NameConflictChecker(context.scope, lock, adopted)


class FetchedPlan(NamedTuple):
    plan: InstallPlan
    skills: dict[str, FetchedSkill]  # verified; excludes disabled skills that do not change

    def plan_operations(
        self, planner: FileOperationPlanner, name: str, entry: LockEntry
    ) -> list[DirectoryOperation]:
        request = self.plan.requests.get(name) or InstallRequest(name, None)
        skill = self.skills[name].skill if name in self.skills else None
        exact = self.plan.sync or request.enable
        return planner.plan_install(name, entry, skill, request.adopted_directories, exact=exact)


class ApprovedPlan(NamedTuple):
    fetched: FetchedPlan
    lock: dict[str, LockEntry]  # the new lockfile, with the approvals
    reports: dict[str, Report]
    waivers: dict[str, dict[str, Waiver]]  # of the whole scope, by digest and finding id


def prune_conflicts(
    context: InstallContext, fetched: FetchedPlan, planner: FileOperationPlanner
) -> tuple[InstallPlan, dict[str, LockEntry]]:
    """Reject skills until the rest can be installed together. Return the plan and its lockfile."""
    plan = fetched.plan
    graph = DependencyGraph(plan.target_entries)
    while True:
        pending_count, lock = len(plan.pending), plan.build_lock(context)
        name_checker = plan.create_name_checker(context, lock)
        directory_checker = DirectoryConflictChecker(context.scope, lock, context.lock)
        errors: ErrorsByName = {}
        for name in filter(lock.__contains__, plan.pending):
            with capture_error(errors, name):
                directory_checker.check_entry(name)
                fetched.plan_operations(planner, name, lock[name])
                if is_new_to_agents(lock[name], context.lock.get(name)):
                    name_checker.check_name(name)
        plan = plan.reject(context.build_failures(errors))
        for name in plan.pending:
            if result := _inherit_rejection(context, plan, name, graph.list_dependencies(name)):
                plan = plan.reject([result])
        # A rejected skill keeps its old version, which may not match the others' new versions.
        for name, skill, provider in DependencyGraph(lock).find_unmet_dependencies():
            if name in plan.pending:
                message = f"`{name}` needs another version of `{skill}`, which cannot be updated"
                plan = plan.reject(context.build_failures({name: SkillwardError(message)}))
            elif provider in plan.pending:
                pending = {key: entry for key, entry in plan.pending.items() if key != provider}
                plan = replace(plan, pending=pending)
        if len(plan.pending) == pending_count:
            return plan, lock


def _inherit_rejection(
    context: InstallContext, plan: InstallPlan, name: str, dependencies: list[str]
) -> InstallResult | None:
    """A skill is installed only with its dependencies, but one that is already installed stays."""
    rejections = [plan.rejected[other] for other in dependencies if other in plan.rejected]
    entry, record = plan.pending[name], context.state.installed.get(name)
    if not rejections or not entry.enabled or (record and record.entry.digest == entry.digest):
        return None
    old = context.lock.get(name)
    if failed := [result.name for result in rejections if result.action == "failed"]:
        error = SkillwardError(f"`{name}` depends on `{failed[0]}`, which could not be installed")
        return InstallResult(name, "failed", old=old, error=error)
    is_held = any(result.action == "held" for result in rejections)
    return InstallResult(name, "held" if is_held else "skipped", old=old)


def create_frozen_error(names: Iterable[str]) -> SkillwardError:
    return SkillwardError(
        "skillward.lock requires an update, but `--frozen` is set",
        details={"skills": ", ".join(sorted(names))},
        hint="run `skillward install` without `--frozen`, and commit the lockfile",
    )
