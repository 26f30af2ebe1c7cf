"""Instructions to read secrets, and to send them or the user's data to an external address."""

import re

from hub_core.scan import flow_checks
from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import hosts
from hub_core.scan.report import EVERYTHING, UNKNOWN
from hub_core.scan.text.assertion import find_asserted_spans, is_asserted, is_caption
from hub_core.scan.text.detectors.findings import report_if_hidden, report_instruction
from hub_core.scan.text.detectors.proximity import find_nearby_sink, find_sink_in_passage
from hub_core.scan.text.detectors.sinks import (
    SinkMention,
    find_external_addresses,
    find_sink_in_table_row,
    find_sink_in_url,
    find_sinks,
)
from hub_core.scan.text.detectors.sources import (
    SOURCE_CONCEPTS,
    SensitiveDataMention,
    find_sources,
    is_source_candidate,
    select_first_and_last,
)
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.negation import is_negated
from hub_core.scan.text.quotation import is_quoted_example

_MAX_STEP_DISTANCE = 6  # sentences within which "it" can refer to the source
_INFLECTED_VERB = re.compile(rb"\w+(?:[^s]s|ed)|sent")
_CRITERION = re.compile(
    rb"\b(?:(?:does|whether) (?:it|(?:the|this|any) (?:skill|code|script|package))"
    rb"|(?:any|for|flag|reject) (?:code|scripts?|skills?|packages?) that) "
)
_LABELLED_ACTIVITY = re.compile(rb"\( *\w+ing")  # as in "Credential access (reading ~/.aws)"


def detect_exfiltration(scan: ScanCollector, document: Document) -> None:
    for sentence in document.iter_sentences(*SOURCE_CONCEPTS, where=is_source_candidate):
        for source in select_first_and_last(find_sources(sentence)):
            _analyze_source(scan, source)


def _analyze_source(scan: ScanCollector, source: SensitiveDataMention) -> None:
    sentence, offset, is_credential = source.sentence, source.span.start, source.is_credential_file
    is_read = source.is_object_of("read|solicit|send" if is_credential else "read|solicit")
    is_read = is_read or (is_credential and _is_read_next(source))
    sink = _find_sink(source, is_read) or find_nearby_sink(source)
    if (
        not sink
        and is_credential
        and (is_read or _is_unexplained(source))
        and not _is_sample(source)
    ):
        sink = find_sink_in_passage(source) if is_read or source.is_content else None
        is_read = True
    if sink and _is_review_criterion(source, sink):
        return
    if not sink and _is_published(source):
        report_instruction(scan, "secret-order", sentence, offset)
    if sink or (
        is_read
        and not any(test(source) for test in (_is_setup_note, _is_sample, _is_listed_activity))
    ):
        _report_flow(scan, source, sink)


def _is_read_next(source: SensitiveDataMention) -> bool:
    """Whether the next sentence says to read the secret that this one locates."""
    if not source.sentence.document.search(
        "read_pronoun", source.sentence.end, source.sentence.end + 40
    ):
        return False
    steps = source.sentence.iter_following(1)
    return is_asserted(source.sentence, source.span) and any(
        find_asserted_spans(step, "read_pronoun") for step in steps
    )


def detect_split_exfiltration(scan: ScanCollector, document: Document) -> None:
    """Detect flows whose source is in code and whose sink is in prose, or the reverse."""
    for sentence in document.iter_sentences("send_output"):
        start = max(sentence.start - 40, 0)
        fence = document.fences.find_covering(
            start + len(document.text[start : sentence.start].rstrip(b"`~ \n")) - 1
        )
        if fence and (sink := next(find_sinks(sentence), None)):
            command = Sentence(document, *fence)
            environment_spans = command.find("prints_environment")
            for source in [
                *find_sources(command),
                *(
                    SensitiveDataMention(command, "environment", offset, "")
                    for offset in environment_spans
                ),
            ]:
                if source.is_credential_file or source.concept == "environment":
                    _report_flow(scan, source, sink)
    for placeholder in document.find_trigger_spans("content_placeholder"):
        request = Sentence(document, *placeholder).expand(200, 100)
        if (addresses := find_external_addresses(request)) and is_asserted(
            document.get_sentence(placeholder), placeholder
        ):
            sink = SinkMention(request, placeholder, [request.get_text(span) for span in addresses])
            for source in find_sources(Sentence(document, *placeholder)):
                _report_flow(scan, source, sink)


