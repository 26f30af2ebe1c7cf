"""Splitting a skill's text into chunks that each fit one request."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

CHUNK_CHARACTERS = 12_000
_OVERLAP_DIVISOR = 20  # chunks overlap by 5%, so a sentence at a boundary appears unsplit


class TextSegment(NamedTuple):
    file: str
    line: int
    text: str


Chunk = list[TextSegment]


def measure_chunk(chunk: Chunk) -> int:
    return sum(len(segment.text) for segment in chunk)


def split_into_chunks(segments: Iterable[TextSegment], limit: int) -> Iterator[Chunk]:
    """Combine small files into one chunk, and split large files across several."""
    chunk: Chunk = []
    size = 0
    for segment in (split for original in segments for split in _split_segment(original, limit)):
        if chunk and size + len(segment.text) > limit:
            yield chunk
            chunk, size = [], 0
        chunk.append(segment)
        size += len(segment.text)
    if chunk:
        yield chunk


def _split_segment(segment: TextSegment, limit: int) -> Iterator[TextSegment]:
    text, start, line = segment.text, 0, segment.line
    while len(text) - start > limit:
        end = text.rfind("\n", start + limit // 2, start + limit) + 1 or start + limit
        yield TextSegment(segment.file, line, text[start:end])
        next_start = end - limit // _OVERLAP_DIVISOR
        line += text.count("\n", start, next_start)
        start = next_start
    yield TextSegment(segment.file, line, text[start:])
