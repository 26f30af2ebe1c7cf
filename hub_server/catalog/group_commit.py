"""Group commit: concurrent publishes share one transaction, one index signature and one fsync."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hub_core.schemas.registry import PublishResponse
from hub_server.context import RegistryContext, Transaction
from hub_server.index.writer import defer_signing

WriteOperation = Callable[[Transaction], PublishResponse]

_MAX_BATCH_SIZE = 32  # bounds the wait of other writers
_BATCH_DELAY_SECONDS = 0.04  # the wait for publishes that are still being scanned


class _PendingWrite(NamedTuple):
    operation: WriteOperation
    future: Future[PublishResponse]


class _WriteQueue:
    def __init__(self) -> None:
        self.thread_ids: set[int] = set()  # the threads inside `join_batch`
        self._pending: deque[_PendingWrite] = deque()
        self._writer = ThreadPoolExecutor(1, "publish")

    def submit_write(self, context: RegistryContext, operation: WriteOperation) -> PublishResponse:
        entry = _PendingWrite(operation, Future())
        self._pending.append(entry)
        self._writer.submit(self._write_next_batch, context)
        return entry.future.result()

    def _write_next_batch(self, context: RegistryContext) -> None:
        if 0 < len(self._pending) < min(len(self.thread_ids), _MAX_BATCH_SIZE):
            time.sleep(_BATCH_DELAY_SECONDS)
        batch = [self._pending.popleft() for _ in range(min(len(self._pending), _MAX_BATCH_SIZE))]
        while batch := [entry for entry in batch if not entry.future.done()]:
            _commit_batch(context, batch)


_queues: WeakKeyDictionary[RegistryContext, _WriteQueue] = WeakKeyDictionary()


@contextmanager
def join_batch(context: RegistryContext) -> Iterator[Callable[[WriteOperation], PublishResponse]]:
    """Announce a publish, and yield a function that blocks until an operation is committed.

    The operation is run again if another one in its batch fails.
    """
    queue = _queues.get(context) or _queues.setdefault(context, _WriteQueue())
    queue.thread_ids.add(threading.get_ident())
    try:
        yield partial(queue.submit_write, context)
    finally:
        queue.thread_ids.discard(threading.get_ident())


def _commit_batch(context: RegistryContext, batch: list[_PendingWrite]) -> None:
    """Resolve every future in `batch` or, if an operation raises, only that operation's."""
    suspects, results = batch, []
    try:
        with context.write() as tx, defer_signing(tx):
            for entry in batch:
                suspects = [entry]
                results.append(entry.operation(tx))
                tx.flush()
            suspects = batch
    except Exception as error:
        for entry in suspects:
            entry.future.set_exception(error)
    else:
        for entry, result in zip(batch, results, strict=True):
            entry.future.set_result(result)
