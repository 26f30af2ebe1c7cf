"""The heading, lead-in or table header that governs a list item, a table row or a fence."""

import re
from typing import NamedTuple

from hub_core.scan.regex import Span
from hub_core.scan.text.document import Document, Sentence

LOOKBACK_BYTES = 1500
LEAD_IN_BYTES = 300
_TABLE_BYTES = 2000
_CELL_SEPARATOR = re.compile(rb"\|")
_LIST_ITEM = re.compile(
    rb"[ \t>]*(?:[-*+|]|\d{1,3}[.)]|\xe2[\x80-\x9f].|\xf0\x9f..)[ \t*]", re.DOTALL
)
_TABLE_RULE = re.compile(rb"[ \t]*\|:?-")
_BULLET = re.compile(rb"[ \t>]*[-*+|][ \t]")
_LEAD_IN_END = re.compile(rb"(?::|\xe2\x80\xa6|\.\.\.|\xef\xbc\x9a)[*_\s]*$")


class BlockContext(NamedTuple):
    """The text that introduces a list item, a table row or a fence."""

    lead_in: Sentence | None  # ends with a colon
    heading: Sentence | None


def get_block_context(document: Document, offset: int) -> BlockContext:
    if fence := document.fences.find_covering(offset):
        offset = max(fence.start - 1, 0)
    line = document.get_line_span(offset)
    is_quotation = document.text.startswith(b">", line.start)
    if not (fence or is_quotation or _LIST_ITEM.match(document.text, line.start)):
        return BlockContext(None, None)
    lower_bound = max(line.start - LOOKBACK_BYTES, 0)
    offset = document.text.rfind(b"\n#", lower_bound, line.start) + 1
    has_heading = offset > 0 or (lower_bound == 0 and document.text.startswith(b"#"))
    heading = Sentence(document, *document.get_line_span(offset)) if has_heading else None
    return BlockContext(
        _find_lead_in(document, line, heading.end if heading else lower_bound, bool(fence)), heading
    )


def find_table_header(document: Document, offset: int) -> Span | None:
    """Return the header row of the table that contains `offset`."""
    line = document.get_line_span(offset)
    if not document.text.startswith(b"|", line.start):
        return None
    rule = document.text.rfind(b"--", max(line.start - _TABLE_BYTES, 0), line.start)
    if rule < 0 or document.text.find(b"\n\n", rule, line.start) >= 0:
        return None
    return document.get_line_span(max(document.get_line_span(rule).start - 1, 0))


def find_column_header(document: Document, offset: int) -> Sentence | None:
    if not (header := find_table_header(document, offset)):
        return None
    row = document.text[max(document.get_line_span(offset).start, offset - _TABLE_BYTES) : offset]
    column = row.count(b"|") - row.count(b"\\|")
    separators = [
        separator.end()
        for separator in _CELL_SEPARATOR.finditer(
            document.text, header.start, min(header.end, header.start + 400)
        )
    ]
    return (
        Sentence(document, *separators[column - 1 : column + 1])
        if 0 < column < len(separators)
        else None
    )


def _find_lead_in(
    document: Document, line: Span, lower_bound: int, is_fence: bool
) -> Sentence | None:
    indent = _measure_indent(document.text[line.start : line.start + 40])
    end = line.start
    for above in reversed(document.text[lower_bound : line.start].splitlines(keepends=True)):
        end -= len(above)
        if not above.strip():
            continue
        is_item = _LIST_ITEM.match(above) or _TABLE_RULE.match(above)
        is_label = above.startswith(b"**") and not document.text.startswith(b"**", line.start)
        is_sibling = not (is_fence or is_label) and _measure_indent(above) >= indent and is_item
        if _LEAD_IN_END.search(above[-12:]) and not is_sibling:
            last = end + len(above.rstrip()) - 1
            return Sentence(document, document.get_sentence(Span(last, last)).start, last + 1)
        if not (is_sibling or (not is_fence and _measure_indent(above) > indent)):
            return None
    return None


def _measure_indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def is_fragment(sentence: Sentence) -> bool:
    """Whether the sentence is a list item or table row that contains no address."""
    line = sentence.document.get_line_span(sentence.start)
    return bool(_BULLET.match(sentence.document.text, line.start)) and not sentence.has("address")
