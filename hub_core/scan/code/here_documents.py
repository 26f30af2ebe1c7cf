"""The shell grammar ends a here-document at any line that starts with its delimiter.

A shell needs the whole line to match. The rest of such a body would be parsed as code, where a
quote or another here-document could hide the commands that follow.
"""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

_MAX_FALSE_DELIMITERS = 32  # each costs a search or a parse of the whole script


def parse_shell(parse: Callable[[bytes], Node], source: bytes) -> Node:
    """Parse `source` with its false delimiters masked, which preserves every offset."""
    root, offset = parse(source), 0
    if b"<<" not in source:
        return root
    for _ in range(_MAX_FALSE_DELIMITERS):
        if not (found := min(_iter_false_delimiters(root, source, offset), default=None)):
            return root
        line_start, delimiter, closing_line = found
        offset = line_start + 1
        if closing := re.compile(closing_line).search(source, line_start):
            mask = (b"-" if delimiter.startswith(b"_") else b"_") + delimiter[1:]
            body = source[line_start : closing.start()].replace(delimiter, mask)
            source = source[:line_start] + body + source[closing.start() :]
            root = parse(source)
    raise ValueError(f"{_MAX_FALSE_DELIMITERS} here-documents have lines that resemble their end")


def _iter_false_delimiters(
    root: Node, source: bytes, offset: int
) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield the start of each such line from `offset`, the delimiter, and its line's pattern."""
    for operator in re.finditer(rb"<<-?", source):
        token = root.descendant_for_byte_range(*operator.span())
        if not (token and (redirect := token.parent) and redirect.type == "heredoc_redirect"):
            continue
        for end in (child for child in redirect.children if child.type == "heredoc_end"):
            delimiter = source[end.start_byte : end.end_byte]
            line_start = end.start_byte - end.start_point.column
            indent = rb"\t*" if token.type == "<<-" else b""
            ending = rb"(?:$|\))" if _is_in_substitution(redirect) else b"$"
            closing_line = b"(?m)^" + indent + re.escape(delimiter) + ending
            is_checked = line_start < offset or not delimiter
            if not is_checked and not re.compile(closing_line).match(source, line_start):
                yield line_start, delimiter, closing_line


def _is_in_substitution(redirect: Node) -> bool:
    statement = redirect.parent
    return bool(statement and statement.parent and statement.parent.type == "command_substitution")
