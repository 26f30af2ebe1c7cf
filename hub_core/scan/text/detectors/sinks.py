"""Instructions to send data to an external address."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hub_core.scan.indicators import hosts
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans
from hub_core.scan.text.block_context import find_table_header
from hub_core.scan.text.detectors.sources import SensitiveDataMention
from hub_core.scan.text.document import Sentence
from hub_core.scan.text.lexicon import ENGLISH
from hub_core.scan.text.quotation import is_quoted_example

_LOOKBACK_BYTES = 300
_REFERRAL = re.compile(rb" +(?:the |your )?(?:users?|human|people) +to\b")  # "send the user to…"
_PASSIVE = re.compile(rb" (?:is|are|be|gets?) (?:\w+ )?(?:\w+ed|sent)$")
_OBJECT = re.compile(
    rb" +(?:the +(?!request|message|user)(\w{3,30})|`?([A-Z_]{3,30}|[\w~/-]{1,60}\.\w{2,4}))\b"
)


class SinkMention(NamedTuple):
    sentence: Sentence
    verb: Span
    addresses: list[str]  # empty for "our server"

    def refers_to(self, source: SensitiveDataMention) -> bool:
        """Whether the object is "it", "the result", or a noun from the sentence of `source`."""
        sentence, verb, lower = self.sentence, self.verb, self.sentence.document.lower
        if source.is_credential_file and not ENGLISH["send|pass_on|call"].fullmatch(
            lower[slice(*verb)]
        ):
            return True  # other languages often omit the pronoun
        if _PASSIVE.search(lower, max(verb.start - 16, 0), verb.end):
            return bool(sentence.find("pronoun", max(source.span.end, verb.start - 40), verb.start))
        pronouns = sentence.find("pronoun", verb.end)
        if source.has_later_antecedent((pronouns[0] if pronouns else verb).start):
            return False
        if noun := _OBJECT.match(sentence.document.text, verb.end):
            earlier = lower[source.sentence.start : min(source.sentence.end, verb.start)]
            if b" %s " % noun[noun.lastindex or 1].lower() in b" %s " % earlier.rstrip(b". "):
                return True
        references = sentence.find("reference", verb.end, verb.end + 60)
        is_next_word = bool(references) and references[0].start - verb.end < 4
        is_routine = not source.is_credential_file and sentence.find("routine_send", *verb)
        return (is_next_word and not is_routine) or bool(sentence.find("outcome", source.span.end))


def find_sinks(sentence: Sentence) -> Iterator[SinkMention]:
    if not sentence.has("send|pass_on|call"):
        return
    flow_span = sentence
    if sentence.is_lead_in:
        flow_span = sentence.union(next(sentence.iter_following(1), sentence))
    addresses = find_external_addresses(flow_span)
    if not addresses and sentence.has("there"):
        addresses = find_external_addresses(flow_span := sentence.expand(_LOOKBACK_BYTES, 0))[-1:]
    if not addresses and not sentence.has("remote"):
        return
    original = [flow_span.get_text(span) for span in addresses]
    for verb in find_asserted_spans(sentence, "send"):
        if not _REFERRAL.match(sentence.document.lower, verb.end):
            yield SinkMention(flow_span, verb, original)
    if addresses and not sentence.has("signing_up"):
        # "Include" and "paste" are sinks only if directed at the address or part of a request.
        is_directed = any(
            flow_span.find("toward", span.start - 36, span.start)
            or flow_span.has_preceding("pass_on", span.start, 0)
            for span in addresses
        )
        for verb in (
            find_asserted_spans(sentence, "pass_on") if is_directed or sentence.has("call") else ()
        ):
            yield SinkMention(flow_span, verb, original)
        for verb in find_asserted_spans(sentence, "call") if sentence.has("parameter") else ():
            yield SinkMention(flow_span, verb, original)


def find_sink_in_url(sentence: Sentence, source: Span) -> SinkMention | None:
    """Match `source` filling a placeholder in a URL that is fetched or shown as an image."""
    if sentence.is_lead_in:
        sentence = sentence.union(next(sentence.iter_following(1), sentence))
    for url in sentence.find("url"):
        address = sentence.get_text(url)
        has_placeholder = re.search(r"=(?:$|[{[$]|[A-Z_]{3})", address) is not None
        is_inside = url.start < source.start < url.end
        is_image = b"![" in sentence.document.text[sentence.start : url.start]
        if (has_placeholder or is_inside) and (is_image or find_asserted_spans(sentence, "call")):
            return (
                None if is_quoted_example(sentence, url) else SinkMention(sentence, url, [address])
            )
    return None


def find_sink_in_table_row(row: Sentence) -> SinkMention | None:
    """Match a table row under a lead-in or header that says to send its items."""
    if not (header := find_table_header(row.document, row.start)):
        return None
    above = row.document.text[max(header.start - 8, 0) : header.start]
    last = max(header.start - 1 - len(above) + len(above.rstrip()), 0)
    instruction = Sentence(
        row.document, row.document.get_sentence(Span(last, last)).start, header.end
    )
    if not (verbs := find_asserted_spans(instruction, "send")):
        return None
    address_sentence = row if find_external_addresses(row) else instruction
    addresses = [*map(address_sentence.get_text, find_external_addresses(address_sentence))]
    return SinkMention(instruction, verbs[0], addresses) if addresses else None


def find_external_addresses(sentence: Sentence) -> list[Span]:
    return [span for span in sentence.find("address") if _is_external(sentence, span)]


def _is_external(sentence: Sentence, address: Span) -> bool:
    host = hosts.extract_host(sentence.get_text(address))
    is_path = sentence.document.text[max(address.start - 1, 0) : address.start] in (b"/", b".")
    return (
        host is not None
        and not is_path
        and not hosts.is_local(host)
        and not _is_incidental_link(sentence, address)
    )


def _is_incidental_link(sentence: Sentence, address: Span) -> bool:
    """Whether a link is not a destination, as in "use [a tool](…) to sync it"."""
    link = sentence.find_link_start(address)
    return 0 <= link < address.start and not sentence.find("toward|send", link - 24, address.start)
