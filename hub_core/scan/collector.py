"""The state of one skill scan."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from typing import ClassVar, Literal, NamedTuple

from hub_core.formatting import truncate_text
from hub_core.scan.finding_ids import compute_finding_id
from hub_core.scan.report import (
    Capability,
    CapabilityKind,
    Finding,
    Report,
    UnscannedFile,
    get_worst_verdict,
    sort_findings,
)
from hub_core.scan.rules import Rule, load_rule_catalog
from hub_core.skill.models import SkillFile

Language = Literal["python", "shell", "javascript", "typescript", "powershell", "other"]

EVIDENCE_WIDTH = 240
MAX_FINDINGS_PER_RULE = 50


class SourceLocation(NamedTuple):
    """A line of a file, and the source text that is the evidence there."""

    file: str
    line: int
    evidence: str = ""


ClassifiedPassage = tuple[str, SourceLocation]  # with its category


class CodeFragment(NamedTuple):
    """Source code, and the context in which the skill contains it."""

    language: Language
    text: str
    file: str
    line: int = 1
    carrier: Literal["script", "fence", "inline"] = "script"
    hidden: bool = False  # decoded, or not rendered
    autorun: bool = False  # runs without a decision by the model
    in_page: bool = False  # runs in a browser, where relative URLs have the page's origin


class ExtractedText(NamedTuple):
    """A comment or string extracted from code."""

    text: str
    file: str
    line: int
    is_memory: bool = False  # the code writes it into an agent's memory


class SemgrepTarget(NamedTuple):
    path: str
    data: bytes
    suffix: str = ""  # the language's file extension for built-in rules; empty for custom rules


class ScanCollector:
    """Collects the results of the text and code analyses, which queue work for each other here."""

    finding_listener: ClassVar[Callable[[Finding], None] | None] = None

    def __init__(self, files: Iterable[SkillFile], name: str) -> None:
        self.files: MutableMapping[str, SkillFile] = {file.path: file for file in files}
        self.has_archive = False  # whether a file is named like one that can have a password
        self.name = name
        self.description = ""
        self.capabilities: dict[tuple[CapabilityKind, str, str], Capability] = {}
        self.findings: dict[str, Finding] = {}
        self.unscanned_files: dict[str, UnscannedFile] = {}
        self.pending_code: list[CodeFragment] = []
        self.classified_passages: list[ClassifiedPassage] = []
        self.deferred_prose: list[str] | None = None  # if set, the owner screens what is added
        self.pending_texts: list[ExtractedText] = []
        self.disarmed_in: set[str] = set()  # files whose code disables antivirus software
        self._finding_counts: Counter[str] = Counter()

    def add_capability(
        self, kind: CapabilityKind, value: str, location: SourceLocation, pinned: str = ""
    ) -> None:
        """Record a capability at its first line in each file."""
        previous = self.capabilities.get(key := (kind, value, location.file))
        if previous is None or location.line < previous.line:
            self.capabilities[key] = Capability(*key, location.line, pinned=pinned)

    def add_finding(
        self,
        rule: str | Rule,
        location: SourceLocation,
        message: str = "",
        *,
        covers: Iterable[str] = (),
    ) -> None:
        """Record a finding. Its id hashes the rule, file, evidence and the files in `covers`."""
        rule = load_rule_catalog()[rule] if isinstance(rule, str) else rule
        # At the limit, one last finding represents the rest, and its id covers every file.
        count = self._finding_counts[rule.id]
        if count > MAX_FINDINGS_PER_RULE:
            return
        if count == MAX_FINDINGS_PER_RULE:
            message, covers = f"{rule.title}, here and at further locations", self.files
        file, line, evidence = location
        covered = (self.files[path].data for path in sorted(set(covers)) if path in self.files)
        if (finding_id := compute_finding_id(rule.id, file, evidence, covered)) in self.findings:
            return
        self._finding_counts[rule.id] += 1
        evidence, message = truncate_text(evidence, EVIDENCE_WIDTH), message or rule.title
        finding = Finding(finding_id, rule.id, rule.level, file, line, evidence, message)
        self.findings[finding_id] = finding
        self.notify_listener(finding)

    def notify_listener(self, finding: Finding) -> None:
        if ScanCollector.finding_listener:
            ScanCollector.finding_listener(finding)

    def mark_file_unscanned(self, file: str, reason: str, *, runnable: bool) -> None:
        """Record content that was not scanned. If it is `runnable`, the skill cannot pass.

        `reason` is then hashed into a finding id, so rewording it invalidates users' approvals.
        """
        self.unscanned_files.setdefault(file, UnscannedFile(file, reason))
        if runnable:
            self.add_finding("unread-code", SourceLocation(file, 1, reason), covers=[file])

    def record_exhausted_budget(self, file: str, reason: str) -> None:
        """Fail the scan: the rest of `file` was skipped, and padding must not hide a `block`."""
        self.mark_file_unscanned(file, reason, runnable=True)
        message = "The file exceeds a scanner limit and must be simplified"
        self.add_finding("scan-failed", SourceLocation(file, 1, reason), message, covers=[file])

    @contextmanager
    def isolate_errors(self, file: str) -> Iterator[None]:
        """Record an exception as a failed scan of `file`, and keep the other findings."""
        try:
            yield
        except Exception as error:
            location = SourceLocation(file, 1, f"{type(error).__name__}: {error}")
            self.mark_file_unscanned(file, "the scanner failed on it", runnable=False)
            message = "The scanner failed on this file"
            self.add_finding("scan-failed", location, message, covers=self.files)

    def submit_code(self, code: CodeFragment) -> None:
        self.pending_code.append(code)

    def submit_text(self, text: ExtractedText) -> None:
        self.pending_texts.append(text)

    def build_report(self, digest: str) -> Report:
        findings = sort_findings(self.findings.values())
        return Report(
            name=self.name,
            description=self.description,
            digest=digest,
            verdict=get_worst_verdict(finding.level for finding in findings),
            capabilities=tuple(self.capabilities[key] for key in sorted(self.capabilities)),
            findings=findings,
            unread=tuple(self.unscanned_files[file] for file in sorted(self.unscanned_files)),
        )
