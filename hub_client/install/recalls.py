"""Applying recalls to a scope. No lockfile, cached archive or flag overrides a recall."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from hub_client.install.context import InstallContext, commit_changes
from hub_client.install.file_operations import FileOperationPlanner, build_result
from hub_client.install.models import InstallResult
from hub_client.project.drift import read_copy
from hub_client.project.lockfile import LockEntry
from hub_client.project.state import InstallRecord
from hub_client.resolution.recall_checker import RecallChecker, create_recall_error
from hub_client.resolution.recall_refresh import get_recall_root
from hub_core.errors import TrustError
from hub_core.scan.report import EVERYTHING, UNKNOWN

_WILDCARD_SECRETS = {
    EVERYTHING: "every secret in the environment",
    UNKNOWN: "any secret in the environment",
}


def refresh_recalls(context: InstallContext, entries: Collection[LockEntry]) -> None:
    """Refresh the lists that can recall `entries`, and report those that stay out of date."""
    reported = set(context.refresher.statuses)
    context.refresher.refresh_entries(entries)
    locations = {get_recall_root(entry): entry.location for entry in entries}
    for root, status in context.refresher.statuses.items():
        if root in reported or status.is_refreshed:
            continue
        if (error := status.error) and root in locations:  # reported with each affected skill
            if locations[root] and not isinstance(error, TrustError):
                error.hint = f"{error.hint or 'try again'}; `--offline` works from the cache"
            continue
        if error:
            context.reporter.warn(
                f"the recalls of `{status.label}` were not refreshed: {error.message}"
            )
        context.reporter.note(
            f"Using the known recalls of {status.label}, last checked: {status.age}"
        )


def warn_about_refresh_errors(context: InstallContext, results: Sequence[InstallResult]) -> None:
    """Report the failed refreshes that are not the error of any result."""
    reported = {result.error for result in results}
    locations = {get_recall_root(entry): entry.location for entry in context.lock.values()}
    for root, status in context.refresher.statuses.items():
        if root in locations and status.error and status.error not in reported:
            context.reporter.warn(
                f"the recalls of {locations[root]} were last checked {status.age}: "
                f"{status.error.message}"
            )


def remove_recalled_copies(context: InstallContext) -> tuple[InstallContext, list[InstallResult]]:
    """Remove recalled copies from the agents' directories, in a transaction of its own."""
    state, checker = context.copy_state(), RecallChecker(context.refresher)
    planner = FileOperationPlanner(context, discard_edits=True)
    operations, results = [], []
    state.recalled = {
        name: entry.digest for name, entry in context.lock.items() if checker.find_recall(entry)
    }
    for name in sorted(state.recalled.keys() | state.installed.keys()):
        record = state.installed.get(name)
        # After a `git pull`, the installed copy and the lockfile can be different versions.
        is_copy_recalled = record and checker.find_recall(record.entry)
        entry = record.entry if record and is_copy_recalled else context.lock.get(name)
        if not (is_copy_recalled or name in state.recalled) or entry is None:
            continue
        if (recall := checker.find_recall(entry)) is None:
            continue
        removals = []
        if not record or is_copy_recalled or not _has_other_version(context, name, record, entry):
            removals = planner.plan_removal(name)
            state.installed.pop(name, None)
        operations += removals
        error = create_recall_error(name, entry, recall, context.scope.global_flag)
        secrets = ", ".join(list_secret_names(entry))
        error.details["rotate"] = (
            f"{secrets}, which it could read" if secrets else "the scan saw no secret read"
        )
        results.append(build_result(name, "recalled", entry, removals)._replace(error=error))
    return commit_changes(context, state, operations), results


def mark_resolved_recalls(
    context: InstallContext, recalls: Sequence[InstallResult], results: Sequence[InstallResult]
) -> Iterator[InstallResult]:
    """A recall is no longer a failure once the command has replaced the locked release."""
    changed = {result.name for result in results if result.action in ("updated", "removed")}
    resolved = changed.intersection(context.state.recalled)
    return (recall._replace(is_resolved=recall.name in resolved) for recall in recalls)


def list_secret_names(entry: LockEntry) -> list[str]:
    variables = (_WILDCARD_SECRETS.get(name, name) for name in entry.capabilities.get("env", ()))
    return [*variables, *entry.capabilities.get("file", ())]


def _has_other_version(
    context: InstallContext, name: str, record: InstallRecord, recalled: LockEntry
) -> bool:
    """Check the files: if skills are committed, a pull replaces them along with the lockfile."""
    return record.entry.digest != recalled.digest and all(
        read_copy(directory, context.scope.get_copy_manifest(name, record.entry, directory))
        for directory in map(Path, record.directories)
    )
