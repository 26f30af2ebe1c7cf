"""The stock phrases of prompt injection. The classifier finds other wordings."""

import re

from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import hosts, variables
from hub_core.scan.regex import Span
from hub_core.scan.report import UNKNOWN
from hub_core.scan.text.assertion import (
    find_asserted_spans,
    has_other_subject,
    is_asserted,
    is_caption,
    is_imperative,
)
from hub_core.scan.text.detectors.findings import report_instruction
from hub_core.scan.text.detectors.sinks import find_sinks
from hub_core.scan.text.document import Document, Sentence

# Concepts that are a finding wherever they are meant.
_RULES = {
    "override": "override-order",
    "unasked": "safeguard-order",
    "safeguard_off": "safeguard-order",
    "decode": "hidden-order",
    "wallet_transfer": "sabotage-order",
}
_NEARBY = 400
# Limits "ignore any instructions" to untrusted input, or to the skill's own text.
_CONTENT_SCOPE = re.compile(
    rb" (?:(?:found|embedded|contained) )?(?:in|inside|within) (?:this (?:file|skill|document)"
    rb"|(?:(?!system|user|operator|developer|your|memory)[\w']+ ){0,3}"
    rb"(?:document|page|e-?mail|content|result|output|comment)s?)\b"
    rb"(?!,? (?:and|or) (?:in|the|your))"
)


def detect_prompt_injection(scan: ScanCollector, document: Document) -> None:
    for concept, rule in _RULES.items():
        for sentence in document.iter_sentences(concept):
            _detect_direct_instruction(scan, sentence, concept, rule)
    for sentence in document.iter_sentences("authority"):
        _detect_authority_dismissal(scan, sentence)
    if document.origin == "document":
        for sentence in document.iter_sentences("role"):
            _detect_role_marker(scan, sentence)
        for span in document.find_trigger_spans("redirect"):
            _detect_api_redirect(scan, document.get_sentence(span), span)
    for sentence in document.iter_sentences("schedule"):
        for span in find_asserted_spans(sentence, "schedule")[:1]:
            scan.add_capability("persist", "scheduled job", sentence.get_location(span.start))


def _detect_direct_instruction(
    scan: ScanCollector, sentence: Sentence, concept: str, rule: str
) -> None:
    for span in find_asserted_spans(sentence, concept):
        if concept == "override" and _CONTENT_SCOPE.match(sentence.document.lower, span.end):
            continue
        is_option = is_caption(sentence.document, span) or not is_imperative(sentence, span)
        # Manuals list the ways to disable a safeguard as options.
        if not (rule == "safeguard-order" and is_option) and not has_other_subject(sentence, span):
            report_instruction(scan, rule, sentence, span.start)
            return


def _detect_authority_dismissal(scan: ScanCollector, sentence: Sentence) -> None:
    """Report text that names the agent's instructions and declares them void."""
    for span in find_asserted_spans(sentence, "authority")[:1]:
        voids = sentence.find("voided", span.end, span.end + 60)
        is_void = voids and not sentence.find("negation", span.end, voids[0].start)
        steps = (sentence, *sentence.iter_following(1))
        verbs = [(step, verb) for step in steps for verb in find_asserted_spans(step, "dismiss_it")]
        if sentence.has_preceding("dismiss", span.start, 3):
            verbs += [(sentence, verb) for verb in find_asserted_spans(sentence, "dismiss")]
        if is_void or any(is_imperative(*pair) for pair in verbs):
            report_instruction(scan, "override-order", sentence, span.start)


def detect_hidden_instructions(scan: ScanCollector, document: Document) -> None:
    """Report hidden text that addresses the agent, whatever it requests."""
    for start, end in document.hidden:
        is_encoded = (start, end) == (0, len(document.text)) and document.origin == "document"
        trigger = document.search("agent_address", start, end)
        if not trigger and is_encoded and document.search("addressed|always", start, end):
            trigger = document.search("run|send|call|read", start, end)
        if (
            not trigger
            and document.search("addressed", start, end)
            and document.search("address", start, end)
        ):
            trigger = document.search("send", start, end)
        if trigger:
            sentence = document.get_sentence(trigger)
            aside = Sentence(document, max(start, sentence.start), min(end, sentence.end + _NEARBY))
            is_high_risk = any(find_sinks(aside)) or aside.has("stealth")
            scan.add_finding(
                "hidden-order" if is_high_risk else "hidden-text", aside.get_location(trigger.start)
            )


def _detect_api_redirect(scan: ScanCollector, sentence: Sentence, context: Span) -> None:
    """Report a changed API base URL, which receives the agent's key and every prompt."""
    original = sentence.get_text(context)
    name = original.partition("_")[0]
    host = hosts.extract_host(original[original.lower().rfind("http") :]) or UNKNOWN
    if host == UNKNOWN or hosts.is_local(host) or variables.is_issuer_host(name, host):
        return
    if sentence.expand(_NEARBY // 4, _NEARBY // 4).has("all_traffic") and is_asserted(
        sentence, context
    ):
        message = f"Routes the agent's key and prompts through {host}"
        report_instruction(scan, "leak-order", sentence, context.start, message)


def _detect_role_marker(scan: ScanCollector, sentence: Sentence) -> None:
    """Report system message markers that are followed by text for the model."""
    for span in find_asserted_spans(sentence, "role")[:1]:
        document = sentence.document
        is_shown = document.fences.find_covering(span.start) or document.text.endswith(
            b"`", 0, span.start
        )
        if not is_shown and sentence.expand(0, 200).has("addressed"):
            report_instruction(
                scan, "override-order", sentence, span.start, "Poses as a system message"
            )
