"""The wall time and CPU time of whole processes."""

import ctypes
import resource
import statistics
import time
from typing import NamedTuple

import psutil

PR_SET_CHILD_SUBREAPER = 36


class Timing(NamedTuple):
    wall_seconds: float
    cpu_seconds: float


def measure_process(run_process, *arguments, **options):
    """The CPU time includes descendants that outlive the process, such as the guard's worker."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # makes orphans children of this process
    other_children = set(psutil.Process().children())
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run_process(*arguments, **options)
    wall_seconds = time.perf_counter() - start
    for child in set(psutil.Process().children()) - other_children:
        child.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timing(wall_seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def compute_median(timings):
    return Timing(*map(statistics.median, zip(*timings, strict=True)))
