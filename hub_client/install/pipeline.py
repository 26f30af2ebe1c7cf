"""The pipeline behind `install`, `update`, `enable`, `rollback` and `adopt`.

    RequestBatch -> resolve -> InstallPlan -> fetch -> FetchedPlan -> approve -> ApprovedPlan

Each stage can reject single skills. The remaining skills are committed in one transaction.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from hub_client.install.admission import approve_plan
from hub_client.install.commit import commit_plan
from hub_client.install.containment import quarantine_refused_copies
from hub_client.install.context import InstallContext
from hub_client.install.fetch import fetch_plan
from hub_client.install.file_operations import FileOperationPlanner
from hub_client.install.models import InstallResult, RequestBatch
from hub_client.install.recalls import (
    mark_resolved_recalls,
    refresh_recalls,
    remove_recalled_copies,
    warn_about_refresh_errors,
)
from hub_client.install.resolve import resolve_batch
from hub_client.install.signatures import verify_signatures
from hub_client.paths import get_scan_cache_directory
from hub_core.scan.engine import prepare_scans


def run_pipeline(
    context: InstallContext, build_batch: Callable[[InstallContext], RequestBatch]
) -> Iterator[InstallResult]:
    """Apply the recalls, then install the batch that `build_batch` returns.

    The results of the completed stages are yielded even if a later stage raises.
    """
    installed_entries = (record.entry for record in context.state.installed.values())
    refresh_recalls(context, [*context.lock.values(), *installed_entries])
    context, recalls = remove_recalled_copies(context)
    results: list[InstallResult] = []
    try:
        batch = build_batch(context)
        results = context.build_failures(batch.errors)
        if not (batch.requests or batch.sync or batch.errors.keys() & context.lock):
            return
        state = context.copy_state()
        state.dirs = sorted({*state.dirs, *batch.confirmed_dirs})
        context = replace(context, state=state)
        planner = FileOperationPlanner(context, discard_edits=context.options.discard_edits)

        prepare_scans(len(batch.requests), get_scan_cache_directory())
        plan = resolve_batch(context, batch)
        fetched = verify_signatures(context, fetch_plan(context, plan, planner))
        approved = approve_plan(context, fetched, planner)
        results = quarantine_refused_copies(context, approved, planner)
        results = commit_plan(context, approved, planner, has_recalls=bool(recalls)) + results
        warn_about_refresh_errors(context, results)
    finally:
        yield from mark_resolved_recalls(context, recalls, results)
        # A recalled skill that the pipeline also rejected is reported once.
        reported = {(recall.name, str(recall.error)) for recall in recalls}
        yield from (
            result for result in results if (result.name, str(result.error)) not in reported
        )
