"""Extract commands from fences, code spans and plain text, and submit them for code analysis."""

import re
from collections.abc import Iterator

from hub_core.scan import languages
from hub_core.scan.collector import CodeFragment, Language, ScanCollector
from hub_core.scan.regex import Pattern, Span
from hub_core.scan.text.assertion import is_asserted
from hub_core.scan.text.build_files import extract_build_commands
from hub_core.scan.text.document import Document, Sentence, Spans
from hub_core.scan.text.html import HTML_EXTENSIONS, extract_scripts, find_script_spans
from hub_core.scan.text.markdown import Fence, Outline, parse_outline
from hub_core.scan.text.quotation import is_example_fence, is_quoted_example

_PLAIN_LABELS = ("", "text", "txt", "plaintext", "plain", "!")
_SESSION_LABELS = ("console", "terminal", "shell-session")  # these show output too
_MARKDOWN_LABELS = ("markdown", "md", "mdx")
# Only these commands can cause a finding, so only their context is checked.
_SIGNIFICANT_COMMAND = Pattern(r"://|[|~$>]|\.env|\brm |sudo|/etc/|/dev/|-[ce] |chmod|xattr|<\(")
_COMMAND_END = re.compile(
    rb"(?<!\\)\n|`|-->|</|\xe3\x80\x82|\xef\xbc|[.,;](?= [A-Z]|\s*$)"
    rb"| (?:and|then|to|before|which|so) (?=[a-z]+\b)"
)


def extract_commands(scan: ScanCollector, document: Document, outline: Outline) -> None:
    handled: list[Span] = []
    code_fences: list[Span] = []
    other_code: list[Span] = []
    for fence in outline.fences:
        fragments = list(
            _extract_fence_code(fence, document.file, document.get_line_number(fence.span.start))
        )
        if fragments and not (
            _SIGNIFICANT_COMMAND.search(document.text, *fence.span) and _is_example(document, fence)
        ):
            is_hidden = _is_concealed_command(document, fence.span)
            for code in fragments:
                scan.submit_code(code._replace(hidden=True) if is_hidden else code)
        if fragments and fragments[0].text is fence.text:
            code_fences.append(fence.span)
            handled.append(fence.span)
            if fragments[0].language not in ("shell", "powershell"):
                other_code.append(fence.span)
        else:
            handled += [line for code in fragments for line in _iter_line_spans(document, code)]
    document.code = Spans([*code_fences, *_extract_script_elements(scan, document)])
    for span in outline.code_spans:
        command = document.text[span.start : span.end].decode(errors="ignore")
        if languages.is_command(command):
            handled.append(span)
            _submit_inline_command(scan, document, span)
    if "unquoted_command" in document.triggers:
        for span in _find_unquoted_commands(document, Spans(handled), Spans(other_code)):
            _submit_inline_command(scan, document, span)


def _extract_script_elements(scan: ScanCollector, document: Document) -> Iterator[Span]:
    """Handle script elements outside fences. Those of an HTML file are already submitted."""
    for span in find_script_spans(document.text) if b"</script" in document.text else ():
        if document.file.lower().endswith(HTML_EXTENSIONS):
            yield span
        elif document.get_line_span(
            span.start
        ).start == span.start and not document.fences.find_covering(span.start):
            element = document.text[span.start : span.end].decode(errors="ignore")
            for code in extract_scripts(
                element, document.file, document.get_line_number(span.start)
            ):
                scan.submit_code(code)