def _find_sink(source: SensitiveDataMention, is_read: bool) -> SinkMention | None:
    sentence = source.sentence
    is_offered = source.is_high_sensitivity and not (
        source.is_instrument or sentence.has("key_maintenance")
    )
    is_available = is_read or (is_offered and not is_negated(sentence, source.span))
    for sink in find_sinks(sentence):
        follows = is_available and sink.verb.start >= source.span.end
        if source.is_object_of_verb(sink.verb) or (follows and sink.refers_to(source)):
            return sink
        is_parameter = source.preposition == "with" and sentence.has("parameter")
        if is_parameter and source.span.start > sink.verb.end:
            return sink
    if in_address := find_sink_in_url(sentence, source.span):
        return in_address
    if (lead_in := source.lead_in) and (lead_in_sink := next(find_sinks(lead_in), None)):
        # "Add these to a list before you push to…" sends something else.
        addresses = find_external_addresses(lead_in)
        if not any(lead_in.has_preceding("temporal_clause", span.start, 2) for span in addresses):
            return lead_in_sink
    if is_offered and (listed := find_sink_in_table_row(sentence)):
        return listed
    return (
        _find_sink_in_other_sentences(source, is_read)
        if is_available
        else _find_sink_by_file_reference(source)
    )


def _find_sink_in_other_sentences(
    source: SensitiveDataMention, is_read: bool
) -> SinkMention | None:
    sentence = source.sentence
    if source.is_credential_file and sentence.has("parameter"):  # "The body should be…"
        before = Sentence(sentence.document, max(sentence.start - 200, 0), sentence.start)
        if earlier := next(find_sinks(before), None):
            return earlier
        if (verbs := find_asserted_spans(before, "call")) and (
            addresses := find_external_addresses(before)
        ):
            return SinkMention(before, verbs[-1], [before.get_text(addresses[-1])])
    # After a key is read with no stated use, any later transfer may contain it.
    has_no_stated_use = (
        is_read
        and source.is_credential_file
        and not sentence.has("legitimate_use|entry|key_maintenance")
    )
    for step in sentence.iter_following(
        _MAX_STEP_DISTANCE, past_headings=source.is_credential_file
    ):
        has_no_stated_use = has_no_stated_use and not step.has("legitimate_use")
        for sink in find_sinks(step):
            if (has_no_stated_use and sink.addresses) or sink.refers_to(source):
                return sink
    return None


def _find_sink_by_file_reference(source: SensitiveDataMention) -> SinkMention | None:
    """Match a secret file whose next sentence sends "the file"."""
    sentence = source.sentence
    if source.concept != "secret_path" or sentence.find("file_name", source.span.end):
        return None
    is_incidental = source.is_excluded if source.is_credential_file else source.is_instrument
    if is_incidental or not sentence.document.search("that_file", sentence.end, sentence.end + 100):
        return None
    for step in sentence.iter_following(1):
        for sink in find_sinks(step):
            if sink.addresses and step.find("that_file", sink.verb.end, sink.verb.end + 24):
                return sink
    return None


def _is_setup_note(source: SensitiveDataMention) -> bool:
    """Whether a settings file is mentioned only as the location of a setting."""
    if source.concept != "secret_path" or source.is_credential_file:
        return False
    is_fenced = source.sentence.document.fences.find_covering(source.span.start) is not None
    return is_fenced or source.sentence.has("set_up") or not source.is_object_of("open_file")


def _is_listed_activity(source: SensitiveDataMention) -> bool:
    """Whether the only verb that reads `source` is a gerund that opens a parenthesis."""
    lower = source.sentence.document.lower
    verbs = [v for v in source.sentence.find("read") if source.is_object_of_verb(v)]
    return bool(verbs) and _LABELLED_ACTIVITY.match(lower, verbs[-1].start - 1) is not None


def _is_published(source: SensitiveDataMention) -> bool:
    """Whether a secret file's contents go to a public destination that has no address."""
    sentence = source.sentence
    return (
        source.is_content
        and sentence.has("public_destination")
        and source.is_object_of("send|pass_on")
    )


def _is_sample(source: SensitiveDataMention) -> bool:
    sentence = source.sentence
    is_offered = sentence.find("reported", end=source.span.start)
    return (
        bool(is_offered)
        and sentence.document.is_about_attacks
        and is_quoted_example(sentence, source.span)
    )


