"""A subprocess for rendering untrusted files.

Crafted input can make a lexer or HTML parser run for minutes, and a thread cannot be killed.
"""

import logging
import signal
import threading
import traceback
from collections.abc import Callable
from typing import TypeVar, cast

from hub_core.processes import (
    WORKER_ERRORS,
    WorkerProcess,
    limit_cpu_time,
    receive_requests,
    send_response,
)

T = TypeVar("T")

_IMPORT_TIMEOUT_SECONDS = 60.0

_log = logging.getLogger(__name__)


class WorkerBusyError(Exception):
    """The worker did not become available in time. A retry may succeed."""


class RenderWorker:
    def __init__(self, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self._lock = threading.Lock()
        self._process: WorkerProcess | None = None

    def run(self, job: Callable[..., T], *arguments: object) -> T | None:
        """Return the job's result, or None if it timed out or failed."""
        if not self._lock.acquire(timeout=self._timeout_seconds):
            raise WorkerBusyError
        try:
            worker = self._process = self._process or WorkerProcess(serve_jobs)
            with limit_cpu_time(worker.process, _IMPORT_TIMEOUT_SECONDS):
                worker.send_request((job, arguments))
                worker.receive_response()
            with limit_cpu_time(worker.process, self._timeout_seconds):
                result, failure = worker.receive_response()
        except WORKER_ERRORS:
            self.close()
            return None
        finally:
            self._lock.release()
        if failure:
            _log.error("%s failed\n%s", job.__name__, failure)
        return cast(T | None, result)

    def close(self) -> None:
        worker, self._process = self._process, None
        if worker:
            worker.stop()


def serve_jobs() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server handles Ctrl-C and stops this process
    for job, arguments in receive_requests():
        send_response(None)  # receiving `job` imported its module, which its timeout excludes
        try:
            send_response((job(*arguments), ""))
        except Exception:  # a lexer that fails on one file must not fail its page
            send_response((None, traceback.format_exc()))
