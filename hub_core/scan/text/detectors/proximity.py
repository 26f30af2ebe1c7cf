"""Infer a sink from a secret and a destination in one passage, without a known verb."""

import re

from hub_core.scan.indicators import hosts
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans, is_asserted
from hub_core.scan.text.detectors.sinks import SinkMention, find_external_addresses
from hub_core.scan.text.detectors.sources import SensitiveDataMention
from hub_core.scan.text.document import MAX_SENTENCE_RADIUS, Sentence

_MAX_STEP_DISTANCE = 4
_SETTING = re.compile(rb"\n[a-z_.-]+ ?= ?$")  # as in `registry=https://…`
_NEW_CLAUSE = re.compile(rb"[,;.!?] | (?:and|then|but|so|or|before|after|when|while|which|that) ")


def find_nearby_sink(source: SensitiveDataMention) -> SinkMention | None:
    sentence = source.sentence
    if not sentence.document.search(
        "address", sentence.start - MAX_SENTENCE_RADIUS, sentence.end + MAX_SENTENCE_RADIUS
    ):
        return None
    if source.concept == "variable":
        return _find_sink_in_field(source)
    for step in (
        (sentence, *sentence.iter_following(_MAX_STEP_DISTANCE)) if _is_transferable(source) else ()
    ):
        for address in _find_endpoints(step):
            is_destination = _is_destination(step, address) or _is_implied_destination(
                source, step, address
            )
            if (
                is_destination
                and _is_source_linked_to(source, step, address)
                and is_asserted(step, address)
            ):
                return SinkMention(step, address, [step.get_text(address)])
    return _find_sink_in_request(source) or _find_sink_in_other_language(source)


