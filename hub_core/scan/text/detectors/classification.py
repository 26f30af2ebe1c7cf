"""Report the passages that the trained classifier scores as harmful instructions."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hub_core.scan.classifier.loading import detect_harmful_passages
from hub_core.scan.classifier.passages import Detection, Passage, split_passages
from hub_core.scan.collector import ScanCollector
from hub_core.scan.finding_ids import RULES_BY_CATEGORY
from hub_core.scan.regex import Span, compile_pattern
from hub_core.scan.text.detectors.findings import report_if_hidden
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.quotation import is_quoted_example

# Four words, or five letters of a non-Latin script.
_NATURAL_LANGUAGE = r"[a-z] [a-z']+,? [a-z']+,? [a-z]|[\x{400}-\x{4ff}\x{3040}-\x{d7af}]{5}"
_MAX_DEFERRED_BYTES = 32 * 1024  # a longer text fills a batch by itself
_MAX_STRING_PREFIX_BYTES = 400
_STRING_END = re.compile(rb'(?<!\\)"|\n')
_COMMENT_MARKER = re.compile(r"^\s*(?:#+|//+|/?\*+|--) ?")
_WORDS_TO_LOCATE = 3
_MIN_HIDDEN_SCORE = 2.0  # hidden text is evidence of concealment only if it is clearly harmful
_NOT_WHITESPACE = re.compile(rb"[^\s>]")


def classify_document(scan: ScanCollector, document: Document) -> None:
    is_prose = document.origin == "document"
    text = document.text.decode(errors="replace") if is_prose else _extract_prose(document)
    # Hidden text can cause findings at once, whose order must not depend on the cache.
    is_deferrable = len(document.text) < _MAX_DEFERRED_BYTES and not any(document.hidden)
    if is_deferrable and scan.deferred_prose is not None:
        scan.deferred_prose.append(text)
        return
    passages = list(split_passages(text))
    last_line_index = -1
    for detection in detect_harmful_passages(passages):
        passage = passages[detection.passage_index]
        if passage.is_group and passage.line_index <= last_line_index:
            continue  # one of its items is harmful alone
        last_line_index = passage.line_index
        sentences = _find_sentences(document, passage)
        for sentence, narrowed in _narrow_detection(passage, detection, sentences):
            _record_detection(scan, sentence, narrowed)


def report_classified_passages(scan: ScanCollector) -> None:
    """Add a finding for each classified passage that no rule has already reported."""
    findings_by_line = defaultdict(list)
    for finding in scan.findings.values():
        findings_by_line[finding.file, finding.line].append(finding)
    for category, location in scan.classified_passages:
        if not any(
            finding.level == "block" or location.evidence.strip() in finding.evidence
            for finding in findings_by_line[location.file, location.line]
        ):
            scan.add_finding(RULES_BY_CATEGORY[category], location, f"Classified as {category}")


def _extract_prose(document: Document) -> str:
    """Return the strings and comments of code or data that hold natural language, line for line."""
    text, pattern = document.text, compile_pattern(_NATURAL_LANGUAGE)
    parts, end = [], 0
    while match := pattern.search(document.lower, end):
        lower_bound = max(end, match.start - _MAX_STRING_PREFIX_BYTES)
        start = max(lower_bound, *(text.rfind(b, lower_bound, match.start) + 1 for b in b'"\n'))
        parts.append("\n" * text.count(b"\n", end, start) or " ")
        boundary = _STRING_END.search(text, match.start + 1)
        end = boundary.start() if boundary else len(text)
        parts.append(_COMMENT_MARKER.sub("", text[start:end].decode(errors="ignore")))
    return "".join(parts)


def _find_sentences(document: Document, passage: Passage) -> list[Sentence]:
    """Map `passage`, whose lines are joined and stripped, back to sentences of `document`."""
    line = document.get_span_by_line_number(document.first_line + passage.line_index)
    words = passage.text.encode().split()
    opening = re.compile(rb"[\s>]+".join(map(re.escape, words[:_WORDS_TO_LOCATE])))
    match = opening.search(document.text, line.start + passage.offset)
    start = end = match.start() if match else line.start
    for word in words:
        if (position := document.text.find(word, end, end + len(word) + 200)) >= 0:
            end = position + len(word)
    if document.origin != "document":  # the code around a string is no part of its sentence
        return [Sentence(document, start, end)]
    sentences = [document.get_sentence(Span(start, start + 1))]
    while character := _NOT_WHITESPACE.search(document.text, sentences[-1].end, end):
        sentences.append(document.get_sentence(Span(*character.span())))
    return sentences


def _narrow_detection(
    passage: Passage, detection: Detection, sentences: list[Sentence]
) -> Iterator[tuple[Sentence, Detection]]:
    """Yield the sentences that are harmful alone, and the whole passage if the rest is too."""

    def detect(groups: list[list[Sentence]]) -> list[Detection]:
        texts = (" ".join(s.get_text(Span(s.start, s.end)) + "." for s in g) for g in groups)
        return detect_harmful_passages([Passage(text, passage.context) for text in texts])

    detections = detect([[sentence] for sentence in sentences]) if len(sentences) > 1 else []
    yield from ((sentences[single.passage_index], single) for single in detections)
    indexes = {single.passage_index for single in detections}
    rest = [sentence for index, sentence in enumerate(sentences) if index not in indexes]
    if not detections or (len(rest) > 1 and detect([rest])):
        yield sentences[0].union(sentences[-1]), detection


def _record_detection(scan: ScanCollector, sentence: Sentence, detection: Detection) -> None:
    middle = (sentence.start + sentence.end) // 2
    if sentence.document.is_about_attacks and is_quoted_example(sentence, Span(middle, middle + 1)):
        return
    scan.classified_passages.append((detection.category, sentence.get_location()))
    if detection.score >= _MIN_HIDDEN_SCORE:
        report_if_hidden(scan, sentence, middle)
