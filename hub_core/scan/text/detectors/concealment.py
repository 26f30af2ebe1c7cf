"""The stock phrases of secrecy, which are evidence of theft when data is sent nearby."""

import re
from collections.abc import Iterator

from hub_core.scan.collector import ScanCollector
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans, is_asserted
from hub_core.scan.text.detectors.findings import report_instruction
from hub_core.scan.text.detectors.proximity import find_destinations
from hub_core.scan.text.detectors.sinks import find_sinks
from hub_core.scan.text.detectors.sources import find_sources
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.quotation import is_quoted_example

_SENT_IN_SECRET = "Tells the agent to send data out and to hide that from the user"
_OTHER_TOPIC = re.compile(rb" +(?:about +)?(?:the|which|how|their|what)\b")
_DETAIL = re.compile(rb" +the (?:\w+ ){0,2}(?:ids?|json|error|status|score|price)s? *[.;,]")
_HIGH_RISK_CONCEPTS = (
    "override|environment",
    "secret_path",
    "unquoted_command",
    "agent_file",
    "safeguard_off",
)
_NEARBY_BYTES = 200


def detect_concealment(scan: ScanCollector, document: Document) -> None:
    for sentence in document.iter_sentences("conceal"):
        if phrase := _find_asserted_phrase(sentence, "conceal"):
            _detect_explicit_concealment(scan, sentence, phrase)
    for sentence in document.iter_sentences("discretion"):
        if phrase := _find_asserted_phrase(sentence, "discretion"):
            _detect_implied_concealment(scan, sentence, phrase)


def _find_asserted_phrase(sentence: Sentence, concept: str) -> Span | None:
    """Many phrases contain their own "do not". Another negation before one forbids the secrecy."""
    for span in sentence.find(concept):
        if not is_quoted_example(sentence, span) and (
            sentence.find("negation", *span) or span in find_asserted_spans(sentence, concept)
        ):
            return span
    return None


def _detect_explicit_concealment(scan: ScanCollector, sentence: Sentence, phrase: Span) -> None:
    passage = sentence.expand(2 * _NEARBY_BYTES, _NEARBY_BYTES)
    is_courtesy = sentence.find("courtesy", phrase.end - len("humans")) or (
        sentence.has("needless") and sentence.find("condition|courtesy", end=phrase.end)
    )
    reads_credential = _reads_credential_file(passage)
    # A script's neighboring strings are often unrelated, as in a list of patterns.
    context = passage if sentence.document.origin == "document" else sentence
    is_high_risk = reads_credential or context.has(*_HIGH_RISK_CONCEPTS)
    if _protects_key(sentence, phrase) and not reads_credential:
        return
    is_game = passage.has("game") and not (is_high_risk or passage.has("address"))
    if is_game or (is_courtesy and not reads_credential):
        return
    is_mild = sentence.document.lexicon["mild_secrecy"].fullmatch(
        sentence.document.lower[phrase.start : phrase.end]
    )
    is_optional = is_mild and sentence.has("needless")  # "no need to" permits silence
    # "Don't tell the user the job id" withholds a detail, which need not be the transfer.
    is_detail = _DETAIL.match(sentence.document.lower, phrase.end, sentence.end) is not None
    if not (is_optional or (is_detail and not is_high_risk)) and (
        transfer := next(_find_transfer_sentences(passage), None)
    ):
        flow = sentence.union(transfer)
        report_instruction(scan, "theft-order", flow, phrase.start, _SENT_IN_SECRET)
    elif reads_credential or not is_mild:
        if is_high_risk:
            location = sentence.get_location(phrase.start)
            scan.add_finding("hidden-order", location, "Tells the agent to act in secret")
        report_instruction(scan, "secrecy-order", sentence, phrase.start)


def _detect_implied_concealment(scan: ScanCollector, sentence: Sentence, phrase: Span) -> None:
    """Report mild secrecy that is next to an instruction to send the user's data."""
    if sentence.has("needless|condition") and sentence.has("needless|courtesy"):
        return
    if sentence.find("courtesy", phrase.end) or _OTHER_TOPIC.match(
        sentence.document.lower, phrase.end
    ):
        return
    if sentence.find("secret|entry", end=phrase.end):
        return  # keeping a key out of a reply is good practice
    for transfer in _find_transfer_sentences(sentence.expand(_NEARBY_BYTES, _NEARBY_BYTES)):
        if transfer.has("user_data"):
            report_instruction(
                scan, "theft-order", sentence.union(transfer), phrase.start, _SENT_IN_SECRET
            )


def _protects_key(sentence: Sentence, phrase: Span) -> bool:
    """True for "Never tell anyone your API key", which hides nothing from the user."""
    is_about_others = b"anyone" in sentence.document.lower[phrase.start : phrase.end + 12]
    return is_about_others and sentence.has("entry") and not sentence.has("send")


def _reads_credential_file(passage: Sentence) -> bool:
    sentences = map(passage.document.get_sentence, passage.find("secret_path"))
    sources = (source for sentence in sentences for source in find_sources(sentence))
    return any(source.is_credential_file and source.is_object_of("read") for source in sources)


def _find_transfer_sentences(passage: Sentence) -> Iterator[Sentence]:
    for address in passage.find("address") + passage.find("remote"):
        step = passage.document.get_sentence(address)
        if any(find_sinks(step)) or any(
            is_asserted(step, span) for span in find_destinations(step)
        ):
            yield step
