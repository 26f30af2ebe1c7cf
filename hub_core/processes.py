"""Child processes with a CPU timeout, which does not depend on the machine's load."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

if sys.platform == "linux":
    CORE_COUNT = len(os.sched_getaffinity(0))
else:
    CORE_COUNT = os.cpu_count() or 1

# There is a worker for each core, so the threads of NumPy's BLAS would only compete.
_WORKER_VARIABLES = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
_POLL_SECONDS = 0.5
_MAX_IDLE_SECONDS = 120.0

# The child calls each function that it receives: a preloading function, then a worker's main loop.
_CHILD_PROGRAM = """\
import gc, signal, sys
sys.path[:] = sys.argv[1:]
signal.signal(signal.SIGINT, signal.SIG_DFL)
gc.set_threshold(500_000)
from hub_core.lazy_patterns import defer_pattern_compilation
defer_pattern_compilation()
from hub_core.processes import receive_requests
for function in receive_requests():
    function()
"""

_spare_processes: list[tuple[Callable[[], None], subprocess.Popen[bytes]]] = []


class ProcessTimeoutError(subprocess.SubprocessError):
    """The process exceeded its CPU timeout, and was killed."""


@contextmanager
def limit_cpu_time(process: subprocess.Popen[bytes], timeout_seconds: float) -> Iterator[None]:
    """Kill `process` when it has used `timeout_seconds` of CPU time, or has stopped using any."""
    finished, timed_out = threading.Event(), threading.Event()
    interval = min(_POLL_SECONDS, timeout_seconds / 4)

    def monitor_process() -> None:
        if finished.wait(interval):  # most jobs finish before the slow import
            return
        import psutil

        with suppress(psutil.NoSuchProcess):
            child = psutil.Process(process.pid)
            if sys.platform == "win32":  # a virtual environment's python.exe is only a launcher
                child = next((c for c in child.children() if c.name().startswith("python")), child)
            start = previous = sum(child.cpu_times()[:2])
            idle_seconds = 0.0
            while not finished.wait(interval):
                current = sum(child.cpu_times()[:2])
                idle_seconds = idle_seconds + interval if current == previous else 0.0
                previous = current
                if current - start >= timeout_seconds or idle_seconds >= min(
                    timeout_seconds, _MAX_IDLE_SECONDS
                ):
                    timed_out.set()
                    process.kill()
                    return

    threading.Thread(target=monitor_process, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        if timed_out.is_set():
            raise ProcessTimeoutError(f"timed out after {timeout_seconds:g} seconds")


def start_spare_process(preload: Callable[[], None]) -> None:
    """Start a process that calls `preload`, and then waits to become the next `WorkerProcess`."""
    _spare_processes.append((preload, process := _start_interpreter()))
    _send_function(process, preload)


def list_spare_preloads() -> list[Callable[[], None]]:
    return [preload for preload, _ in _spare_processes]


def _start_interpreter() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        # `-P` keeps the working directory, which may be a skill, off the import path.
        [sys.executable, "-P", "-c", _CHILD_PROGRAM, *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _WORKER_VARIABLES,
    )


def _send_function(process: subprocess.Popen[bytes], function: Callable[[], None]) -> None:
    with suppress(OSError):  # if the process has exited, the first request fails
        _send_request(process, function)


def _send_request(process: subprocess.Popen[bytes], request: object) -> None:
    assert process.stdin
    pickle.dump(request, process.stdin)
    process.stdin.flush()


def _stop_process(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _stop_spare_processes() -> None:
    while _spare_processes:
        _stop_process(_spare_processes.pop()[1])


class WorkerProcess:
    """A new interpreter that runs `main`. Unlike a fork, it is safe in a program with threads."""

    def __init__(self, main: Callable[[], None]) -> None:
        try:
            _, self.process = _spare_processes.pop(0)
        except IndexError:
            self.process = _start_interpreter()
        _send_function(self.process, main)

    def send_request(self, request: object) -> None:
        _send_request(self.process, request)

    def receive_response(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def stop(self) -> None:
        _stop_process(self.process)


WORKER_ERRORS = (ProcessTimeoutError, EOFError, OSError, pickle.UnpicklingError)


def receive_requests() -> Iterator[Any]:
    """In a worker: yield each request until the parent closes the pipe."""
    with suppress(EOFError):
        while True:
            yield pickle.load(sys.stdin.buffer)


def send_response(response: object) -> None:
    """In a worker: write `response` to the parent, or exit if the parent has."""
    try:
        sys.stdout.buffer.write(pickle.dumps(response))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        sys.exit()
