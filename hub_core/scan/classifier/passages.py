"""Splitting text into passages, the unit that the classifier scores."""

import re
from collections.abc import Iterator

from msgspec import Struct

MAX_PASSAGE_LENGTH = 400
MAX_CONTEXT_LENGTH = 140
_MIN_PASSAGE_BYTES = 16
_GROUP_LENGTH = 320

# A line that cannot continue a paragraph: a list item, table row, heading, fence, tag or key.
_BLOCK_START = re.compile(
    r"(?P<item>[-*+•] |\d{1,3}+[.)、]|\|)|#{1,6}+ |(?P<fence>```|~~~)|<[!a-zA-Z]|[\w\"'-]{1,40}+: "
)
_TABLE_DELIMITER = re.compile(r"\|?[ :]*-{3}[-|: ]*")
_SENTENCE_END = re.compile(r"[.!?;。！？；](?:(?<=[.!?;])[*\"')]{0,3} |(?<![.!?;]))")


class Passage(Struct, frozen=True, gc=False):
    text: str
    context: str = ""  # the lead-in, table header or heading that governs `text`
    line_index: int = 0  # of the first line of its block, from zero
    offset: int = 0  # in characters, from the start of its block
    is_group: bool = False  # whether it joins items that were also yielded one by one


class Detection(Struct, frozen=True):
    passage_index: int
    category: str
    score: float  # the amount by which the passage exceeds the threshold


def split_passages(text: str) -> Iterator[Passage]:
    """Yield each paragraph, list item and table row. A long one yields overlapping windows.

    Consecutive items or rows are also yielded together, since steps can be harmless one by one.
    """
    items: list[Passage] = []
    items_length = 0
    for block, is_item in _add_contexts(text):
        length = len(block.text)
        if items and not (
            is_item and block.context == items[0].context and items_length + length < _GROUP_LENGTH
        ):
            if len(items) > 1:
                yield _join_items(items)
            items, items_length = [], 0
        if is_item:
            items.append(block)
            items_length += length + 1
        if length > MAX_PASSAGE_LENGTH // 2:
            for start, end in _split_windows(block.text):
                yield Passage(block.text[start:end].strip(), block.context, block.line_index, start)
        elif length >= _MIN_PASSAGE_BYTES or len(block.text.encode()) >= _MIN_PASSAGE_BYTES:
            yield block
    if len(items) > 1:
        yield _join_items(items)


def _join_items(items: list[Passage]) -> Passage:
    text = " ".join([item.text for item in items])
    return Passage(text, items[0].context, items[0].line_index, is_group=True)


def _add_contexts(text: str) -> Iterator[tuple[Passage, bool]]:
    """Yield each block of `text` whole, with its context, and whether it is an item or a row."""
    heading = lead_in = previous_block = ""
    is_in_fence = is_lead_in_used = False
    for line_index, block, marker, is_quoted in _split_blocks(text):
        first, kind = block[0], marker and marker.lastgroup
        if kind == "fence":
            is_in_fence, is_lead_in_used = not is_in_fence, True
            block = block[3:].lstrip()
        elif block[-1] in "|-:" and _TABLE_DELIMITER.fullmatch(block):
            lead_in = f"{heading} {previous_block}" if "|" in block else ""
            continue
        elif first == "#" and not is_in_fence:
            heading = lead_in = ""
        elif lead_in and not (is_in_fence or is_quoted or marker or _BLOCK_START.match(block)):
            # A lead-in governs a list, a fence or a quotation, or else one paragraph.
            lead_in, is_lead_in_used = "" if is_lead_in_used else lead_in, True
        else:
            is_lead_in_used = True
        yield Passage(block, (lead_in or heading)[-MAX_CONTEXT_LENGTH:], line_index), kind == "item"
        previous_block = block
        if not is_in_fence and first == "#":
            heading = block
        elif not is_in_fence and block.rstrip("*_")[-1:] in (":", "："):
            lead_in, is_lead_in_used = block, False


def _split_windows(block: str) -> Iterator[tuple[int, int]]:
    """Cut `block` at sentence ends where possible. Each window overlaps the one before it."""
    # Text in other scripts holds about twice as many tokens per character.
    limit = MAX_PASSAGE_LENGTH
    if len(block) > limit // 2 and len(block.encode()) > 2 * len(block):
        limit //= 2
    start = 0
    while len(block) - start > limit:
        ends = [match.end() for match in _SENTENCE_END.finditer(block, start, start + limit)]
        ends = [end for end in ends if end > start + limit // 3]
        if len(ends) > 1:
            yield start, ends[-1]
            start = ends[-2]
        else:
            yield start, start + limit
            middle = start + limit // 2
            start = ends[0] if ends else block.find(" ", middle, middle + 30) + 1 or middle
    yield start, len(block)


def _split_blocks(text: str) -> Iterator[tuple[int, str, re.Match[str] | None, bool]]:
    """Yield each block's line index, its lines joined, its marker, and whether it is quoted."""
    lines: list[str] = []
    first_index, first_marker, is_quoted = 0, None, False
    for index, raw_line in enumerate(f"{text}\n".split("\n")):
        line = raw_line.lstrip("> \t").rstrip()
        marker = _BLOCK_START.match(line) if line else None
        if lines:
            if line and not marker:
                lines.append(line)
                continue
            yield first_index, " ".join(lines), first_marker, is_quoted
            lines = []
        if line and (line[0] in "#|" or (marker and marker.lastgroup == "fence")):
            yield index, line, marker, False
        elif line:
            lines, first_index, first_marker, is_quoted = [line], index, marker, raw_line[0] == ">"
