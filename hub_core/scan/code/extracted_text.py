"""Extracts the comments and strings of a script for prose analysis."""

import re
from collections.abc import Iterator
from typing import Literal

from hub_core.scan.code import javascript_lexer
from hub_core.scan.code.bundle_parser import is_bundle
from hub_core.scan.code.parsing import MAX_PARSED_BYTES, parse_source
from hub_core.scan.collector import CodeFragment, ExtractedText

_MIN_STRING_LENGTH = 20
_STRING_NODES = frozenset(
    ["string", "template_string", "raw_string", "heredoc_body", "string_literal", "jsx_text"]
)
_COMMENT_OR_STRING = (
    r'(?P<comment>(?:^|(?<=\s))(?://|#|--).*|/\*(?s:.{0,2000}?)\*/)|"(?:[^"\\\n]|\\.){20,2000}+"'
)
_TokenKind = Literal["comment", "string"]


def extract_texts(code: CodeFragment) -> Iterator[ExtractedText]:
    """Yield each long string and each block of comment lines, without delimiters."""
    comment_lines: list[str] = []
    first_row = last_row = 0
    for kind, text, row in _iter_tokens(code):
        if comment_lines and (kind != "comment" or row > last_row + 1):
            yield ExtractedText("\n".join(comment_lines), code.file, code.line + first_row)
            comment_lines = []
        if kind == "comment":
            first_row, last_row = first_row if comment_lines else row, row + text.count("\n")
            comment_lines += [
                line.strip().lstrip("#/*<").removesuffix("*/").strip() for line in text.split("\n")
            ]
        elif len(text) >= _MIN_STRING_LENGTH:
            content = re.sub(r"^[rbfuRBFU@]{0,2}['\"`]{1,3}", "", text).rstrip("'\"`")
            yield ExtractedText(content, code.file, code.line + row)
    if comment_lines:
        yield ExtractedText("\n".join(comment_lines), code.file, code.line + first_row)


def _iter_tokens(code: CodeFragment) -> Iterator[tuple[_TokenKind, str, int]]:
    source = code.text.encode(errors="replace")
    if is_bundle(code):
        yield from _iter_bundle_tokens(source)
        return
    if code.language == "other" or len(source) > MAX_PARSED_BYTES:
        yield from _iter_tokens_by_regex(code.text)
        return
    pending = [parse_source(code.language, source)[0]]
    while pending:
        node = pending.pop()
        if node.type == "comment" or node.type in _STRING_NODES:
            text = source[node.start_byte : node.end_byte].decode(errors="replace")
            yield "comment" if node.type == "comment" else "string", text, node.start_point[0]
        else:
            pending += reversed(node.named_children)


def _iter_bundle_tokens(source: bytes) -> Iterator[tuple[_TokenKind, str, int]]:
    row = offset = 0
    for kind, start, end in javascript_lexer.iter_tokens(source):
        if kind != "block":
            row, offset = row + source.count(b"\n", offset, start), start
            text = source[start:end].decode(errors="replace")
            yield "comment" if kind == "comment" else "string", text, row


def _iter_tokens_by_regex(text: str) -> Iterator[tuple[_TokenKind, str, int]]:
    row = end = 0
    for match in re.finditer(_COMMENT_OR_STRING, text, re.MULTILINE):
        row += text.count("\n", end, match.start())
        end = match.start()
        yield "comment" if match["comment"] else "string", match[0], row