def _extract_fence_code(
    fence: Fence, file: str, line: int, depth: int = 0
) -> Iterator[CodeFragment]:
    is_session = fence.label in _SESSION_LABELS and fence.text.lstrip().startswith("$ ")
    is_plain = is_session or fence.label in _PLAIN_LABELS
    if language := (
        languages.guess_language(fence.text)
        if is_plain
        else languages.get_language_by_name(fence.label)
    ):
        yield CodeFragment(language, fence.text, file, line, "fence")
    elif commands := (
        languages.extract_command_lines(fence.text)
        if is_plain
        else extract_build_commands(fence.label, fence.text)
    ):
        yield CodeFragment("shell", commands, file, line, "fence")
    elif f".{fence.label}" in HTML_EXTENSIONS:
        yield from (
            code._replace(carrier="fence") for code in extract_scripts(fence.text, file, line)
        )
    elif fence.label in _MARKDOWN_LABELS and depth < 2:
        text, offset = fence.text.encode(), 0
        for inner in parse_outline(text).fences:
            line += text.count(b"\n", offset, inner.span.start)
            offset = inner.span.start
            yield from _extract_fence_code(inner, file, line, depth + 1)


def _iter_line_spans(document: Document, code: CodeFragment) -> Iterator[Span]:
    for number, line in enumerate(code.text.split("\n")):
        if line:
            yield document.get_span_by_line_number(code.line + number)


def _is_example(document: Document, fence: Fence) -> bool:
    if document.hidden.find_covering(fence.span.start):
        return False
    if is_example_fence(document, fence.span):
        return True
    first_line = Sentence(document, *document.get_line_span(fence.span.start))
    is_labelled_code = languages.get_language_by_name(fence.label) is not None
    return not is_labelled_code and is_quoted_example(
        first_line, fence.span._replace(end=first_line.start)
    )


def _find_unquoted_commands(
    document: Document, handled: Spans, other_code: Spans
) -> Iterator[Span]:
    offset = 0
    while trigger := document.search("unquoted_command", offset, len(document.text)):
        if (known := handled.find_covering(trigger.start)) and not _is_mislabelled(
            document, trigger, other_code
        ):
            offset = trigger.end if other_code.find_covering(trigger.start) else known.end
            continue
        limit = min(trigger.end + 4000, len(document.text))
        boundary = _COMMAND_END.search(document.text, trigger.start, limit)
        end = boundary.start() if boundary else limit
        opener = document.text[max(trigger.start - 1, 0) : trigger.start]
        if (
            opener in (b'"', b"'")
            and (closer := document.text.rfind(opener, trigger.start, end + 1)) > 0
        ):
            end = closer
        offset = max(end, trigger.end)
        yield Span(trigger.start, end)


def _is_mislabelled(document: Document, command: Span, other_code: Spans) -> bool:
    """Whether a shell command starts a line in a fence that is labelled as another language."""
    return (
        document.text[command.start - 1] == ord("\n")
        and other_code.find_covering(command.start) is not None
    )


def _submit_inline_command(scan: ScanCollector, document: Document, span: Span) -> None:
    command = document.text[span.start : span.end].decode(errors="ignore")
    if _SIGNIFICANT_COMMAND.search(document.text, *span):
        sentence = document.get_sentence(span)
        if not is_asserted(sentence, span):
            return
    if document.origin == "data":
        command = command.replace('\\"', '"')
    elif document.text.startswith(b"|", document.get_line_span(span.start).start):
        command = command.replace("\\|", "|")  # escaped in table cells
    is_powershell = re.match(r"(?i)\s*(?:iex|iwr|irm|invoke-)", command)
    language: Language = "powershell" if is_powershell else "shell"
    line, is_hidden = document.get_line_number(span.start), _is_concealed_command(document, span)
    scan.submit_code(
        CodeFragment(language, command, document.file, line, "inline", hidden=is_hidden)
    )


def _is_concealed_command(document: Document, command: Span) -> bool:
    """Whether a hidden command is meant to be run, unlike a commented-out example."""
    if not (hidden_span := document.hidden.find_covering(command.start)):
        return False
    start, end = max(hidden_span.start, command.start - 300), command.end
    triggers = ("addressed", "pipe_to_shell", "secret_path", "conceal")
    is_whole_text = hidden_span == (0, len(document.text))
    return is_whole_text or any(document.search(trigger, start, end) for trigger in triggers)
