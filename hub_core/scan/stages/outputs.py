"""A stage's collector and output, and how the output reaches the skill's collector."""

import hashlib
from collections.abc import Callable, Iterable

from msgspec import Struct

from hub_core.scan.cache import ScanCache
from hub_core.scan.collector import (
    ClassifiedPassage,
    CodeFragment,
    ExtractedText,
    ScanCollector,
    SemgrepTarget,
    SourceLocation,
)
from hub_core.scan.report import Capability, UnscannedFile
from hub_core.scan.rules import Rule
from hub_core.skill.models import SkillFile

MIN_CACHED_BYTES = 1024  # less is analyzed as quickly as an entry is written and read

Relocation = Callable[[str, int], tuple[str, int]]  # a stage's file and line to the skill's


class _FindingRecord(Struct, frozen=True, array_like=True):
    rule: str
    location: SourceLocation
    message: str
    covers: tuple[str, ...]


class StageOutput(Struct, array_like=True):
    findings: list[_FindingRecord]
    capabilities: list[Capability]
    unscanned_files: list[UnscannedFile]
    classified_passages: list[ClassifiedPassage]
    code: list[CodeFragment]
    texts: list[ExtractedText]
    file_digests: dict[str, str]  # of the files that the stage read, which the key does not cover
    semgrep_targets: list[SemgrepTarget]
    accesses_files: bool = False
    whole_file_indexes: list[int] = []  # in `code`, of fragments whose text is not stored


class StageCollector(ScanCollector):
    """Forwards each finding at once, so that a crash later in the stage does not lose it."""

    def __init__(self, scan: ScanCollector, relocate: Relocation) -> None:
        super().__init__([], "")
        self.has_archive = scan.has_archive
        self._scan, self._relocate = scan, relocate
        self._records: dict[_FindingRecord, None] = {}

    def add_finding(
        self,
        rule: str | Rule,
        location: SourceLocation,
        message: str = "",
        *,
        covers: Iterable[str] = (),
    ) -> None:
        assert isinstance(rule, str)
        record = _FindingRecord(rule, location, message, tuple(covers))
        if record not in self._records:
            self._records[record] = None
            super().add_finding(rule, location, message, covers=record.covers)
            apply_finding(self._scan, record, self._relocate)

    def notify_listener(self, _: object) -> None:
        """The skill's collector does, with the real location."""

    def build_output(self) -> StageOutput:
        return StageOutput(
            list(self._records),
            list(self.capabilities.values()),
            list(self.unscanned_files.values()),
            self.classified_passages,
            self.pending_code,
            self.pending_texts,
            file_digests={},
            semgrep_targets=[],
        )


def store_output(cache: ScanCache, key: str, output: StageOutput) -> None:
    if not any(record.rule == "scan-failed" for record in output.findings):
        cache.write_entry(key, output)


def apply_finding(scan: ScanCollector, record: _FindingRecord, relocate: Relocation) -> None:
    location = _relocate_location(record.location, relocate)
    covers = [relocate(path, 1)[0] for path in record.covers]
    scan.add_finding(record.rule, location, record.message, covers=covers)


def apply_output(scan: ScanCollector, output: StageOutput, relocate: Relocation) -> None:
    """Apply everything but the findings."""
    for item in output.capabilities:
        location = SourceLocation(*relocate(item.file, item.line))
        scan.add_capability(item.kind, item.value, location, item.pinned)
    for unscanned in output.unscanned_files:
        scan.mark_file_unscanned(relocate(unscanned.file, 1)[0], unscanned.reason, runnable=False)
    for category, location in output.classified_passages:
        scan.classified_passages.append((category, _relocate_location(location, relocate)))
    for code in output.code:
        scan.submit_code(code._replace(file=relocate(code.file, code.line)[0]))
    for text in output.texts:
        scan.submit_text(text._replace(file=relocate(text.file, text.line)[0]))


def _relocate_location(location: SourceLocation, relocate: Relocation) -> SourceLocation:
    return SourceLocation(*relocate(location.file, location.line), location.evidence)


def hash_file(file: SkillFile) -> str:
    return hashlib.sha256(file.data).hexdigest()


def compute_key(stage: str, *inputs: object) -> str:
    hasher = hashlib.sha256()
    for value in inputs:
        hasher.update(ascii(value).encode())
    return f"{stage}-{hasher.hexdigest()}"
