"""Periodic jobs. Pending work is stored in the database, so any server can continue it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from hub_server.accounts.rate_limits import RateLimiter
from hub_server.catalog.blob_cleanup import delete_next_archive
from hub_server.catalog.rescans import rescan_batch, retry_next_scan
from hub_server.catalog.staged_uploads import delete_expired_files
from hub_server.catalog.statistics import DownloadCounter, prune_download_markers
from hub_server.context import RegistryContext
from hub_server.index.renewal import log_expiry_warnings, prune_superseded_files, renew_batch
from hub_server.jobs.webhooks import deliver_batch
from hub_server.storage.errors import STORAGE_FAILURES, describe_cause
from hub_server.storage.tables.operations import JobRow
from hub_server.teams.inventory import prune_team_records

_log = logging.getLogger(__name__)


class PeriodicJob(NamedTuple):
    name: str
    interval_seconds: float
    run: Callable[[RegistryContext], bool | None]  # returns True if more work is pending
    exclusive: bool = True  # runs on one server at a time


@contextmanager
def run_scheduler(
    context: RegistryContext, downloads: DownloadCounter, rate_limiter: RateLimiter
) -> Iterator[None]:
    jobs = [
        PeriodicJob("renew", 30, renew_batch, exclusive=False),
        PeriodicJob("expiry", 3600, log_expiry_warnings, exclusive=False),
        PeriodicJob("webhooks", 1, deliver_batch, exclusive=False),
        PeriodicJob("downloads", 1, lambda _: downloads.flush(), exclusive=False),
        PeriodicJob("rates", 0.2, lambda _: rate_limiter.save_request_counts(), exclusive=False),
        PeriodicJob("erase", 5, delete_next_archive, exclusive=False),
        PeriodicJob("retry-scans", 5, retry_next_scan, exclusive=False),
        PeriodicJob("rescan", 120, rescan_batch),
        PeriodicJob("prune", 600, prune_superseded_files),
        PeriodicJob("staged-files", 600, delete_expired_files),
        PeriodicJob("forget-visitors", 3600, prune_download_markers),
        PeriodicJob("prune-teams", 3600, prune_team_records),
    ]
    stop = threading.Event()
    threads = [
        threading.Thread(
            target=_run_job_loop, args=(context, job, stop), name=job.name, daemon=True
        )
        for job in jobs
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(timeout=2)  # interrupted work is rolled back and retried
        with suppress(*STORAGE_FAILURES):  # losing one second of counts must not fail the shutdown
            downloads.flush()


def _run_job_loop(context: RegistryContext, job: PeriodicJob, stop: threading.Event) -> None:
    while True:
        try:
            if not job.exclusive or _claim_job(context, job):
                while job.run(context) and not stop.is_set():
                    if job.exclusive:
                        _claim_job(context, job, is_renewal=True)
        except STORAGE_FAILURES as error:
            _log.error("the job `%s` will run again: %s", job.name, describe_cause(error))
        except Exception:
            _log.exception("the job `%s` failed, and will run again", job.name)
        if stop.wait(job.interval_seconds):
            return


def _claim_job(context: RegistryContext, job: PeriodicJob, *, is_renewal: bool = False) -> bool:
    with context.write() as tx:
        row = tx.get(JobRow, job.name)
        # A due time more than one interval ahead means that the clock has stepped back.
        if row and not is_renewal and tx.now < row.due <= tx.now + job.interval_seconds:
            return False
        tx.merge(JobRow(name=job.name, due=int(tx.now + job.interval_seconds)))
        return True
