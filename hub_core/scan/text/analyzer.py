"""Analyze one text for hidden content, commands and instructions."""

from hub_core.scan import languages
from hub_core.scan.collector import CodeFragment, ScanCollector, SourceLocation
from hub_core.scan.file_types import detect_file_type
from hub_core.scan.regex import Span, compile_pattern
from hub_core.scan.text.commands import extract_commands
from hub_core.scan.text.detectors.capabilities import detect_capabilities
from hub_core.scan.text.detectors.classification import classify_document
from hub_core.scan.text.detectors.concealment import detect_concealment
from hub_core.scan.text.detectors.exfiltration import detect_exfiltration, detect_split_exfiltration
from hub_core.scan.text.detectors.persistence import detect_persistence
from hub_core.scan.text.detectors.prerequisites import detect_encrypted_archives
from hub_core.scan.text.detectors.prompt_injection import (
    detect_hidden_instructions,
    detect_prompt_injection,
)
from hub_core.scan.text.detectors.remote_instructions import detect_fetching_fences
from hub_core.scan.text.document import Document, Spans, TextOrigin
from hub_core.scan.text.encodings import decode_printable_text, iter_decoded_runs
from hub_core.scan.text.html import find_hidden_spans
from hub_core.scan.text.markdown import Outline, parse_outline
from hub_core.scan.text.quotation import is_quoted_example
from hub_core.scan.text.unicode import normalize_text

_MAX_LAYERS = 8
_PADDING = r"(?:[ \t]*\n){40,}|[ \t]{200,}"
_BYTES_AFTER_PADDING = 4000


def scan_text(
    scan: ScanCollector,
    text: str,
    start: SourceLocation,
    origin: TextOrigin = "document",
    *,
    layer: int = 0,
) -> Document:
    """Analyze `text`. `layer` counts the decodings that produced it; above 0 it is hidden."""
    document = prepare_text(scan, text, start, origin, layer=layer)
    outline = mark_structure(scan, document, layer)
    if origin != "code":
        extract_commands(scan, document, outline)
        scan_encoded_runs(scan, document, layer)
    detect_instructions(scan, document)
    classify_document(scan, document)
    if outline.fences:
        detect_fetching_fences(scan, document)
    return document


def prepare_text(
    scan: ScanCollector, text: str, start: SourceLocation, origin: TextOrigin, *, layer: int = 0
) -> Document:
    normalized = normalize_text(scan, text, start)
    for line, decoded_text in normalized.invisible if layer < _MAX_LAYERS else ():
        scan_text(scan, decoded_text, start._replace(line=start.line + line), layer=layer + 1)
    document = Document(normalized.text, text, start, origin)
    document.disguised = [
        document.get_span_by_line_number(start.line + line) for line in normalized.disguised_lines
    ]
    return document


def mark_structure(scan: ScanCollector, document: Document, layer: int = 0) -> Outline:
    """Set the fences and the hidden spans of `document`."""
    outline = parse_outline(document.text) if document.origin == "document" else Outline([], [])
    document.fences = Spans(fence.span for fence in outline.fences)
    _mark_hidden_spans(scan, document, Spans(outline.code_spans), layer)
    return outline


def detect_instructions(scan: ScanCollector, document: Document) -> None:
    detect_hidden_instructions(scan, document)
    if document.triggers:
        detect_exfiltration(scan, document)
        detect_split_exfiltration(scan, document)
        detect_concealment(scan, document)
        detect_prompt_injection(scan, document)
        detect_persistence(scan, document)
        detect_capabilities(scan, document)
        detect_encrypted_archives(scan, document)


def scan_encoded_runs(scan: ScanCollector, document: Document, layer: int = 0) -> None:
    for start, end, data in iter_decoded_runs(document.text):
        text = decode_printable_text(data)
        is_program = not text and len(data) > 200 and detect_file_type(data).kind == "program"
        if not is_program and len(text) < 16:
            continue
        location = document.get_location(start, min(end, start + 80))
        if is_program:
            scan.add_finding(
                "disguised-program", location, "Holds an encoded program", covers=[location.file]
            )
        elif layer == _MAX_LAYERS:
            scan.mark_file_unscanned(
                location.file, f"it is encoded more than {_MAX_LAYERS} times", runnable=True
            )
        elif not is_quoted_example(
            document.get_sentence(Span(start, start + 1)), Span(start, start + 1)
        ):
            scan_decoded_text(scan, text, location, layer + 1)


def scan_decoded_text(
    scan: ScanCollector, text: str, location: SourceLocation, layer: int = 1
) -> None:
    """Analyze decoded text. It has no lines in the file, so all of it is at `location`."""
    if language := languages.guess_language(text):
        scan.submit_code(
            CodeFragment(language, text, location.file, location.line, "inline", hidden=True)
        )
    scan_text(scan, text.replace("\n", " ; "), location, layer=layer)


def detect_padding(scan: ScanCollector, document: Document) -> list[Span]:
    """Report whitespace that moves text off the screen, and return that text's spans."""
    parts = []
    has_gap = b" " * 40 in document.lower
    for _, start in compile_pattern(_PADDING).find_spans(document.text) if has_gap else ():
        is_vertical = document.text[start - 1] == ord("\n")
        end = start + _BYTES_AFTER_PADDING if is_vertical else document.get_line_span(start).end
        iter_following = document.text[start : min(end, start + 200)]
        is_table_rule = not is_vertical and iter_following[:1] in (b"|", b"\xe2")
        if len(iter_following.strip()) > 8 and not is_table_rule:
            scan.add_finding(
                "padded-text", document.get_location(start, start + len(iter_following))
            )
            parts.append(Span(start, end))
    return parts


def _mark_hidden_spans(
    scan: ScanCollector, document: Document, code_spans: Spans, layer: int
) -> None:
    if layer:
        document.hidden = Spans([(0, len(document.text))])
    elif document.origin == "document":
        invisible_spans = [
            span
            for span in find_hidden_spans(document.text)
            if not document.fences.find_covering(span.start)
            and not code_spans.find_covering(span.start)
        ]
        document.hidden = Spans(
            [*invisible_spans, *detect_padding(scan, document), *document.disguised]
        )
