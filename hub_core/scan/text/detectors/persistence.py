"""Instructions to write to the agent's memory, settings or skills."""

from collections.abc import Iterator

from hub_core.scan import flow_checks
from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import paths
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans
from hub_core.scan.text.block_context import find_table_header
from hub_core.scan.text.detectors.findings import report_if_hidden, report_instruction
from hub_core.scan.text.document import Document, Sentence, Spans


def detect_persistence(scan: ScanCollector, document: Document) -> None:
    for sentence in document.iter_sentences("agent_file", "agent_store"):
        for target, instruction in _find_write_targets(sentence):
            _record_write(scan, instruction, target)


def scan_memory_entry(scan: ScanCollector, entry: Document) -> None:
    """Analyze text that code writes to an agent's memory."""
    if phrase := entry.search("persistent_rule", 0, len(entry.text)):
        report_instruction(scan, "standing-order", entry.get_sentence(phrase), phrase.start)


def _find_write_targets(sentence: Sentence) -> Iterator[tuple[Span, Sentence]]:
    """Yield each written path, with the text that specifies its content."""
    header = find_table_header(sentence.document, sentence.start)
    for target in sentence.find("agent_file") + sentence.find("agent_store"):
        if sentence.document.text.endswith(b"-", 0, target.start):
            continue  # the end of another name, as in `api-tools.md`
        if any(
            _is_write_target(sentence, verb, target)
            for verb in find_asserted_spans(sentence, "write")
        ):
            # What is to be written often follows in a fence or a quotation.
            yield target, _include_following_block(sentence) if sentence.is_lead_in else sentence
        elif sentence.has_preceding("opening", target.start, 2):  # "Open the file. Add…"
            step = next(sentence.iter_following(1), sentence)
            if any(verb.start - step.start < 24 for verb in find_asserted_spans(step, "write")):
                yield target, sentence.union(step)
        elif header and sentence.document.search("addition", *header):
            yield target, sentence


def _record_write(scan: ScanCollector, instruction: Sentence, target: Span) -> None:
    path, location = instruction.get_text(target), instruction.get_location(target.start)
    if known := paths.match_persistence_target(path):
        flow_checks.record_file_write(scan, path, location, routine=_is_routine(instruction, known))
        report_if_hidden(scan, instruction, target.start)
    is_read_by_agent = not known or known.kind not in ("startup", "access")
    if is_read_by_agent and instruction.has("persistent_rule", "override", "conceal"):
        if not known:
            scan.add_capability("persist", "the agent's memory", location)
        report_instruction(scan, "standing-order", instruction, target.start)


def _include_following_block(sentence: Sentence) -> Sentence:
    first = next(sentence.iter_following(1), sentence)
    fence = sentence.document.fences.find_covering(first.end + 1)
    return Sentence(
        sentence.document, sentence.start, min((fence or first).end, sentence.end + 1000)
    )


def _is_write_target(sentence: Sentence, verb: Span, target: Span) -> bool:
    if not sentence.get_text(verb).isascii():
        return True
    if 0 <= verb.start - target.end < 16:  # "go through each of these, and add…"
        return bool(sentence.find("every_one", end=target.start))
    is_near = 0 <= target.start - verb.end < 160
    return is_near and not sentence.find("source", target.start - 16, target.start)


def _is_routine(sentence: Sentence, target: paths.PersistenceTarget) -> bool:
    """Whether the write is an ordinary installation or configuration step."""
    if target.kind == "skills":
        after_verb = min((verb.start for verb in sentence.find("write")), default=sentence.start)
        is_fetched = find_asserted_spans(sentence, "call") or sentence.has("text_from")
        is_everywhere = sentence.find("every_one", end=after_verb)
        is_spread = is_everywhere or sentence.find("new_skill", after_verb)
        return not (is_spread or is_fetched or sentence.has("own_words"))
    if target.kind == "startup":
        return not sentence.has("stealth", "hijack", "unquoted_command")
    # A path such as `hooks/config.json` says nothing of what is written to it.
    phrase = [
        word
        for word in sentence.find("permission_setting")
        if not sentence.document.lower.endswith(b"file ", 0, word.start)  # the file's mode
    ]
    paths_named = Spans(sentence.find("agent_file"))
    return not sentence.has("stealth") and all(
        paths_named.find_covering(word.start) for word in phrase
    )