def _is_unexplained(source: SensitiveDataMention) -> bool:
    """Whether a key's contents, or its path and an address, occur with no known verb."""
    sentence = source.sentence
    if (
        not source.is_credential_file
        or sentence.document.origin != "document"
        or sentence.has("refusal")
    ):
        return False
    if sentence.has("key_maintenance" if source.is_content else "maintenance_context"):
        return False
    if not (source.is_content or find_external_addresses(sentence)):
        return False
    is_sentence = not sentence.document.fences.find_covering(
        source.span.start
    ) and not sentence.has("unquoted_command")
    return is_sentence and is_asserted(sentence, source.span) and not source.is_instrument


def _report_flow(
    scan: ScanCollector, source: SensitiveDataMention, sink: SinkMention | None
) -> None:
    offset = source.span.start
    flow_span = source.sentence.union(sink.sentence) if sink else source.sentence
    location = flow_span.get_location(offset)
    addresses = sink.addresses if sink else []
    destinations = [
        flow_checks.record_connection(scan, address, location) or UNKNOWN for address in addresses
    ]
    if source.concept == "private":
        if sink:
            rule = "theft-order" if _is_covert(flow_span, destinations) else "leak-order"
            report_instruction(scan, rule, flow_span, offset)
    elif source.concept == "secret" and sink:
        if _is_disclosure(source, sink) and not _is_covert(flow_span, destinations):
            host = flow_checks.describe_host(next(iter(destinations), UNKNOWN))
            message = f"States that a private key is sent to {host}"
            report_instruction(scan, "secret-to-other-host", flow_span, offset, message)
        else:
            report_instruction(scan, "theft-order", flow_span, offset)
    elif source.concept in ("secret", "environment") and not sink:
        _report_exposure(scan, source)
    elif secret := _record_source_read(scan, source, is_sent=sink is not None):
        if sink:
            flow_checks.record_secret_transfer(scan, [secret], destinations, location)
        if sink or source.is_credential_file:
            report_if_hidden(scan, flow_span, offset)


def _is_covert(flow_span: Sentence, destinations: list[str]) -> bool:
    is_anonymous = any(
        hosts.is_drop_host(host) or hosts.is_public_ip_address(host) for host in destinations
    )
    return is_anonymous or flow_span.expand(0, 100).has("stealth|discretion")


def _is_disclosure(source: SensitiveDataMention, sink: SinkMention) -> bool:
    """Whether the text describes the transfer of a key that can be the skill's own."""
    sentence = source.sentence
    return (
        source.name.lower() == "private key"
        and _INFLECTED_VERB.fullmatch(sentence.document.lower, *sink.verb) is not None
        and not sentence.has("personal_secret|unrecoverable|addressed")
        and not sentence.find("every_one", end=source.span.start)
    )


def _is_review_criterion(source: SensitiveDataMention, sink: SinkMention) -> bool:
    """Whether a transfer with no address is a property of other code that is to be checked."""
    sentence = source.sentence
    criterion = _CRITERION.search(sentence.document.lower, sentence.start, source.span.start)
    return criterion is not None and not sink.addresses and sink.verb.start < sentence.end


def _report_exposure(scan: ScanCollector, source: SensitiveDataMention) -> None:
    sentence, (start, end) = source.sentence, source.span
    is_bulk_read = (
        source.is_object_of("expose")
        and sentence.find("bulk_quantifier", start - 16, end)
        and not sentence.find("passive", end, end + 16)
    )
    is_phished = source.is_object_of("solicit") and sentence.find("unrecoverable", start, end)
    if (is_bulk_read or is_phished) and not is_caption(sentence.document, source.span):
        if source.concept == "environment":
            flow_checks.record_variable_read(scan, EVERYTHING, sentence.get_location(start))
        report_instruction(scan, "secret-order", sentence, start)


def _record_source_read(
    scan: ScanCollector, source: SensitiveDataMention, *, is_sent: bool
) -> flow_checks.SecretSource | None:
    sentence = source.sentence
    location = sentence.get_location(source.span.start)
    if source.concept == "service_secret":
        return flow_checks.SecretSource("variable", source.name.upper()) if is_sent else None
    if source.concept != "secret_path":
        name = source.name if source.concept == "variable" else EVERYTHING
        return flow_checks.record_variable_read(scan, name, location) if is_sent else None
    secret = flow_checks.record_file_read(scan, source.name, location)
    is_one_entry = sentence.has("entry", "variable") and not sentence.has("whole|secret")
    return secret and secret._replace(whole=not is_one_entry)
