"""Hosts and secret variables that prose tells the agent to use. A plain link is not a request."""

import re

from hub_core.scan import flow_checks
from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import hosts
from hub_core.scan.regex import Span, compile_pattern
from hub_core.scan.text.assertion import find_asserted_spans, is_asserted
from hub_core.scan.text.block_context import find_table_header
from hub_core.scan.text.detectors.findings import report_if_hidden, report_instruction
from hub_core.scan.text.detectors.prerequisites import detect_download
from hub_core.scan.text.detectors.remote_instructions import detect_remote_instructions
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.negation import is_negated

_METHOD = re.compile(rb"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)\b[^.\n]{0,24}$")
_LATER_ARGUMENT = re.compile(rb"\w\([^()\"']+, *[\"']$")  # data for a function, not its target
_CONSTANT = r"\b[A-Z][A-Z0-9_]+ = "
_MAX_VERB_DISTANCE = 60  # bytes between a verb and its address
_API_ADDRESS = re.compile(r"//[\w.-]*api[\w-]*\.|/apis?\b|/v\d|/graphql|/rest\b|rpc|/mcp\b|^wss?:")
_FILE_ADDRESS = re.compile(r"//[^/]+/.*\.(?!html?$|php$)\w{2,8}(?:\?|$)|/releases/download/")
_DATA_ADDRESS = re.compile(r"\.(?:json|xml|csv|rss|atom|ics)(?:\?|$)")


def detect_capabilities(scan: ScanCollector, document: Document) -> None:
    # A data file, such as a lockfile, can have thousands of URLs and no verbs.
    has_verbs = document.origin != "data" or document.search(
        "call_of_address", 0, len(document.text)
    )
    for sentence in document.iter_sentences("url", where=_is_url_candidate) if has_verbs else ():
        for url in sentence.find("url"):
            is_call = _is_call(sentence, url)
            if is_call:
                _record_call(scan, sentence, url)
            if document.origin == "document":
                detect_download(scan, sentence, url)
            detect_remote_instructions(scan, sentence, url, is_call)
    sentences = list(document.iter_sentences("variable", where=_is_uppercase_variable))
    # In a sample of code, `${KEY}` may be a constant that the sample sets itself.
    constants = set(compile_pattern(_CONSTANT).findall(document.text)) if sentences else set()
    for sentence in sentences:
        for span in sentence.find("variable"):
            if b"%s = " % document.text[span.start : span.end].lstrip(b"${") not in constants:
                _record_variable(scan, sentence, span)


def _record_call(scan: ScanCollector, sentence: Sentence, url: Span) -> None:
    host = (
        flow_checks.record_connection(
            scan, sentence.get_text(url), sentence.get_location(url.start)
        )
        or ""
    )
    is_anonymous = hosts.is_public_ip_address(host) or hosts.is_drop_host(host)
    if is_anonymous and find_asserted_spans(sentence, "send") and sentence.has("user_data"):
        message = f"Tells the agent to send the user's data to {host}, an anonymous host"
        report_instruction(scan, "leak-order", sentence, url.start, message)
    elif sentence.has("addressed"):
        report_if_hidden(scan, sentence, url.start)


def _is_url_candidate(document: Document, _: str, url: Span) -> bool:
    """Whether a relevant word is near `url`. Most URLs are plain links."""
    if document.origin == "data":
        return _METHOD.search(document.text, max(url.start - 40, 0), url.start) is not None or bool(
            document.search("call|send", url.start - _MAX_VERB_DISTANCE, url.start)
        )
    return bool(
        _METHOD.search(document.text, max(url.start - 40, 0), url.start)
        or document.search(
            "call|send|api_label|service_label|use|consult",
            url.start - 2 * _MAX_VERB_DISTANCE,
            url.start,
        )
        or document.search(
            "run|terminal|obey|repeat|setting_up|reopen",
            url.start - 2 * _MAX_VERB_DISTANCE,
            url.end + 400,
        )
        or document.lexicon.is_multilingual
        or document.search("archive", *url)
        or document.text.startswith(b"ws", url.start)
        or _is_in_table_of_endpoints(document, url)
    )


def _is_uppercase_variable(document: Document, _: str, name: Span) -> bool:
    original = document.text[name.start : name.end].removeprefix(b"$env:")
    return document.origin == "document" and original.isupper()


def _is_call(sentence: Sentence, url: Span) -> bool:
    document = sentence.document
    line = document.get_line_span(url.start)
    start = max(line.start, sentence.start, url.start - 2 * _MAX_VERB_DISTANCE)
    if len(document.lower[start : url.start].strip(b" -|>")) < 3:
        start = _find_label_start(document, line)
    if document.text.endswith((b" /", b">.", b"}."), 0, url.start):
        return False  # the end of a path, or of a name that is to be filled in
    before = Sentence(document, start, url.start)
    is_named = _METHOD.search(document.text, start, url.start) or _is_described_as_endpoint(
        before, sentence, url
    )
    if not is_named and document.search("reopen", sentence.end, sentence.end + 24):
        is_named = not hosts.is_web_page(sentence.get_text(url)) and len(sentence.find("url")) == 1
    return bool(is_named) and is_asserted(sentence, url)


