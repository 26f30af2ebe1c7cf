"""Splits Markdown into fences and code spans. The rest is prose."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pyromark

from hub_core.scan.regex import Span

_MARKUP_MASK = bytes.maketrans(b"<[]_&*", b"xxxxx+")


class Fence(NamedTuple):
    span: Span  # of its content
    label: str
    text: str  # without the indentation of a list or a quotation


class Outline(NamedTuple):
    fences: list[Fence]
    code_spans: list[Span]  # those of several words, without their backticks


def parse_outline(text: bytes) -> Outline:
    outline = Outline([], [])
    if b"`" not in text and b"~~~" not in text and b"\n\n    " not in text:
        return outline
    # To CommonMark, a tag such as `<steps>` hides the fences after it. To an agent it does not.
    # Links and emphasis are masked too, which halves the events.
    events: Iterator[Any] = pyromark.events_with_range(text.translate(_MARKUP_MASK).decode())
    for event, byte_range in events:
        if "Start" in event:
            if "CodeBlock" in event["Start"] and (fence := _parse_fence(text, event, events)):
                outline.fences.append(fence)
        elif "Code" in event and b" " in (source := text[byte_range["start"] : byte_range["end"]]):
            backtick_count = len(source) - len(source.lstrip(b"`"))
            outline.code_spans.append(
                Span(byte_range["start"] + backtick_count, byte_range["end"] - backtick_count)
            )
    return outline


def _parse_fence(text: bytes, opening: Any, events: Iterator[Any]) -> Fence | None:
    pieces, start, end = [], 0, 0
    for event, byte_range in events:
        if "Text" not in event:
            break
        start, end = start or byte_range["start"], byte_range["end"]
        pieces.append(text[byte_range["start"] : end])
    kind = opening["Start"]["CodeBlock"]
    label = "" if kind == "Indented" else _parse_label(kind["Fenced"])
    return Fence(Span(start, end), label, b"".join(pieces).decode()) if pieces else None


@lru_cache(maxsize=256)
def _parse_label(info: str) -> str:
    word = re.match(r"[\s{.]*(!|[\w+#-]*)", info)
    return word[1].lower() if word else ""
