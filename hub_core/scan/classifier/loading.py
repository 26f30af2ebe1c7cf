"""Where the classifier runs: in this process, or in a child that loads it concurrently."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import TypeVar

from hub_core.processes import CORE_COUNT, WorkerProcess, receive_requests, send_response
from hub_core.scan.classifier.passages import Detection, Passage, split_passages

_T = TypeVar("_T")
_R = TypeVar("_R")

_active_child: ContextVar[WorkerProcess | None] = ContextVar("classifier", default=None)


def screen_texts(groups: Sequence[Sequence[str]]) -> list[bool]:
    """Return for each group of texts whether it has a harmful passage."""
    if any(groups) and (child := _active_child.get()):
        return _call_in_child(child, screen_texts, groups)
    passages: list[Passage] = []
    ends = []
    for texts in groups:
        passages += chain.from_iterable(map(split_passages, texts))
        ends.append(len(passages))
    flagged = {bisect_right(ends, item.passage_index) for item in detect_harmful_passages(passages)}
    return [index in flagged for index in range(len(groups))]


def detect_harmful_passages(passages: Sequence[Passage]) -> list[Detection]:
    if not passages:
        return []
    if child := _active_child.get():
        return _call_in_child(child, detect_harmful_passages, passages)
    from hub_core.scan.classifier.model import load_classifier

    return list(load_classifier().detect(passages))


@contextmanager
def load_classifier_concurrently() -> Iterator[None]:
    """Load NumPy and the weights on another core, while this process imports the parsers.

    Both take about as long, and together they are most of a process's first scan.
    """
    if CORE_COUNT == 1 or not sys.modules.keys().isdisjoint(("numpy", "hub_core.scan.pipeline")):
        yield
        return
    child = WorkerProcess(serve_detections)
    token = _active_child.set(child)
    try:
        yield
    finally:
        _active_child.reset(token)
        child.stop()


def serve_detections() -> None:
    """The child's main loop."""
    detect_harmful_passages([Passage("")])  # loads the weights before the first request
    for function, argument in receive_requests():
        send_response(function(argument))


def _call_in_child(child: WorkerProcess, function: Callable[[_T], _R], argument: _T) -> _R:
    child.send_request((function, argument))
    result: _R = child.receive_response()
    return result
