"""The scan of one skill, as a job for this process or a worker process."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from hub_core.errors import SkillwardError
from hub_core.scan.cache import ScanCache
from hub_core.scan.collector import ScanCollector, SemgrepTarget, SourceLocation
from hub_core.scan.report import Finding, Report
from hub_core.skill.models import SkillFile
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.scan_input import ScanTarget, load_scan_input

JOBS_PER_WORKER = 4  # fewer do not amortize a worker's start-up
# Below this size, a worker would take longer to start than the scan takes.
_SMALL_SKILL_BYTES = 256 * 1024
_MAX_MEASURED_FILES = 500


class ScanResult(NamedTuple):
    report: Report
    key: str = ""  # the cache key; empty if the report must not be stored
    semgrep_targets: Sequence[SemgrepTarget] = ()


class _LoadedSkill(NamedTuple):
    files: list[SkillFile]
    unscanned: Sequence[tuple[str, str]]
    digest: str
    key: str


class ScanJob(NamedTuple):
    source: ScanTarget | list[SkillFile]
    digest: str = ""
    cache: ScanCache = ScanCache()
    has_custom_rules: bool = False  # they apply to every file
    shard: slice | None = None  # if set, only cache the text analysis of these files, by size

    def estimate_bytes(self) -> int:
        if isinstance(self.source, list):
            return sum(len(file.data) for file in self.source)
        return sum(islice(_iter_file_sizes(str(self.source.path)), _MAX_MEASURED_FILES))

    def run(self) -> ScanResult:
        loaded = self._load_uncached()
        return loaded if isinstance(loaded, ScanResult) else self._analyze(loaded)

    def run_in_process(self) -> ScanResult | None:
        """Scan a small skill, except in a server thread, where a parser crash would be fatal."""
        if isinstance(loaded := self._load_uncached(), ScanResult):
            return loaded
        if not is_main_thread() or sum(len(f.data) for f in loaded.files) >= _SMALL_SKILL_BYTES:
            return None
        from hub_core.scan.classifier.loading import load_classifier_concurrently

        with load_classifier_concurrently():
            return self._analyze(loaded)

    def create_failure(self, cause: str, partial_findings: Sequence[Finding] = ()) -> ScanResult:
        scan = ScanCollector([], "")
        scan.findings = {finding.id: finding for finding in partial_findings}
        scan.mark_file_unscanned(SKILL_FILE, cause, runnable=False)
        scan.add_finding(
            "scan-failed", SourceLocation(SKILL_FILE, 1, f"{cause} {self.digest}"), cause
        )
        return ScanResult(scan.build_report(self.digest))

    def _load_uncached(self) -> _LoadedSkill | ScanResult:
        """Return the result instead, if it is cached or the skill is unreadable."""
        try:
            loaded = self._load_skill()
        except (SkillwardError, OSError) as error:
            return self.create_failure(f"The skill could not be read: {error}")
        cached = self.cache.get(loaded.key)
        return ScanResult(replace(cached, digest=loaded.digest)) if cached else loaded

    def _load_skill(self) -> _LoadedSkill:
        if isinstance(self.source, list):
            return _LoadedSkill(self.source, (), self.digest, self.digest)
        inventory, files = scan_input = load_scan_input(self.source)
        key = scan_input.compute_cache_key() if self.cache.directory else ""
        return _LoadedSkill(files, inventory.unscanned, inventory.digest, key)

    def _analyze(self, loaded: _LoadedSkill) -> ScanResult:
        from hub_core.scan.pipeline import analyze_files, cache_file_stages

        files, unscanned, digest, key = loaded
        if self.shard:
            return ScanResult(cache_file_stages(files, self.shard, self.cache).build_report(digest))
        scan, semgrep_targets = analyze_files(files, unscanned, self.cache)
        if self.has_custom_rules:
            semgrep_targets += [SemgrepTarget(file.path, file.data) for file in files]
        return ScanResult(scan.build_report(digest), key, semgrep_targets)


def is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _iter_file_sizes(path: str) -> Iterator[int]:
    with suppress(OSError):  # the scan reports it
        yield os.path.getsize(path)  # a zip's, or a directory entry's
        for directory, _, names in os.walk(path):
            yield from (os.lstat(os.path.join(directory, name)).st_size for name in names)
