"""Parses a JavaScript bundle on demand: a function body is parsed only if it is evaluated.

A region is parsed with its nested function bodies replaced by spaces, so every node has the byte
offsets and the line number that it has in the file.
"""

from bisect import bisect_left
from collections.abc import Callable

from tree_sitter import Node

from hub_core.scan.code.javascript_lexer import find_function_bodies
from hub_core.scan.code.parsing import MAX_PARSED_BYTES, parse_with_timeout
from hub_core.scan.collector import CodeFragment

_MIN_BUNDLE_BYTES = 128 * 1024

_MAX_TOKENS = 800_000  # in all parsed regions; the tree takes about 100 bytes for each
_TO_CHARACTER_CLASSES = b"".join(
    b" " if character.isspace() else b"a" if character.isalnum() or character > "~" else b"."
    for character in map(chr, range(256))
)
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

ByteRange = tuple[int, int]


def is_bundle(code: CodeFragment) -> bool:
    # TypeScript can need either of two grammars, which only a complete parse can choose.
    min_bytes = {"javascript": _MIN_BUNDLE_BYTES, "typescript": MAX_PARSED_BYTES}.get(code.language)
    return min_bytes is not None and len(code.text) > min_bytes


class BundleParser:
    def __init__(
        self, language: str, source: bytes, on_parse: Callable[[Node | None], None]
    ) -> None:
        """`on_parse` receives the root of each region, or None if it exceeds the memory budget."""
        self._language = language
        self._source = source
        self._on_parse = on_parse
        self._bodies = find_function_bodies(source)
        self._deferred_bodies: set[int] = set()  # by start offset
        self._parsed_bodies: dict[int, Node] = {}
        self._token_budget = _MAX_TOKENS if len(source) > MAX_PARSED_BYTES else len(source)

    def parse_top_level(self) -> Node | None:
        return self._parse_region(0, len(self._source), 0)

    def resolve_block(self, block: Node) -> Node:
        """Return the node whose children are the statements of `block`."""
        start = block.start_byte
        if start in self._deferred_bodies:
            self._deferred_bodies.remove(start)
            if root := self._parse_region(start + 1, block.end_byte - 1, block.start_point[0]):
                self._parsed_bodies[start] = root
        return self._parsed_bodies.get(start, block)

    def _parse_region(self, start: int, end: int, row: int) -> Node | None:
        bodies = self._list_outermost_bodies(start, end)
        root = None
        # The second attempt includes the bodies that the tree did not confirm, and the third all.
        for is_last_attempt in (False, True, True):
            text = self._blank_bodies(start, end, bodies)
            cost = _estimate_token_count(text)
            if cost > self._token_budget:
                root = None
                break
            root = parse_with_timeout(self._language, text, start, row)
            confirmed = [body for body in bodies if _is_block(root, body)]
            if len(confirmed) == len(bodies):
                self._token_budget -= cost
                self._deferred_bodies.update(body_start for body_start, _ in bodies)
                break
            bodies = [] if is_last_attempt else confirmed
        self._on_parse(root)
        return root

    def _list_outermost_bodies(self, start: int, end: int) -> list[ByteRange]:
        bodies = []
        index = bisect_left(self._bodies, (start, 0))
        while index < len(self._bodies) and (body := self._bodies[index])[0] < end:
            bodies.append(body)
            index = bisect_left(self._bodies, (body[1], 0), index)
        return bodies

    def _blank_bodies(self, start: int, end: int, bodies: list[ByteRange]) -> bytes:
        parts = []
        for body_start, body_end in bodies:
            parts.append(self._source[start : body_start + 1])
            start = body_end - 1
            parts.append(self._source[body_start + 1 : start].translate(_TO_SPACES))
        return b"".join([*parts, self._source[start:end]])


def _estimate_token_count(text: bytes) -> int:
    """Count the punctuation bytes and the words, including those in strings and comments."""
    classes = text.translate(_TO_CHARACTER_CLASSES)
    return classes.count(b".") + classes.count(b".a") + classes.count(b" a")


def _is_block(root: Node, body: ByteRange) -> bool:
    node = root.descendant_for_byte_range(*body)
    return node is not None and node.type == "statement_block" and node.byte_range == body
