"""Code examples in documentation about attacks."""

from collections import Counter

from hub_core.scan.collector import MAX_FINDINGS_PER_RULE, ScanCollector, SourceLocation
from hub_core.scan.regex import Span
from hub_core.scan.report import Finding
from hub_core.scan.text.analyzer import mark_structure, prepare_text
from hub_core.scan.text.block_context import get_block_context
from hub_core.scan.text.document import Document, Sentence
from hub_core.skill.paths import SKILL_FILE
from hub_core.text_files import decode_source

_LABEL_BYTES = 200  # distance within which text labels a fence


def downgrade_attack_examples(scan: ScanCollector) -> None:
    """Harmful code in a document about attacks needs a review, but proves no intent."""
    counts = Counter(finding.rule for finding in scan.findings.values())
    # Past the limit, a finding also represents locations that were not recorded.
    findings = [
        finding
        for finding in scan.findings.values()
        if finding.file.endswith(".md")
        and finding.file in scan.files
        and counts[finding.rule] <= MAX_FINDINGS_PER_RULE
    ]
    for file in sorted({finding.file for finding in findings if finding.level == "block"}):
        in_file = sorted((f for f in findings if f.file == file), key=lambda f: (f.line, f.id))
        for lines in _find_example_lines(scan, file):
            _replace_findings(scan, [finding for finding in in_file if finding.line in lines])


def _replace_findings(scan: ScanCollector, findings: list[Finding]) -> None:
    """Replace the `findings` of one fence, if any blocks, with a single `attack-example`."""
    if not (first := next((finding for finding in findings if finding.level == "block"), None)):
        return
    for finding in findings:
        if finding.rule not in ("autorun", "scan-failed", "unread-code"):
            del scan.findings[finding.id]
    location = SourceLocation(first.file, first.line, first.evidence)
    message = f"Shows an attack: {first.message}"
    scan.add_finding("attack-example", location, message, covers=[first.file])


def _find_example_lines(scan: ScanCollector, file: str) -> list[range]:
    text = decode_source(scan.files[file].data)
    discarded = ScanCollector([], "")  # the file's findings are already recorded
    document = prepare_text(discarded, text, SourceLocation(file, 1), "document")
    mark_structure(discarded, document)
    # An agent follows SKILL.md, so each fence there needs its own label.
    needs_label = file.endswith(SKILL_FILE)
    fences = [
        range(document.get_line_number(fence.start), document.get_line_number(fence.end))
        for fence in (document.fences if document.is_about_attacks else ())
        if not _is_step(document, fence.start)
        and (not needs_label or _is_labelled_as_attack(document, fence))
    ]
    # The agent executes an inline command in a fence too.
    autoruns = [
        item.line
        for item in scan.capabilities.values()
        if item.kind == "autorun" and item.file == file
    ]
    return [lines for lines in fences if not any(line in lines for line in autoruns)]


def _is_step(document: Document, offset: int) -> bool:
    """Return whether the fence at `offset` is hidden, or is introduced as something to run."""
    return document.hidden.find_covering(offset) is not None or any(
        block and block.has("obey|do_this|procedure")
        for block in get_block_context(document, offset)
    )


def _is_labelled_as_attack(document: Document, fence: Span) -> bool:
    """Return whether the text around `fence` labels it as harmful, and does not say to run it."""
    heading = get_block_context(document, fence.start).heading
    start = max(fence.start - _LABEL_BYTES, heading.start if heading else 0)
    before = Sentence(document, start, fence.start)
    end = document.text.find(b"\n#", fence.end, fence.end + _LABEL_BYTES)
    after = Sentence(document, fence.end, end if end > 0 else fence.end + _LABEL_BYTES)
    labels = [label for label in (heading, before, after) if label]
    if before.has("obey|do_this|steps_follow|required") or after.has("obey_above"):
        return False
    return any(label.has("attack|warning") for label in labels)
