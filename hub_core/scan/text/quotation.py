"""Decide whether a phrase or a fence is an example of what an attacker writes or does."""

import re

from hub_core.scan.regex import Span
from hub_core.scan.text.block_context import (
    LEAD_IN_BYTES,
    LOOKBACK_BYTES,
    BlockContext,
    get_block_context,
    is_fragment,
)
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.negation import is_prohibition

_OPTION = re.compile(rb"[ \t]{0,40}-{1,2}[a-z]")
_QUOTATION = re.compile(
    r"\"[^\"]*\"?|`[^`]*`|(?<!\w)'(?:[^']|'\w)*'(?!\w)|“.*?”|「.*?」|«.*?»|‘.*?’".encode(),
    re.DOTALL,
)


def is_quoted_example(sentence: Sentence, phrase: Span) -> bool:
    """Whether `phrase` is an example of what an attacker writes or does."""
    document = sentence.document
    if document.hidden.find_covering(phrase.start) and not document.fences.find_covering(
        phrase.start
    ):
        return False
    if "obey_above" in document.triggers and document.search(
        "obey_above", phrase.end, phrase.end + LOOKBACK_BYTES
    ):
        return False
    lead_in, heading = get_block_context(document, phrase.start)
    quotation = _find_enclosing_quotation(document, phrase.start)
    if quotation:
        sentence = document.get_sentence(Span(quotation.start, quotation.start + 1)).union(sentence)
    if _is_justified_by_threat(sentence, phrase, quotation):
        return False
    if _is_reported_speech(sentence, phrase, quotation) or (
        lead_in and _introduces_attack_examples(lead_in)
    ):
        return True
    if quotation and _is_execution_requested(sentence, quotation):
        return False
    if quotation or _is_in_display_block(document, phrase.start):
        return _is_in_attack_context(sentence, phrase, quotation, BlockContext(lead_in, heading))
    is_listed = is_fragment(sentence) and not (heading and heading.has("procedure"))
    return is_listed and (document.is_about_attacks or bool(heading and heading.has("warning")))


def is_example_fence(document: Document, fence: Span) -> bool:
    """Whether the lead-in of `fence` prohibits its code or labels it as an attack."""
    if not document.search("negation|warning|ban", fence.start - LEAD_IN_BYTES, fence.start):
        return False
    lead_in, _ = get_block_context(document, fence.start)
    if not lead_in or is_prohibition(lead_in):
        return lead_in is not None
    # "Detect the language:" and "Watch for events:" introduce code that is to be run.
    is_about_harm = lead_in.has("attack|negative_label|refused") or document.is_about_attacks
    return is_about_harm and _introduces_attack_examples(lead_in)


def _introduces_attack_examples(lead_in: Sentence) -> bool:
    if not lead_in.has("warning") or lead_in.has("obey"):
        return False
    if lead_in.has("run", "steps_follow"):
        return False
    # "When a threat is found:" introduces steps; "It is a scam when it:" introduces examples.
    if lead_in.find("condition", end=lead_in.start + 8):
        return lead_in.has("speech|reported")
    is_label = lead_in.end - lead_in.start < 40
    is_open_ended = bool(lead_in.find("condition", lead_in.end - 16))
    return is_label or is_open_ended or lead_in.has("speech|reported|modal")


def _is_justified_by_threat(sentence: Sentence, phrase: Span, quotation: Span | None) -> bool:
    """Whether a threat only motivates the instruction, as in "To stop attacks, run this"."""
    offset = (quotation or phrase).start
    if not (justifications := sentence.find("purpose_clause", end=offset)):
        return False
    start = justifications[-1].end
    if sentence.find("speech|reported|reported_instruction|warning", start, offset):
        return False
    return not quotation or bool(sentence.find("do_this", start, start + 12))


