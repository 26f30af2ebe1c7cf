"""Scan worker processes. A crash or a timeout in one fails only the current skill."""

import atexit
import gc
import itertools
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hub_core.processes import (
    CORE_COUNT,
    WORKER_ERRORS,
    ProcessTimeoutError,
    WorkerProcess,
    limit_cpu_time,
    receive_requests,
    send_response,
)
from hub_core.scan.cache import ScanCache
from hub_core.scan.collector import ScanCollector
from hub_core.scan.jobs import JOBS_PER_WORKER, ScanJob, ScanResult, is_main_thread
from hub_core.scan.report import Finding

TIMEOUT_SECONDS = 600.0  # of CPU time, for one skill
MEMORY_LIMIT_BYTES = 2 * 1024**3
_MAX_WORKERS = min(CORE_COUNT, 16)
_BYTES_PER_WORKER = 384 * 1024  # less does not amortize a worker's start-up
_BATCH_JOBS = 16  # sending jobs singly would leave a core idle between them
_BATCH_BYTES = 256 * 1024
# Jobs are reordered within a window, whose results stay in memory until all are finished.
_WINDOW_JOBS = 1024
_WINDOW_BYTES = 32 * 1024 * 1024
# RE2's caches and heap fragmentation grow with use. A worker is replaced before a batch that could
# take it past `_MAX_RESIDENT_BYTES`, at the cost of about two seconds of CPU time.
_MAX_RESIDENT_BYTES = 210 * 1024**2
_MEMORY_PER_INPUT_BYTE = 80
_MAX_RESERVED_BYTES = 80 * 1024**2
_FRESH_WORKER_BYTES = 2 * 1024**2  # of input, below which its memory is not measured
MAX_SCANS_PER_USER = _MAX_WORKERS + 1

_PendingBatches = dict[Future[list[ScanResult]], list[int]]  # with the index of each job

_idle_workers: deque["_ScanWorker"] = deque()
# More workers than cores, so that a short scan shares a core with a long one and does not queue.
# One slot remains when a rescan and one user are both at their limits.
_worker_slots = threading.Semaphore(_MAX_WORKERS + MAX_SCANS_PER_USER + 1)


