"""Running requests concurrently on a thread pool."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from hub_client.http.transport import MAX_PARALLEL_REQUESTS

T = TypeVar("T")
R = TypeVar("R")


def map_concurrently(
    function: Callable[[T], R], items: Sequence[T], on_progress: Callable[[], None] = lambda: None
) -> list[R]:
    """Return results in order. The first exception is raised, and cancels pending calls."""
    results = []
    with ThreadPoolExecutor(MAX_PARALLEL_REQUESTS) as pool:
        for result in pool.map(function, items) if len(items) > 1 else map(function, items):
            results.append(result)
            on_progress()
    return results
