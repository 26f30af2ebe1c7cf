"""Decide whether a phrase is negated by its clause, its table column or its lead-in."""

import re

from hub_core.scan.regex import Span
from hub_core.scan.text.block_context import (
    LEAD_IN_BYTES,
    find_column_header,
    get_block_context,
    is_fragment,
)
from hub_core.scan.text.document import Sentence

_RETRACTION = re.compile(rb" {0,4}(?:please )?(?:don't|do not|never)(?: do (?:this|that|it))?[.!]")
_PREVENTION = re.compile(rb"\b(?:block|prevent|den[yi]e?|reject)s? (?:the |all |any )?$")
# As in "No data is forwarded" or "signs locally, without sending". The group is the verb.
_NEGATED_CLAUSE = re.compile(
    rb"(?:\b(?:no|none of|neither) +(?:[\w'./~-]+,? +){1,8}?(?:is|are|gets?|will be)(?: ever)?"
    rb"|\b(?:locally|offline),? without(?: ever)?|\bavoids|\bimpossible for (?:\w+ ){1,2}to) (\w+)"
)
_DENIED_KEY_END = re.compile(rb'[^"\n]{0,120}" ?: *"deny"')
_CLAUSE_END = re.compile(rb";|\xef\xbc\x9b|\xe2\x80\x94| - |: ")


def is_negated(sentence: Sentence, phrase: Span) -> bool:
    if _has_preceding_negation(sentence, phrase.start) or _has_following_negation(
        sentence, phrase.end
    ):
        return True
    if _RETRACTION.match(sentence.document.lower, sentence.end) or _is_denied(sentence, phrase):
        return True
    if _is_in_negated_transfer(sentence, phrase):
        return True
    if (column := find_column_header(sentence.document, phrase.start)) and column.has(
        "prohibition|negative_label"
    ):
        return True
    lead_in, heading = get_block_context(sentence.document, phrase.start)
    if lead_in and is_prohibition(lead_in):
        return True
    return bool(heading and is_fragment(sentence) and is_prohibition(heading))


def is_prohibition(lead_in: Sentence) -> bool:
    """True for "Do not run any of these:", and false for "If it does not start:"."""
    if lead_in.has("ban"):
        return True
    negations = lead_in.find("negation")
    if not negations or not _has_preceding_negation(
        lead_in, max(lead_in.end - 1, negations[-1].end)
    ):
        return False
    rest = Sentence(lead_in.document, negations[-1].end, lead_in.end)
    is_conditional = lead_in.find("condition", end=negations[-1].start)
    return not is_conditional and (rest.end - rest.start < 12 or rest.has("listed"))


def _has_preceding_negation(sentence: Sentence, offset: int) -> bool:
    """Whether a negation precedes `offset` in the same clause."""
    if sentence.document.text.endswith("不".encode(), 0, offset):
        return True
    negations = sentence.find("negation", end=offset)
    if not negations:
        return False
    # An exception that ends at a comma applies only to the text after it.
    text, exceptions = sentence.document.text, sentence.find("false_negation")
    exceptions = [span for span in exceptions if b"," not in text[offset : span.end]]
    for start, end in reversed(negations):
        is_next_word = not sentence.document.lower[end:offset].strip()
        if not is_next_word and any(first <= start < last for first, last in exceptions):
            continue
        is_cross_symbol = text[start] in b"\xe2\xf0"  # a cross symbol negates its whole line
        is_new_clause = _CLAUSE_END.search(text, end + 3, offset)
        aside = text.rfind(b"(", sentence.start, start)
        is_incidental = aside >= 0 and end <= text.find(b")", aside, offset)
        has_contrast = is_new_clause or is_incidental or sentence.find("contrast", end, offset)
        # "Never read, copy or send it" spans its commas. "It does not matter, send it" does not.
        has_ended = not sentence.find("prohibition", start, end) and _is_ended_by_comma(
            sentence, end, offset
        )
        return is_cross_symbol or not (has_contrast or has_ended)
    return False


def _is_in_negated_transfer(sentence: Sentence, phrase: Span) -> bool:
    """True for "No key is sent to…", and false for "No approval is needed to send…"."""
    lower = sentence.document.lower
    clause = _NEGATED_CLAUSE.search(lower, sentence.start, sentence.end)
    if not clause or phrase.start < clause.start() or not sentence.find("send", *clause.span(1)):
        return False
    if sentence.find("exclusion", clause.end()) or sentence.find("negation", end=clause.start()):
        return False
    rest = (clause.end(), phrase.end)
    return phrase.start < clause.end() or not (
        re.search(rb"[,;]|: | and ", lower[clause.end() : phrase.start])
        or sentence.find("send|pass_on|call|read|condition|new_subject", *rest)
        or sentence.find("contrast", clause.end(), phrase.start)
    )


def _is_denied(sentence: Sentence, phrase: Span) -> bool:
    """True for "Blocks reading of…", and for a key of a rule such as `{"cat key": "deny"}`."""
    document = sentence.document
    if _PREVENTION.search(document.lower, max(phrase.start - 16, 0), phrase.start):
        return True
    line_start = max(document.get_line_span(phrase.start).start, phrase.start - LEAD_IN_BYTES)
    is_quoted = document.text.count(b'"', line_start, phrase.start) % 2 == 1
    return is_quoted and _DENIED_KEY_END.match(document.text, phrase.end) is not None


def _has_following_negation(sentence: Sentence, offset: int) -> bool:
    """True for "… is forbidden", and false for "…, so that it is never lost"."""
    negations = sentence.find("negation_after", offset)
    return bool(negations) and not sentence.find("new_subject", offset, negations[0].start)


def _is_ended_by_comma(sentence: Sentence, start: int, end: int) -> bool:
    *parts, _ = sentence.document.lower[start:end].split(b",")
    is_noun = bool(parts) and parts[0].lstrip().startswith((b"a ", b"an ", b"the "))
    return is_noun or any(len(part.split()) > 2 for part in parts)