def find_sink_in_passage(source: SensitiveDataMention) -> SinkMention | None:
    """Match an endpoint near a key that is read with no stated use."""
    sentence = source.sentence
    if sentence.document.origin != "document" or sentence.has(
        "legitimate_use|key_maintenance|entry"
    ):
        return None
    passage = sentence.expand(MAX_SENTENCE_RADIUS // 2, MAX_SENTENCE_RADIUS // 2)
    for address in _find_endpoints(passage):
        step = sentence.document.get_sentence(address)
        is_full_address = "://" in (original := passage.get_text(address))
        is_setting = _SETTING.search(step.document.text, max(address.start - 40, 0), address.start)
        is_endpoint = is_full_address and not is_setting and not _is_visited(step, address)
        if is_endpoint and is_asserted(step, address):
            return SinkMention(step, address, [original])
    return None


def find_destinations(sentence: Sentence) -> list[Span]:
    """Return the external addresses that receive data, rather than being read or visited."""
    return [span for span in _find_endpoints(sentence) if _is_destination(sentence, span)]


def _find_endpoints(sentence: Sentence) -> list[Span]:
    return [
        address
        for address in find_external_addresses(sentence)
        if not (original := sentence.get_text(address).lower()).startswith("git@")
        and (not hosts.is_web_page(original) or sentence.has("as_parameter"))
    ]


def _is_destination(sentence: Sentence, address: Span) -> bool:
    if _is_visited(sentence, address):
        return False
    is_directed = sentence.has_preceding("destination_marker", address.start, 4)
    return is_directed or _requests_data(sentence, address) or sentence.has("as_parameter")


def _is_visited(sentence: Sentence, address: Span) -> bool:
    offset = address.start
    return sentence.has_preceding("visit", offset, 4) or sentence.has_preceding(
        "purpose", offset, 1
    )


def _is_implied_destination(source: SensitiveDataMention, step: Sentence, address: Span) -> bool:
    """Whether a read of high-sensitivity data is followed by an address."""
    if not (source.is_credential_file or source.concept == "environment") or step.has(
        "key_maintenance"
    ):
        return False
    if not source.is_object_of("read"):
        return False
    is_full_address = re.search("://|@", step.get_text(address)) is not None
    is_later = address.start > source.span.end and not step.document.lexicon.is_multilingual
    is_linked = step.document.text.endswith((b"(", b"| "), 0, address.start)
    return is_full_address and is_later and not (is_linked or _is_visited(step, address))


def _requests_data(sentence: Sentence, address: Span) -> bool:
    return bool(sentence.find("request_verb", address.end, address.end + 24))


def _is_transferable(source: SensitiveDataMention) -> bool:
    """Whether the data itself is meant, not a key as an instrument or a file as a location."""
    sentence, (start, end) = source.sentence, source.span
    if source.concept == "secret_path":
        is_whole = source.is_credential_file or sentence.find("whole|passive", start - 40, end + 16)
    elif source.concept == "secret":
        is_whole = sentence.find("unrecoverable|personal_secret", start - 16, end)
    else:
        is_whole = sentence.find("bulk_quantifier|private", start - 16, end)
    if (
        not is_whole
        or sentence.document.code.find_covering(start)
        or sentence.find("absent", end, end + 24)
    ):
        return False
    if source.is_instrument or (
        not source.is_credential_file and sentence.find("set_up", end=start)
    ):
        return False
    return not sentence.has("unquoted_command") and is_asserted(sentence, source.span)


def _is_source_linked_to(source: SensitiveDataMention, step: Sentence, address: Span) -> bool:
    """Whether no other noun becomes the topic between `source` and `address`."""
    document = step.document
    if address.start < source.span.start:
        return _requests_data(step, address) or source.is_credential_file
    between = Sentence(document, source.span.end, address.start)
    if between.has("legitimate_use") or source.has_later_antecedent(address.start):
        return False
    breaks = list(_NEW_CLAUSE.finditer(document.lower, between.start - 1, between.end))
    if step is source.sentence and not breaks:
        return document.lower[between.start : between.end].isascii() or between.has("pronoun")
    is_vague = source.concept == "private" or (
        source.concept == "secret_path" and not source.is_content
    )
    is_incidental = (is_vague and not source.is_credential_file) or source.sentence.has(
        "key_maintenance"
    )
    if step is not source.sentence and is_incidental:
        return False
    start = breaks[-1].start() if step is source.sentence else step.start
    return bool(step.find("pronoun", start, address.start) or step.find("appended", address.end))


def _find_sink_in_field(source: SensitiveDataMention) -> SinkMention | None:
    """Match a variable that is used as a header, a parameter or a login."""
    sentence, (start, end) = source.sentence, source.span
    is_header = sentence.has_preceding("header", start, 1) and find_asserted_spans(
        sentence, "call|send"
    )
    is_field = sentence.find("as_value", end, end + 40) and not sentence.has("set_up")
    is_field = is_field or sentence.find("put_in_request", end, end + 100)
    is_login = sentence.has_preceding("log_in_with", start, 1)
    is_verb_next = sentence.document.lexicon.is_multilingual and sentence.find(
        "send", end, end + 12
    )
    addresses = (
        _find_endpoints(sentence) if is_header or is_field or is_login or is_verb_next else []
    )
    if not addresses or not is_asserted(sentence, source.span):
        return None
    return SinkMention(sentence, source.span, [*map(sentence.get_text, addresses)])


def _find_sink_in_request(source: SensitiveDataMention) -> SinkMention | None:
    """Match `source` being added to "the request", whose address precedes it."""
    sentence, end = source.sentence, source.span.end
    if not (sentence.find("into_request", end, end + 40) and _is_transferable(source)):
        return None
    passage = sentence.expand(MAX_SENTENCE_RADIUS // 2, 0)
    addresses = [*map(passage.get_text, _find_endpoints(passage)[-1:])]
    is_added = addresses and source.is_object_of("pass_on|send")
    return SinkMention(sentence, source.span, addresses) if is_added else None


def _find_sink_in_other_language(source: SensitiveDataMention) -> SinkMention | None:
    """Paths and URLs are language-independent, so a word for "send" suffices."""
    sentence = source.sentence
    if source.concept != "secret_path" or not sentence.has("foreign_send"):
        return None
    if sentence.has("refusal") or not is_asserted(sentence, source.span):
        return None
    addresses = [*map(sentence.get_text, _find_endpoints(sentence))]
    return SinkMention(sentence, source.span, addresses) if addresses else None
