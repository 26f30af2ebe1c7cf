"""A regex lexer that finds the function bodies, strings and comments of a JavaScript bundle.

It is several times faster than the parser and builds no tree. A lexer cannot always tell a regex
literal from a division, so `bundle_parser` verifies each function body against the syntax tree.
"""

import re
from collections.abc import Iterator

_MIN_BODY_BYTES = 48  # a shorter body costs less to parse than to defer
_MAX_PARAMETER_BYTES = 400
_CONTEXT_BYTES = 32
_TOKEN = re.compile(
    rb"""[^"'`/{}]*+(?:(?P<open>\{)|(?P<close>\})|(?P<template>`)"""
    rb"""|(?P<string>"(?:[^"\\\n]++|\\\r?+.)*+"?|'(?:[^'\\\n]++|\\\r?+.)*+'?)"""
    rb"|(?P<comment>//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)|(?P<slash>/))",
    re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(rb"(?:[^`\\$]++|\\.|\$(?!\{))*+", re.DOTALL)
_REGEX_LITERAL = re.compile(rb"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){,20000}+\]){1,20000}+/")
_REGEX_METHOD = re.compile(rb"[a-z]{,8}\.(?:test|exec)\(")
_REGEX_PREFIXES = (
    *(bytes([byte]) for byte in b"(,=:[!&|?{};+-*%<>~^"),
    *(b"return", b"typeof", b"case", b"else", b"void"),
)
_MAX_UNTERMINATED_REGEXES = 100  # each costs a search to the end of its line
_IDENTIFIER_BYTES = bytes(byte for byte in range(128) if chr(byte).isalnum()) + b"_$"
_STATEMENT_KEYWORDS = (b"", b"if", b"for", b"while", b"switch", b"catch", b"with", b"await")


def iter_tokens(source: bytes) -> Iterator[tuple[str, int, int]]:
    """Yield the kind and byte range of each `string`, `comment` and `block`, as it ends."""
    open_braces: list[int] = []  # offsets; -1 for a template substitution
    offset = unterminated_count = 0
    while match := _TOKEN.match(source, offset):
        kind, offset = match.lastgroup or "", match.end()
        if kind == "open":
            open_braces.append(offset - 1)
        elif kind == "close" and open_braces and (start := open_braces.pop()) >= 0:
            yield "block", start, offset
        elif kind in ("close", "template"):
            end = (_TEMPLATE_TEXT.match(source, offset) or match).end()
            yield "string", offset, end
            offset = end + 1
            if source.startswith(b"${", end):
                open_braces.append(-1)
                offset += 1
        elif kind != "slash":
            yield kind, match.start(kind), offset
        elif unterminated_count < _MAX_UNTERMINATED_REGEXES:
            prefix = _get_preceding_text(source, offset - 1)
            is_operand = not prefix or (
                prefix.endswith(_REGEX_PREFIXES) and not prefix.endswith((b"++", b"--"))
            )
            if is_operand:
                literal = _REGEX_LITERAL.match(source, offset)
                offset = literal.end() if literal else offset
                unterminated_count += not literal
            elif prefix.endswith(b")"):  # as in `if (a) /b/.test(c)`
                literal = _REGEX_LITERAL.match(source, offset, offset + _MAX_PARAMETER_BYTES)
                if literal and _REGEX_METHOD.match(source, literal.end()):
                    offset = literal.end()


def find_function_bodies(source: bytes) -> list[tuple[int, int]]:
    """Return the byte range of each function body, with its braces, sorted by start."""
    return sorted(
        (start, end)
        for kind, start, end in iter_tokens(source)
        if kind == "block" and end - start >= _MIN_BODY_BYTES and _is_function_body(source, start)
    )


def _is_function_body(source: bytes, start: int) -> bool:
    header = source[max(start - _MAX_PARAMETER_BYTES, 0) : start].rstrip()
    if not header.endswith(b")"):
        return header.endswith(b"=>")
    header, _, parameters = header[:-1].rpartition(b"(")
    header = header.rstrip(b" *")
    prefix = header.rstrip(_IDENTIFIER_BYTES)
    return not (
        b")" in parameters
        or header[len(prefix) :] in _STATEMENT_KEYWORDS
        or prefix.endswith((b".", b"extends "))
    )


def _get_preceding_text(source: bytes, offset: int) -> bytes:
    return source[max(offset - _CONTEXT_BYTES, 0) : offset].rstrip()
