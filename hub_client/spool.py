"""A sequence that spills to a temporary file, so that memory use is bounded."""

import pickle
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, Self, TypeVar

T = TypeVar("T")

_IN_MEMORY_BYTES = 4 * 1024 * 1024


class Spool(Generic[T]):
    """Append all items first. Iteration is repeatable, but not concurrent."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._length = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            pickle.dump(item, self._file)
            self._length += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._length))
