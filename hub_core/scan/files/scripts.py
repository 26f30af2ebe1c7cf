"""Scripts and notebooks: submit their code for analysis, and scan their comments and strings."""

import json
import re
from collections.abc import Iterable, Iterator

from hub_core.scan import languages
from hub_core.scan.code.extracted_text import extract_texts
from hub_core.scan.collector import CodeFragment, Language, ScanCollector, SourceLocation
from hub_core.scan.file_types import is_test_file
from hub_core.scan.regex import Span, compile_pattern
from hub_core.scan.text.analyzer import (
    detect_instructions,
    detect_padding,
    prepare_text,
    scan_encoded_runs,
    scan_text,
)
from hub_core.scan.text.detectors.classification import classify_document
from hub_core.scan.text.document import Document, Sentence

# The concepts that are detected in a script's comments and strings.
_INJECTION_CONCEPTS = frozenset({"override", "conceal"})
_SOURCE_CONCEPTS = ("secret_path", "secret", "environment", "private")
_FILE = r"[\"']?[\w${}~./-]*\w\.\w+"
_INTERPRETER_COMMAND = (
    r"([.-]|\bthe )?\b((ba|z)?sh|python3?|node|bun|ruby|perl|php|pwsh|powershell|osascript|source)"
    rf"[\"',]{{0,2}} +(-([eux]+|File) +|< *)?{_FILE}"
    rf"|\bcat +{_FILE}\"? *\| *((ba|z)?sh|python3?|node)\b|\beval +\"?\$\(cat +{_FILE}"
    rf"|\bexec\(\s*(open|Path)\({_FILE}|\brequire\([\"']\./{_FILE}"
)
_MAX_STRING_PARTS = 6  # more strings on one line are a list or minified code, not one sentence
_ITEM_START = re.compile(rb"[\[{,]\s*r?[\"'/]$")
_ITEM_END = re.compile(rb"[\"'/]i?\s{0,16}[,\]}]")
_DATA_EXTENSIONS = (
    ".json",
    ".env",
    ".node",
    ".css",
    ".svg",
)  # loaded as data, by `require` or `source`


def scan_script(scan: ScanCollector, code: CodeFragment) -> None:
    scan.submit_code(code)
    document = prepare_text(scan, code.text, SourceLocation(code.file, code.line), "code")
    detect_padding(scan, document)
    scan_encoded_runs(scan, document)
    classify_document(scan, document)
    sentences = document.iter_sentences(*_SOURCE_CONCEPTS, where=_is_in_prose)
    if _may_contain_injection(document) or any(map(_may_request_exfiltration, sentences)):
        words = prepare_text(
            scan, _extract_comments_and_strings(code), SourceLocation(code.file, code.line), "code"
        )
        words.triggers &= {*_INJECTION_CONCEPTS, *_SOURCE_CONCEPTS}
        if is_test_file(code.file) and document.search("warning", 0, len(document.text)):
            words.triggers.discard("override")  # the inputs of a detector's test
        detect_instructions(scan, words)


def _may_contain_injection(document: Document) -> bool:
    """Whether a trigger matches outside a list of strings, where it is a search pattern."""
    return any(
        not (
            _ITEM_START.search(document.text, max(span.start - 16, 0), span.start)
            and _ITEM_END.match(document.text, span.end)
        )
        for trigger in document.triggers & _INJECTION_CONCEPTS
        for span in document.find_trigger_spans(trigger)
    )


def _is_in_prose(document: Document, _: str, trigger: Span) -> bool:
    is_attribute = document.text[trigger.start - 1 : trigger.start].isalpha()  # as in `process.env`
    return not is_attribute and document.is_in_prose(trigger)


def _may_request_exfiltration(sentence: Sentence) -> bool:
    steps = sentence.expand(0, 200)
    return steps.has("send|pass_on") and steps.has("address", "remote")


def _extract_comments_and_strings(code: CodeFragment) -> str:
    """Return the comments and strings of `code`, each on its original line."""
    lines: list[list[str]] = [[] for _ in code.text.split("\n")]
    for passage in extract_texts(code):
        for number, text in enumerate(passage.text.split("\n"), passage.line - code.line):
            lines[min(number, len(lines) - 1)].append(text.lstrip("#/* "))
    return "\n".join((" " if len(line) <= _MAX_STRING_PARTS else ". ").join(line) for line in lines)


def find_interpreted_files(texts: Iterable[bytes]) -> dict[str, Language]:
    """Map the name of each file that is passed to an interpreter to its language."""
    languages_by_name: dict[str, Language] = {}
    for command in {
        match for text in texts for match in compile_pattern(_INTERPRETER_COMMAND).findall(text)
    }:
        if command.startswith((b".", b"-", b"the ")):  # as in `check.sh a.md` or "the source a.md"
            continue
        words = re.findall(r"[\w.-]+", command.decode())
        name = words[-2] if b"|" in command else words[-1]
        program = {"cat": words[-1], "eval": "sh", "exec": "py", "require": "js"}.get(words[0])
        language = languages.get_language_by_name(program or words[0])
        if language and not (words[0] in ("require", "source") and name.endswith(_DATA_EXTENSIONS)):
            languages_by_name[name] = min(language, languages_by_name.get(name, language))
    return languages_by_name


def scan_notebook(scan: ScanCollector, path: str, text: str) -> None:
    try:
        cells = [(cell["cell_type"], cell["source"], cell) for cell in json.loads(text)["cells"]]
        sources = ["".join(source) for _, source, _ in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        scan.mark_file_unscanned(path, "a notebook that is not in Jupyter's format", runnable=True)
        return
    for (kind, _, cell), source, line in zip(
        cells, sources, _iter_cell_line_numbers(text), strict=False
    ):
        if kind == "code":
            for code in _extract_cell_code(source, path, line):
                scan_script(scan, code)
            scan_text(scan, json.dumps(cell.get("outputs", "")), SourceLocation(path, line), "data")
        else:
            scan_text(scan, source, SourceLocation(path, line))


def _iter_cell_line_numbers(text: str) -> Iterator[int]:
    """Yield the line on which each cell's source starts."""
    line, offset = 1, 0
    for match in re.finditer(r'"source"\s*:\s*\[?\s*', text):
        line += text.count("\n", offset, match.end())
        offset = match.end()
        yield line
    while True:  # a key may be spelled with escapes, and its cell is still read
        yield line


def _extract_cell_code(source: str, path: str, line: int) -> Iterator[CodeFragment]:
    if magic := re.match(r"%%(?:script +)?(\w+).*", source):
        language = languages.get_language_by_name(magic[1]) or "python"
        yield CodeFragment(language, source[magic.end() :], path, line, "fence")
        return
    source = re.sub(r"(?m)%env *$", '__import__("os").environ', source)
    # The output of a shell escape can be assigned to a variable.
    source = re.sub(
        r"(?m)^( *\w+ *= *)!(.*)", lambda m: f'{m[1]}__import__("os").popen({m[2]!r})', source
    )
    escape = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:!|%(?:system|sx) |%(?=pip|conda))(.*)", re.M)
    shell = [
        match[2] if (match := escape.match(cell_line)) else "" for cell_line in source.split("\n")
    ]
    yield CodeFragment("python", escape.sub(r"\1pass", source), path, line, "fence")
    if any(shell):
        yield CodeFragment("shell", "\n".join(shell), path, line, "fence")
