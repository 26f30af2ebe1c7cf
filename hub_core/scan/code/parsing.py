"""Parsing with tree-sitter. A grammar is loaded when a skill first needs it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import import_module

from tree_sitter import Language, Node, Parser, Range

from hub_core.scan.code.here_documents import parse_shell

MAX_PARSED_BYTES = 1024 * 1024  # a tree takes about fifty times the memory of its source

# Error recovery can take quadratic time on malicious input, so large sources have a timeout.
_MIN_TIMED_BYTES = 16 * 1024
_BASE_TIMEOUT_SECONDS = 10  # of CPU time; exceeding it fails the scan
_SECONDS_PER_BYTE = 2e-5
_CHUNK_BYTES = 4096
_GRAMMARS = {
    "python": ("python", "language"),
    "shell": ("bash", "language"),
    "javascript": ("javascript", "language"),
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "powershell": ("powershell", "language"),
}


def parse_source(language: str, source: bytes) -> tuple[Node, Language]:
    """Return the root node and the grammar that produced it."""
    if language == "shell":
        return parse_shell(partial(parse_with_timeout, language), source), load_grammar(language)
    root = parse_with_timeout(language, source)
    if language in ("typescript", "javascript") and root.has_error:
        # Code fences mix the dialects, and the TSX grammar accepts almost all of both.
        tsx_root = parse_with_timeout("tsx", source)
        if not tsx_root.has_error or _count_unparsed_bytes(tsx_root) < _count_unparsed_bytes(root):
            return tsx_root, load_grammar("tsx")
    return root, load_grammar(language)


def iter_error_nodes(root: Node) -> Iterator[Node]:
    """Yield the outermost error nodes."""
    pending = [root] if root.has_error else []
    for node in pending:
        if node.is_error:
            yield node
        else:
            pending += [child for child in node.children if child.has_error]


def _count_unparsed_bytes(root: Node) -> int:
    return sum(part.end_byte - part.start_byte for part in iter_error_nodes(root))


def normalize_python_source(source: bytes) -> bytes:
    """Rewrite valid statements that the grammar rejects, using `ast.unparse`."""
    import ast
    import warnings

    lines = source.splitlines(keepends=True)
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError, MemoryError):
        for statement in ast.parse(source).body:
            rows = slice(statement.lineno - 1, statement.end_lineno)
            original_lines = lines[rows]
            if (
                statement.col_offset
                or not parse_with_timeout("python", b"".join(original_lines)).has_error
            ):
                continue
            unparsed = ast.unparse(statement).encode(errors="replace")
            trailing = original_lines[-1][statement.end_col_offset :]
            padding = b"\n" * (len(original_lines) - unparsed.count(b"\n") - 1)  # keep line numbers
            lines[rows] = [b""] * (len(original_lines) - 1) + [unparsed + trailing + padding]
    return b"".join(lines)


def parse_with_timeout(language: str, source: bytes, start: int = 0, row: int = 0) -> Node:
    """Parse `source`, which begins at byte `start` and at `row` of its file."""
    parser = Parser(load_grammar(language))
    if start:
        end_point = (row + source.count(b"\n") + 1, 0)
        parser.included_ranges = [Range((row, 0), end_point, start, start + len(source))]
    elif len(source) < _MIN_TIMED_BYTES:
        return parser.parse(source).root_node
    deadline = time.thread_time() + _BASE_TIMEOUT_SECONDS + len(source) * _SECONDS_PER_BYTE
    is_parsing, timed_out = True, False

    def read_chunk(offset: int, _: object) -> bytes:
        nonlocal timed_out
        timed_out = timed_out or (is_parsing and time.thread_time() > deadline)
        return b"" if timed_out else source[offset - start : offset - start + _CHUNK_BYTES]

    root = parser.parse(read_chunk).root_node
    is_parsing = False
    if timed_out:
        raise TimeoutError("the parser exceeded its CPU timeout")
    return root


@cache
def load_grammar(language: str) -> Language:
    package, function = _GRAMMARS[language]
    return Language(getattr(import_module(f"tree_sitter_{package}"), function)())