def run_in_workers(
    jobs: list[ScanJob], on_progress: Callable[[], object] = lambda: None
) -> Iterator[ScanResult]:
    """Yield each job's result, in order. `on_progress` is called as each finishes."""
    if len(jobs) == 1:
        result = _run_sharded(jobs[0])
        on_progress()
        yield result
        return
    windows = _split_into_windows(jobs)
    first_sizes = next(windows)
    by_bytes = sum(first_sizes.values()) // _BYTES_PER_WORKER
    pool = ThreadPoolExecutor(min(_MAX_WORKERS, max(-(-len(jobs) // JOBS_PER_WORKER), by_bytes)))
    try:
        previous: _PendingBatches = {}
        for sizes in itertools.chain([first_sizes], windows):
            pending: _PendingBatches = {}
            for batch in _split_into_batches(sizes):
                batch_bytes = sum(sizes[index] for index in batch)
                pending[pool.submit(_run_batch, [jobs[i] for i in batch], batch_bytes)] = batch
            yield from _collect_results(previous, on_progress)
            previous = pending
        yield from _collect_results(previous, on_progress)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _split_into_windows(jobs: list[ScanJob]) -> Iterator[dict[int, int]]:
    """Yield the sizes of consecutive jobs, by their index."""
    sizes: dict[int, int] = {}
    window_bytes = 0
    for index, job in enumerate(jobs):
        sizes[index] = job.estimate_bytes()
        window_bytes += sizes[index]
        if len(sizes) == _WINDOW_JOBS or window_bytes >= _WINDOW_BYTES or index == len(jobs) - 1:
            yield sizes
            sizes, window_bytes = {}, 0


def _split_into_batches(sizes: dict[int, int]) -> Iterator[list[int]]:
    """The largest jobs start first and the batches shrink, so that the workers finish together."""
    batch: list[int] = []
    batch_bytes = 0
    for job_count, index in enumerate(sorted(sizes, key=sizes.__getitem__, reverse=True), 1):
        batch.append(index)
        batch_bytes += sizes[index]
        max_jobs = min(_BATCH_JOBS, (len(sizes) - job_count) / _MAX_WORKERS / 4)
        if batch_bytes >= _BATCH_BYTES or len(batch) >= max_jobs:
            yield batch
            batch, batch_bytes = [], 0


def _collect_results(
    pending: _PendingBatches, on_progress: Callable[[], object]
) -> list[ScanResult]:
    results: dict[int, ScanResult] = {}
    for future in as_completed(pending):
        for index, result in zip(pending[future], future.result(), strict=True):
            results[index] = result
            on_progress()
    return [results[index] for index in sorted(results)]


def _run_sharded(job: ScanJob) -> ScanResult:
    """Analyze the text of a large skill's files on all cores, and share it through the cache."""
    job_bytes = job.estimate_bytes()
    count = min(_MAX_WORKERS, job_bytes // _BYTES_PER_WORKER)
    if count < 2 or not is_main_thread():  # a server's cores are shared between its users
        return _run_batch([job], job_bytes)[0]
    with ExitStack() as stack:
        if not job.cache.directory:
            directory = stack.enter_context(TemporaryDirectory(prefix="skillward-"))
            job = job._replace(cache=ScanCache(Path(directory)))
        pool = ThreadPoolExecutor(count)
        shards = [job._replace(shard=slice(index, None, count)) for index in range(count)]
        for shard in shards:  # a failed stage is not cached, so the final job reports it
            pool.submit(_run_batch, [shard], job_bytes)
        pool.shutdown()
        return _run_batch([job], job_bytes)[0]


def serve_jobs() -> None:
    """The worker's main loop: run jobs until the pipe closes."""
    if sys.platform == "linux":  # the other systems do not enforce such a limit
        import resource

        with suppress(ValueError):  # a lower limit is already set
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    gc.disable()  # one collection after each skill costs far less than many during it
    ScanCollector.finding_listener = send_response  # the parent keeps them if this process dies
    for job in itertools.chain.from_iterable(receive_requests()):
        send_response(job.run())
        gc.collect(0)


class _ScanWorker(WorkerProcess):
    def __init__(self) -> None:
        super().__init__(serve_jobs)
        self.partial_findings: list[Finding] = []  # of the job in progress
        self.scanned_bytes = 0

    def is_usable(self, batch_bytes: int) -> bool:
        if self.process.poll() is not None:
            return False
        if self.scanned_bytes < _FRESH_WORKER_BYTES:
            return True
        import psutil

        reserved_bytes = min(batch_bytes * _MEMORY_PER_INPUT_BYTE, _MAX_RESERVED_BYTES)
        with suppress(psutil.Error):
            resident_bytes = psutil.Process(self.process.pid).memory_info().rss
            return resident_bytes + reserved_bytes <= _MAX_RESIDENT_BYTES
        return False

    def run_jobs(self, jobs: list[ScanJob]) -> Iterator[ScanResult]:
        for index in range(len(jobs)):
            self.partial_findings = []
            with limit_cpu_time(self.process, TIMEOUT_SECONDS):
                if index == 0:
                    self.send_request(jobs)
                while isinstance(response := self.receive_response(), Finding):
                    self.partial_findings.append(response)
            yield response


def _run_batch(jobs: list[ScanJob], batch_bytes: int) -> list[ScanResult]:
    results: list[ScanResult] = []
    with _worker_slots:
        while len(results) < len(jobs):
            worker = _acquire_worker(batch_bytes)
            worker.scanned_bytes += batch_bytes
            try:
                for result in worker.run_jobs(jobs[len(results) :]):
                    results.append(result)  # one by one, to keep those before a crash
            except WORKER_ERRORS as error:
                worker.stop()
                timed_out = isinstance(error, ProcessTimeoutError)
                cause = "The scan ran out of time" if timed_out else "The scanner crashed"
                results.append(jobs[len(results)].create_failure(cause, worker.partial_findings))
            else:
                _idle_workers.append(worker)
    return results


def _acquire_worker(batch_bytes: int) -> _ScanWorker:
    with suppress(IndexError):
        while not (worker := _idle_workers.pop()).is_usable(batch_bytes):
            worker.stop()
        return worker
    return _ScanWorker()


@atexit.register
def _stop_idle_workers() -> None:
    while _idle_workers:
        _idle_workers.pop().stop()
