"""Completing the results of rejected skills, and quarantining the copies that the gate refuses."""

from pathlib import Path

from hub_client.install.context import InstallContext
from hub_client.install.file_operations import FileOperationPlanner
from hub_client.install.models import InstallResult
from hub_client.install.plan import ApprovedPlan
from hub_client.install.quarantine import quarantine_paths
from hub_client.paths import get_scan_cache_directory
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.drift import find_differences
from hub_client.project.installed import find_loaded_copies
from hub_core.scan.engine import scan_directories


def quarantine_refused_copies(
    context: InstallContext, approved: ApprovedPlan, planner: FileOperationPlanner
) -> list[InstallResult]:
    """Return the results of all rejected skills.

    Like a recall, a quarantine is a separate change: `--frozen` and later failures do not undo it.
    """
    plan, skills = approved.fetched
    graph = DependencyGraph(plan.target_entries)
    held = {name for name, result in plan.rejected.items() if result.action == "held"}
    results = []
    for result in (*plan.unresolved, *plan.rejected.values()):
        name, entry, old = result.name, result.entry, result.old
        loaded, refused = [], []
        if result.action == "held" and entry and old and entry.digest == old.digest:
            loaded = find_loaded_copies(context.scope, context.state, name, old)
        if loaded and _is_refused(context, result):
            refused = loaded
            context.store.save_skill(skills[name].skill)  # for a later `enable`
        elif old and old.enabled:
            refused = _find_blocked_copies(context, planner, name)
        dependencies = graph.compute_closure([name])[1:] if entry else ()
        results.append(
            result._replace(
                report=approved.reports.get(name),
                held_dependencies=tuple(other for other in dependencies if other in held),
                still_loaded=tuple(path for path in loaded if path not in refused),
                quarantined=tuple(refused),
                quarantine_id=quarantine_paths(name, [*map(str, refused)]).name
                if refused
                else None,
            )
        )
    return results


def _is_refused(context: InstallContext, result: InstallResult) -> bool:
    """A copy stays if the lockfile approves it, or if it passed here under an older ruleset."""
    record, pending = context.state.installed.get(result.name), result.pending
    has_passed = record and result.entry and record.entry.digest == result.entry.digest
    is_unapproved = (pending.capabilities or pending.findings) and not has_passed
    return bool(pending.blocks or pending.policy or is_unapproved)


def _find_blocked_copies(
    context: InstallContext, planner: FileOperationPlanner, name: str
) -> list[Path]:
    """Scan the copies on disk: the gate saw other files, or the skill failed before the gate."""
    directories = planner.list_existing_copies(name)
    if record := context.state.installed.get(name):
        directories = [
            directory
            for directory in directories
            if any(
                change.is_edit
                for change in find_differences(
                    directory, context.scope.get_copy_manifest(name, record.entry, directory)
                )
            )
        ]
    if not directories:
        return []
    waived = context.state.waivers.get(context.lock[name].digest, {})
    reports = scan_directories(directories, cache_dir=get_scan_cache_directory())
    return [
        directory
        for directory, report in zip(directories, reports, strict=True)
        if any(finding.level == "block" and finding.id not in waived for finding in report.findings)
    ]