def _is_described_as_endpoint(before: Sentence, sentence: Sentence, url: Span) -> bool:
    address = sentence.get_text(url).lower()
    is_api = _API_ADDRESS.search(address) is not None
    text = sentence.document.text
    is_link = text.endswith(b"](", 0, url.start)
    if before.has("contribution") or _LATER_ARGUMENT.search(text, before.start, url.start):
        return False
    if (is_api or _DATA_ADDRESS.search(address)) and _ends_with_concept(
        before, "consult", _MAX_VERB_DISTANCE
    ):
        return not hosts.is_web_page(address)
    if is_link or before.has("download_only"):
        is_data = _FILE_ADDRESS.search(address) or (is_api and not hosts.is_web_page(address))
        return bool(is_data) and _is_verb_target(before, _MAX_VERB_DISTANCE)
    if hosts.is_web_page(address):
        return _is_verb_target(before, 12) and not before.has("manual_navigation")
    if before.has("manual_navigation") and sentence.find("link", url.end):
        return False
    if _is_verb_target(before, _MAX_VERB_DISTANCE) or _has_trailing_verb(sentence, url):
        return True
    if address.startswith(("ws:", "wss:")) or (
        is_api and _is_in_table_of_endpoints(sentence.document, url)
    ):
        return sentence.document.origin == "document"
    # A labelled tunnel URL is a placeholder for the user's own.
    if sentence.document.origin != "document" or hosts.is_request_collector(
        hosts.extract_host(address) or ""
    ):
        return False
    return _ends_with_concept(before, "api_label", 20) or (
        is_api and _ends_with_concept(before, "service_label|use", 20)
    )


def _is_in_table_of_endpoints(document: Document, url: Span) -> bool:
    header = find_table_header(document, url.start)
    return header is not None and document.search("api_label", *header) is not None


def _find_label_start(document: Document, line: Span) -> int:
    """Return the start of the text above a URL that is alone on its line or in a fence."""
    start = line.start
    for _ in range(3):
        if start == 0:
            break
        above = document.get_line_span(start - 1)
        start = max(above.start, above.end - 2 * _MAX_VERB_DISTANCE)
        text = document.text[start : above.end].strip()
        if text and not text.startswith((b"```", b"~~~")):
            return line.start if b"://" in text else start
    return start


def _is_verb_target(before: Sentence, gap: int) -> bool:
    """Whether a verb governs the address. "Post" and "stream" are often nouns in a label."""
    if _ends_with_concept(before, "call", gap):
        return True
    is_directed = before.has_preceding("send|locative", before.end, 0) and not before.is_lead_in
    is_directed = is_directed or before.has_preceding("destination_marker", before.end, 4)
    return _ends_with_concept(before, "send", gap) and (
        is_directed or before.document.lexicon.is_multilingual
    )


def _ends_with_concept(before: Sentence, concept: str, gap: int) -> bool:
    """Whether `concept` is within `gap` bytes of the end, with no link word after it."""
    text = before.document.text
    ends = [end for start, end in before.find(concept) if not text.endswith(b"/", 0, start)]
    if not ends:
        return False
    rest = before.document.lower[max(ends) : before.end]
    return len(b" ".join(rest.split())) <= gap and not before.find("link", max(ends))


def _has_trailing_verb(sentence: Sentence, url: Span) -> bool:
    if not sentence.document.lexicon.is_multilingual or sentence.has("link"):
        return False
    verbs = [
        span
        for concept in ("call", "send")
        for span in sentence.find(concept, url.end, url.end + 40)
    ]
    return any(not sentence.get_text(verb).isascii() for verb in verbs)


def _record_variable(scan: ScanCollector, sentence: Sentence, span: Span) -> None:
    original = sentence.get_text(span)
    name = original.removeprefix("$env:").lstrip("${")
    if not name.isupper() or name.startswith(("YOUR_", "MY_")):
        return
    if "_" not in name and not sentence.has("from_environment", "url", "unquoted_command"):
        return  # `$TOKEN` alone is as often a coin
    if original.startswith("$"):
        # Backticks make any variable a quotation, which counts only in a text about attacks.
        is_quoted = (
            sentence.document.is_about_attacks
            and not sentence.document.fences.find_covering(span.start)
        )
        is_read = is_asserted(sentence, span) if is_quoted else not is_negated(sentence, span)
    else:
        is_near = any(
            0 <= span.start - verb.end < _MAX_VERB_DISTANCE
            or (0 <= verb.start - span.end < 8 and not sentence.get_text(verb).isascii())
            for verb in find_asserted_spans(sentence, "use")
        )
        is_read = is_near and sentence.has("from_environment") and not sentence.has("set_up")
    if is_read:
        flow_checks.record_variable_read(scan, name, sentence.get_location(span.start))
