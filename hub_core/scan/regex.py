"""RE2 patterns over bytes. They match in linear time, and capture no groups."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import re2

_UNANCHORED, _ANCHORED = re2._Anchor.UNANCHORED, re2._Anchor.ANCHOR_BOTH


class Span(NamedTuple):
    start: int
    end: int


to_span = partial(tuple.__new__, Span)  # from a pair, at a third of the cost of `Span(...)`


class Pattern:
    """An empty range of text has no match.

    It calls the binding's `Match` directly: the public methods cost more than most searches do.
    """

    def __init__(self, source: str, *, longest: bool = False) -> None:
        self._match = re2.compile(source.encode(), _create_options(longest=longest))._regexp.Match

    def search(self, text: bytes, start: int = 0, end: int | None = None) -> Span | None:
        start = start if start > 0 else 0
        end = len(text) if end is None or end > len(text) else end
        if start >= end:
            return None
        span = self._match(_UNANCHORED, text, start, end)[0]
        return to_span(span) if span[0] >= 0 else None

    def find_spans(self, text: bytes, start: int = 0, end: int | None = None) -> list[Span]:
        spans = []
        while span := self.search(text, start, end):
            spans.append(span)
            start = span[1] if span[1] > span[0] else span[1] + 1
        return spans

    def findall(self, text: bytes, start: int = 0, end: int | None = None) -> list[bytes]:
        return [text[first:last] for first, last in self.find_spans(text, start, end)]

    def fullmatch(self, text: bytes) -> bool:
        return bool(self._match(_ANCHORED, text, 0, len(text))[0][0] >= 0)


class PatternSet:
    """Determines in one pass which of many patterns match, without their positions."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._names = list(sources)
        self._patterns = re2.Set.SearchSet(_create_options())
        for source in sources.values():
            self._patterns.Add(source)
        self._patterns.Compile()

    def find_matching_names(self, text: bytes) -> set[str]:
        return {self._names[index] for index in self._patterns.Match(text) or ()}


compile_pattern = cache(Pattern)


def _create_options(*, longest: bool = False) -> Any:
    options = re2.Options()
    options.longest_match = longest
    options.never_capture = True
    options.log_errors = False  # RE2 logs when it falls back from the DFA at `max_mem`
    options.max_mem = 32 << 20
    return options