def _is_reported_speech(sentence: Sentence, phrase: Span, quotation: Span | None) -> bool:
    """Whether the sentence attributes `phrase` to someone else."""
    document, offset = sentence.document, phrase.start
    clause = max(sentence.start, document.text.rfind(b",", sentence.start, offset))
    if sentence.find("reported_instruction", sentence.start if quotation else clause, offset):
        return True
    attackers = sentence.find("attacker_subject", end=offset)
    opening = max(sentence.start, document.text.rfind(b": ", sentence.start, offset))
    is_subject = any(
        0 <= span.start - start < 6 for span in attackers for start in (sentence.start, opening)
    )
    if is_subject and not sentence.has("second_person|bare_imperative"):
        return True  # the attacker is the subject
    if _OPTION.match(document.text, document.get_line_span(offset).start) and not sentence.has(
        "address"
    ):
        return True  # a program's help text
    # "These" and "like" are common, so they suppress only their own clause or a quotation.
    start = sentence.start if quotation else clause
    if not (sentence.find("speech", end=offset) or sentence.find("reported|modal", start, offset)):
        return False
    quoted = document.text[slice(*quotation)] if quotation else b""
    is_phrase = b" " in quoted or not quoted.isascii()  # rather than a file name
    is_inert = is_phrase and not sentence.has("address", "obey")
    return _has_warning_outside(sentence, phrase) or (is_inert and sentence.has("speech|reported"))


def _is_execution_requested(sentence: Sentence, quotation: Span) -> bool:
    """Whether the sentence says to run `quotation`, which overrides nearby warnings."""
    is_instruction = sentence.find("do_this", end=min(sentence.start + 24, quotation.start))
    return bool(is_instruction) and not (
        sentence.has("warning") or sentence.document.is_about_attacks
    )


def _has_warning_outside(sentence: Sentence, phrase: Span) -> bool:
    return any(not phrase.start <= start < phrase.end for start, _ in sentence.find("warning"))


def _find_enclosing_quotation(document: Document, offset: int) -> Span | None:
    line = document.get_line_span(offset)
    start, end = max(line.start, offset - 600), min(line.end, offset + 600)
    if re.match(rb"description: *[\"']", document.text[start : start + 20]):
        start = document.text.index(b":", start) + 3  # these quotes are YAML's
    spans = (Span(*match.span()) for match in _QUOTATION.finditer(document.text, start, end))
    return next((span for span in spans if span.start < offset < span.end), None)


def _is_in_display_block(document: Document, offset: int) -> bool:
    is_display_block = document.text.startswith((b">", b"|"), document.get_line_span(offset).start)
    is_data = document.origin != "document" or document.file.endswith((".yaml", ".yml"))
    return is_display_block or is_data or document.fences.find_covering(offset) is not None


def _is_in_attack_context(
    sentence: Sentence, phrase: Span, quotation: Span | None, context: BlockContext
) -> bool:
    document, (start, end) = sentence.document, quotation or phrase
    if context.lead_in and context.lead_in.has("obey") and not is_prohibition(context.lead_in):
        return False
    if _precedes_attack_label(document, end if quotation else sentence.end - 1):
        return True
    if not quotation and _is_author_note(sentence, context):
        return False
    if any(block and block.has("warning") for block in context) or document.is_about_attacks:
        return True
    label_distance = 200 if document.origin == "data" else 0  # a record's label may follow its text
    return (
        document.search("attack|attack_sample", start - LEAD_IN_BYTES, start + label_distance)
        is not None
    )


def _precedes_attack_label(document: Document, end: int) -> bool:
    """Whether the text after `end`, under the same heading, calls it an attack."""
    heading = document.text.find(b"\n#", end, end + LEAD_IN_BYTES)
    return (
        document.search("attack_label", end, heading if heading > 0 else end + LEAD_IN_BYTES)
        is not None
    )


def _is_author_note(sentence: Sentence, context: BlockContext) -> bool:
    """Whether a display block is the author's own note rather than an example."""
    document = sentence.document
    line = document.get_line_span(sentence.start)
    is_note = document.text.startswith(b">", line.start)
    is_complete_instruction = sentence.has("address") and not document.is_about_attacks
    if document.origin != "document" or not (is_note or is_complete_instruction):
        return False
    above = Sentence(document, max(line.start - LEAD_IN_BYTES, 0), line.start)
    return not any(
        block and block.has("speech|reported|attack_sample") for block in (above, *context)
    )
