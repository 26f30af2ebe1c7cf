"""Memoization keys for function calls: which arguments can change the result of a call."""

import re
from collections.abc import Iterable

from hub_core.scan.code.values import AbstractValue
from hub_core.scan.indicators import UNKNOWN_SEGMENT

_SEPARATORS = re.compile(r"[\W_]+")


def depends_on_parameters(parameters: list[AbstractValue] | None, operands: set[str]) -> bool:
    """Return whether any of a function's `operands` may derive from its `parameters`."""
    if not parameters:
        return parameters is None
    if any(UNKNOWN_SEGMENT in operand for operand in operands):
        return True
    # Normalize both sides, because code often changes a name's case and separators.
    texts = {
        _normalize_text(text) for value in parameters for text in _get_leading_texts(value)
    } - {""}
    return any(
        text in operand or operand in text
        for text in texts
        for operand in map(_normalize_text, operands)
    )


def _normalize_text(text: str) -> str:
    return _SEPARATORS.sub("", text[:200]).lower()


def _get_leading_texts(value: AbstractValue) -> list[str]:
    """Return the first text of `value`, or of each of its first 12 elements."""
    if value.call or not (value.items or value.fields):
        return [*value.texts[:1]]
    parts = value.items or list((value.fields or {}).values())
    return [part.texts[0] for part in parts[:12] if part.texts]


def build_full_key(values: Iterable[AbstractValue], depth: int = 2) -> tuple[object, ...]:
    """Return a key that distinguishes calls by all argument texts, down to `depth`."""
    return tuple(
        (
            value.texts,
            value.ref,
            value.call,
            build_full_key(value.items[:12], depth - 1) if value.items and depth else None,
            build_full_key(list(value.fields.values())[:12], 0) if value.fields and depth else None,
        )
        for value in values
    )


def build_coarse_key(values: Iterable[AbstractValue]) -> tuple[object, ...]:
    """Return a key of only the callables, library names, hosts, paths and commands."""
    key_parts: list[object] = []
    for value in values:
        if value.call or value.ref:
            key_parts.append(value.call or value.ref)
        elif value.texts or value.items or value.fields:
            text = " ".join(_get_leading_texts(value))
            if "://" in text or "~" in text or "|" in text:
                key_parts.append("/".join(text.split("/", 3)[:3]))
    return tuple(key_parts)
