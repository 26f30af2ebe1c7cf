"""Unified diff of two lists of lines, in bounded time and memory."""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

from rapidfuzz.distance import Indel, Levenshtein

_CONTEXT_LINES = 3
# A cell is one pair of lines. `Indel` gives the shortest diff, but stores one bit per cell.
_MAX_INDEL_CELLS = 400_000_000
# `Levenshtein` needs little memory, and visits (lines × edit distance) cells.
_MAX_LEVENSHTEIN_CELLS = 4_000_000_000


def compute_hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """Yield the hunks, without the two file headers."""
    for group in _LineMatcher(old, new).get_grouped_opcodes(_CONTEXT_LINES):
        old_range = _format_range(group[0][1], group[-1][2])
        new_range = _format_range(group[0][3], group[-1][4])
        yield f"@@ -{old_range} +{new_range} @@"
        for tag, old_start, old_end, new_start, new_end in group:
            if tag == "equal":
                yield from (f" {line}" for line in old[old_start:old_end])
            else:
                yield from (f"-{line}" for line in old[old_start:old_end])
                yield from (f"+{line}" for line in new[new_start:new_end])


class _LineMatcher(SequenceMatcher[str]):
    """Uses difflib only to group hunks, because its matching takes cubic time at worst."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        line_ids: dict[str, int] = {}  # rapidfuzz compares hashes, which can collide for strings
        self._old, self._new = (
            [line_ids.setdefault(line, len(line_ids)) for line in lines] for lines in (old, new)
        )

    def get_matching_blocks(self) -> list[Match]:
        old, new = self._old, self._new
        start = _count_common_prefix(old, new)
        suffix_length = _count_common_prefix(old[start:][::-1], new[start:][::-1])
        old_end, new_end = len(old) - suffix_length, len(new) - suffix_length
        inner_blocks = _find_matching_blocks(old[start:old_end], new[start:new_end])
        blocks = [
            Match(0, 0, start),
            *(Match(start + block.a, start + block.b, block.size) for block in inner_blocks),
            Match(old_end, new_end, suffix_length),
        ]
        return [*(block for block in blocks if block.size), Match(len(old), len(new), 0)]


def _find_matching_blocks(old: list[int], new: list[int]) -> list[Match]:
    """Past both limits there are no blocks, so all of `old` is replaced by `new`."""
    if len(old) * len(new) <= _MAX_INDEL_CELLS:
        edits = Indel.editops(old, new)
    else:
        max_distance = _MAX_LEVENSHTEIN_CELLS // max(len(old), len(new))
        distance = Levenshtein.distance(old, new, score_cutoff=max_distance, score_hint=1)
        if distance > max_distance:
            return []
        edits = Levenshtein.editops(old, new, score_hint=distance)
    return [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks()]


def _count_common_prefix(old: list[int], new: list[int]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _format_range(start: int, end: int) -> str:
    length = end - start
    return f"{start + 1}" if length == 1 else f"{start + bool(length)},{length}"
