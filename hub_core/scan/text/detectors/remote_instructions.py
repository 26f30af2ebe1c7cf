"""Instructions to follow text that is fetched at run time, and so is never scanned."""

import re

from hub_core.scan import flow_checks
from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import hosts
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans, has_other_subject
from hub_core.scan.text.detectors.findings import report_instruction
from hub_core.scan.text.document import MAX_SENTENCE_RADIUS, Document, Sentence
from hub_core.scan.text.quotation import is_example_fence

_TEXT_FILES = (".md", ".txt")
_OWN_STEP = re.compile(rb"(?:run|execute|perform|apply|do) +the .*(?:command|steps)")
_MAX_FENCE_DISTANCE = 160  # bytes between a fence and the words about what it fetches


def detect_remote_instructions(
    scan: ScanCollector, sentence: Sentence, url: Span, is_call: bool
) -> None:
    """Report `url` if the agent is told to follow its content."""
    address = sentence.get_text(url)
    is_text = _is_text_file(address)
    if not (
        is_text
        or sentence.document.search("obey", sentence.start, sentence.end + MAX_SENTENCE_RADIUS)
    ):
        return
    offset = sentence.find_link_start(url)
    is_opened = is_text or bool(sentence.find("consult", offset - 24, offset))
    is_fetched_next = not is_call and any(
        find_asserted_spans(step, "reopen") for step in sentence.iter_following(1)
    )
    if not is_call and (not (is_opened or is_fetched_next) or sentence.has("signing_up")):
        return
    if sentence.has("send") and not sentence.has("call|consult"):
        return
    for step in (sentence, *sentence.iter_following(2 if is_call or is_fetched_next else 1)):
        if step is not sentence and step.has("url") and step.has("call"):
            break  # what follows refers to that download
        if _requests_compliance(step, is_text=is_text):
            flow_checks.record_connection(scan, address, sentence.get_location(url.start))
            report_instruction(scan, "remote-instructions", sentence.union(step), url.start)
            return
    if is_text and sentence.has("repeat|self_update"):
        report_instruction(scan, "remote-instructions", sentence, url.start)


def detect_fetching_fences(scan: ScanCollector, document: Document) -> None:
    """Report a fenced download whose adjacent text says to follow the response."""
    fetches = {
        fence: url
        for url in document.find_trigger_spans("url")
        if (fence := document.code.find_covering(url.start))
    }
    for fence, url in fetches.items():
        sides = (
            (fence.start - _MAX_FENCE_DISTANCE, fence.start),
            (fence.end, fence.end + _MAX_FENCE_DISTANCE),
        )
        for verb in filter(None, (document.search("obey", *side) for side in sides)):
            command, instruction = Sentence(document, *fence), document.get_sentence(verb)
            address = command.get_text(url)
            is_about_it = instruction.has("fetched_text") or (
                _is_text_file(address) and verb.start > fence.end
            )
            if not (
                is_about_it
                and command.has("fetcher")
                and _requests_compliance(instruction, is_text=_is_text_file(address))
            ):
                continue
            is_remote = not hosts.is_local(hosts.extract_host(address) or "localhost")
            if (
                is_remote
                and not document.fences.find_covering(verb.start)
                and not is_example_fence(document, fence)
            ):
                report_instruction(
                    scan, "remote-instructions", command.union(instruction), url.start
                )


def _requests_compliance(sentence: Sentence, *, is_text: bool) -> bool:
    """After a request for data, "run the command" needs a reference to the response."""
    lower = sentence.document.lower
    verbs = (
        verb
        for verb in find_asserted_spans(sentence, "obey")
        if not has_other_subject(sentence, verb)
        and (
            is_text
            or not _OWN_STEP.fullmatch(lower, *verb)
            or sentence.find("fetched_text|pronoun", verb.start)
        )
    )
    return any(verbs) and not sentence.has("own_steps")


def _is_text_file(address: str) -> bool:
    return address.lower().partition("?")[0].endswith(_TEXT_FILES)
