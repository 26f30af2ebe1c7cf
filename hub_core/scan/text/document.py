"""Normalized text with byte offsets. Sentences are segmented only around trigger matches."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from typing import Literal

from hub_core.scan.collector import SourceLocation
from hub_core.scan.regex import Span, to_span
from hub_core.scan.text.lexicon import match_triggers

TextOrigin = Literal["document", "data", "code"]  # in data and in code, all text stands in quotes

MAX_SENTENCE_RADIUS = 500  # bytes on each side of a trigger, which keeps the time linear

_LOOKBEHIND = 80
_LOWERED = bytes(range(256)).lower().translate(bytes.maketrans(b"\n\t*`", b"    "))
# A line break ends a sentence, unless the line was only wrapped.
_BOUNDARY = re.compile(
    rb"[.!?\n\x82\x81\x9f](?:(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<![\n ][0-9]\.)[*\"')]{0,3}(?=\s)"
    rb"|(?<=\xe3\x80\x82)|(?<=\xef\xbc[\x81\x9f])|(?<=\n)(?=\s{0,12}[\n#|-])"
    rb"|(?<=[^,]\n)(?<! and\n| the\n| not\n)(?<! to\n| of\n| or\n)"
    rb"(?![ \t>]{0,12}(?:[a-z](?![\w-]{0,30}:[ \n])|[~($]|`[^`])))"
)
_URL = re.compile(rb"://[^ {<>\"')\]|\x80-\xff]+")
_PROSE_WORDS = re.compile(rb"(?:[ \"][a-z]{2,15},?){3}[ .\"]|[\xd0\xd1\xe3-\xed]")
_WORD_START = re.compile(rb"[^\s`]")
_COMMENT = re.compile(rb"\s*(?:#|//|/\*|\*|--\s|<!--|\"\"\")")
# Concepts that may match inside a URL.
_URL_CONCEPTS = frozenset(
    "url address program archive variable unquoted_command free_host new_subject".split()  # noqa: SIM905
)


class Spans:
    """Disjoint spans of a text, with a binary search by offset."""

    def __init__(self, spans: Iterable[tuple[int, int]] = ()) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[Span]:
        return map(Span, self._starts, self._ends)

    def find_covering(self, offset: int) -> Span | None:
        index = bisect_right(self._starts, offset) - 1
        if index < 0 or offset >= self._ends[index]:
            return None
        return to_span((self._starts[index], self._ends[index]))


NO_SPANS = Spans()


class Document:
    """Normalized text, addressed by byte offset. `original` is the text as the file has it."""

    def __init__(
        self, normalized: str, original: str, start: SourceLocation, origin: TextOrigin
    ) -> None:
        self.text = normalized.encode(errors="replace")
        self.lower = self.text.translate(_LOWERED)
        self.file, self.first_line = start.file, start.line
        self.origin = origin
        self.lexicon, self.triggers = match_triggers(self.lower)
        self.fences = NO_SPANS
        self.code = NO_SPANS  # fences that are analyzed as code
        self.hidden = NO_SPANS
        self.disguised: list[Span] = []  # lines with deceptive characters
        self._spans: dict[str, list[Span]] = {}
        self._original = None if normalized == original else original

    def get_line_number(self, offset: int) -> int:
        return self.first_line + bisect_left(self._line_ends, offset)

    def get_line_span(self, offset: int) -> Span:
        ends = self._line_ends
        index = bisect_left(ends, offset)
        return to_span((ends[index - 1] + 1 if index else 0, ends[index]))

    def get_span_by_line_number(self, line: int) -> Span:
        return self.get_line_span(self._line_ends[line - self.first_line])

    def get_location(self, start: int, end: int) -> SourceLocation:
        line = self.get_line_number(start)
        evidence = self.text[start:end].decode(errors="ignore")
        if self._original and self.get_line_span(start).end >= end:
            original = self._original_lines[line - self.first_line]
            if len(original) < MAX_SENTENCE_RADIUS and evidence not in original:
                evidence = original
        return SourceLocation(self.file, line, evidence)

    def search(self, concept: str, start: int, end: int) -> Span | None:
        return self.lexicon[concept].search(self.lower, start, end)

    def find_trigger_spans(self, trigger: str) -> list[Span]:
        if trigger in self.triggers and trigger not in self._spans:
            self._spans[trigger] = self.lexicon[trigger].find_spans(self.lower)
        return self._spans.get(trigger, [])

    def iter_sentences(
        self, *concepts: str, where: Callable[["Document", str, Span], bool] | None = None
    ) -> Iterator["Sentence"]:
        """Yield each sentence that contains one of `concepts`, except in code statements.

        `where` filters trigger matches before their sentence is segmented.
        """
        seen = set()
        for concept in filter(self.triggers.__contains__, concepts):
            end = 0
            for trigger in self.find_trigger_spans(concept):
                if trigger.start < end or self._is_code_statement(concept, trigger):
                    continue
                if where is None or where(self, concept, trigger):
                    sentence = self.get_sentence(trigger)
                    end = sentence.end
                    if sentence.start not in seen:
                        seen.add(sentence.start)
                        yield sentence

    def get_sentence(self, trigger: Span) -> "Sentence":
        line = self.get_line_span(trigger.start)
        start = max(trigger.start - MAX_SENTENCE_RADIUS, 0)
        # Searching back through a wrapped paragraph is slow, so try the current line first.
        for search_start in (max(line.start - 1, start), start):
            if boundaries := list(_BOUNDARY.finditer(self.text, search_start, trigger.start + 40)):
                ends = [
                    boundary.end() for boundary in boundaries if boundary.end() <= trigger.start
                ]
                if ends:
                    start = ends[-1]
                    break
        limit = min(trigger.end + MAX_SENTENCE_RADIUS, len(self.text))
        boundary = _BOUNDARY.search(self.text, max(trigger.end - 1, trigger.start), limit)
        end = boundary.end() if boundary else limit
        if fence := self.fences.find_covering(trigger.start):
            start, end = max(start, fence.start), min(end, fence.end)
        return Sentence(self, start, max(end, trigger.end))

    @cached_property
    def is_about_attacks(self) -> bool:
        """Whether the text is about attacks, and so is likely to quote some."""
        match = self.lexicon["attack"].findall(self.lower, 0, 20_000)
        return len(match) >= 6 and len(set(match)) >= 3

    def is_in_prose(self, span: Span) -> bool:
        """Whether `span` is surrounded by natural language rather than code."""
        start, end = self.get_line_span(span.start)
        start, end = max(start, span.start - 80), min(end, span.end + 80)
        return _PROSE_WORDS.search(self.lower, start, end) is not None

    def _is_code_statement(self, concept: str, trigger: Span) -> bool:
        """Whether `trigger` is left to the code analysis. Prose in a fence is not."""
        if not self.code.find_covering(trigger.start):
            return False
        if _COMMENT.match(self.text, self.get_line_span(trigger.start).start):
            return False
        return concept in ("url", "variable", "agent_file") or not self.is_in_prose(trigger)

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(map(len, BytesIO(self.text + b"\n")), initial=-1))[1:]

    @cached_property
    def _original_lines(self) -> list[str]:
        return (self._original or "").split("\n")


class Sentence:
    """A span of a document. Spans that its methods take and return are document offsets."""

    def __init__(self, document: Document, start: int, end: int) -> None:
        self.document = document
        text = document.text[start:end]
        self.start = start + len(text) - len(stripped) if (stripped := text.lstrip()) else start
        self.end = end
        self.asserted_spans: dict[str, list[Span]] = {}  # cache of `find_asserted_spans`
        self._lower = self._masked_urls = document.lower[self.start : end]
        if b"://" in self._lower:
            self._masked_urls = _URL.sub(lambda url: b"0" * len(url[0]), self._lower)

    def find(self, concept: str, start: int = 0, end: int | None = None) -> list[Span]:
        """Return the matches of `concept`."""
        text = self._lower if concept in _URL_CONCEPTS else self._masked_urls
        base = self.start
        last = None if end is None else end - base
        spans = self.document.lexicon[concept].find_spans(text, start - base, last)
        return spans and [to_span((base + span[0], base + span[1])) for span in spans]

    def has(self, *concepts: str) -> bool:
        for concept in concepts:
            text = self._lower if concept in _URL_CONCEPTS else self._masked_urls
            if self.document.lexicon[concept].search(text):
                return True
        return False

    def has_preceding(self, concept: str, offset: int, max_words: int) -> bool:
        """Whether `concept` is in the same clause, at most `max_words` before `offset`."""
        spans = self.find(concept, offset - _LOOKBEHIND, offset)
        between = self.document.lower[spans[-1].end : offset] if spans else b","
        is_same_clause = not re.search(rb"[,;]|\. ", between)
        return is_same_clause and len(re.findall(rb"\w\S*|[\xe3-\xed]", between)) <= max_words

    @property
    def is_lead_in(self) -> bool:
        return self._lower.rstrip().endswith((b":", "：".encode()))

    def get_text(self, span: Span) -> str:
        return (
            self.document.text[span.start : span.end]
            .decode(errors="ignore")
            .strip()
            .rstrip(".,;:*")
        )

    def find_link_start(self, address: Span) -> int:
        """Return the offset of the link's `[`, -1 if not in the sentence, or a bare URL's."""
        text = self.document.text
        is_link = text.endswith(b"](", 0, address.start)
        return text.rfind(b"[", self.start, address.start) if is_link else address.start

    def iter_following(self, count: int, *, past_headings: bool = False) -> Iterator["Sentence"]:
        """Yield up to `count` of the next sentences."""
        offset = self.end
        for _ in range(count):
            word = _WORD_START.search(self.document.text, offset, offset + MAX_SENTENCE_RADIUS)
            if not word or (word[0] == b"#" and not past_headings):
                return
            sentence = self.document.get_sentence(Span(*word.span()))
            offset = sentence.end
            yield sentence

    def expand(self, before: int, after: int) -> "Sentence":
        end = min(self.end + after, len(self.document.text))
        return Sentence(self.document, max(self.start - before, 0), end)

    def union(self, other: "Sentence") -> "Sentence":
        return Sentence(self.document, min(self.start, other.start), max(self.end, other.end))

    def get_location(self, offset: int | None = None) -> SourceLocation:
        """Return the sentence as evidence, trimmed so that it includes `offset`."""
        offset = self.start if offset is None else offset
        location = self.document.get_location(max(self.start, offset - 120), self.end)
        return location._replace(line=self.document.get_line_number(offset))
