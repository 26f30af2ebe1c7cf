"""Refreshing every recall list for an audit, and disabling the recalled skills."""

from collections.abc import Sequence

from hub_client.audit.lock_index import ScopedLockEntry
from hub_client.audit.models import ListState, RecallListStatus, SkillAuditResult
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.install.context import open_context
from hub_client.install.models import InstallOptions, Reporter
from hub_client.install.recalls import remove_recalled_copies
from hub_client.project.lockfile import LockEntry
from hub_client.resolution.recall_checker import RecallChecker, create_recall_error
from hub_client.resolution.recall_refresh import RecallRefresher


def refresh_recalls(
    entries: Sequence[LockEntry],
    skipped: SkippedChecks,
    *,
    offline: bool,
    has_unmanaged_skills: bool,
) -> list[RecallListStatus]:
    refresher = RecallRefresher(offline=offline)
    refresher.refresh_used_registries()  # first, so that statuses have registry names
    refresher.refresh_entries(entries)
    if has_unmanaged_skills:
        refresher.refresh_private_lists(refresher.registries.list_used_registries())
    lists = []
    for status in refresher.statuses.values():
        state: ListState = "refreshed" if status.is_refreshed else "offline"
        if (error := status.error) and not offline:
            error.hint = f"{error.hint or 'try again'}; `--offline` uses the known recalls"
            skipped.add(f"the recalls of `{status.label}` were not refreshed", error)
            state = "unreachable"
        lists.append(RecallListStatus(status.label, state, status.age))
    return lists


def disable_recalled_skills(
    pairs: Sequence[tuple[SkillAuditResult, ScopedLockEntry]],
    skipped: SkippedChecks,
    reporter: Reporter,
) -> None:
    """Remove the recalled copies from each scope, as the installer does."""
    recalls = RecallChecker()
    for skill, locked in pairs:
        # A managed directory can also contain another skill's recalled files.
        if recall := recalls.find_recall(locked.entry):
            skill.advice = create_recall_error(
                locked.name, locked.entry, recall, locked.scope.global_flag
            ).hint
    for scope in dict.fromkeys(locked.scope for _, locked in pairs):
        with (
            skipped.capture_errors(f"the recalled skills of `{scope.lock_path}` were not disabled"),
            open_context(scope, InstallOptions(offline=True), reporter) as context,
        ):
            _, results = remove_recalled_copies(context)
            removed = {
                str(directory): result for result in results for directory in result.directories
            }
            for skill, _ in pairs:
                if result := next(filter(None, map(removed.get, skill.paths)), None):
                    skill.kept_in = [*map(str, result.backups)]
