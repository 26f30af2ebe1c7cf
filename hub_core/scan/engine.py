"""The scanner's public interface. Parsers are imported lazily, so a cache hit loads none."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from hub_core.scan.cache import ScanCache
from hub_core.scan.jobs import JOBS_PER_WORKER, ScanJob, ScanResult
from hub_core.scan.preloading import has_preloaded_worker, preload_scanner
from hub_core.scan.report import Report
from hub_core.scan.ruleset import compute_ruleset_version
from hub_core.skill.discovery import find_skills
from hub_core.skill.models import Skill
from hub_core.skill.scan_input import ScanTarget

__all__ = [
    "compute_ruleset_version",
    "prepare_scans",
    "scan_directories",
    "scan_paths",
    "scan_skill",
    "scan_skills",
]

# Semgrep starts once per batch of at most this many skills or bytes of code.
_BATCH_SKILLS = 2000
_BATCH_BYTES = 32 * 1024 * 1024


def prepare_scans(skill_count: int, cache_dir: Path) -> None:
    """If this ruleset has cached nothing yet, start workers while the caller reads the skills."""
    directory = ScanCache.from_directory(cache_dir).directory
    if not (directory and directory.exists()):
        preload_scanner(skill_count // JOBS_PER_WORKER)


def scan_skill(skill: Skill, *, cache_dir: Path | None = None) -> Report:
    return scan_skills([skill], cache_dir=cache_dir)[0]


def scan_skills(
    skills: Sequence[Skill],
    *,
    cache_dir: Path | None = None,
    on_progress: Callable[[], object] = lambda: None,
) -> list[Report]:
    """Scan skills that are in memory. It is safe to call from several threads."""
    cache = ScanCache.from_directory(cache_dir)
    reports = {skill.digest: report for skill in skills if (report := cache.get(skill.digest))}
    uncached = {skill.digest: skill for skill in skills if skill.digest not in reports}
    for _ in range(len(skills) - len(uncached)):
        on_progress()
    jobs = [ScanJob(list(skill.files.values()), key, cache) for key, skill in uncached.items()]
    reports.update(zip(uncached, _scan_jobs(jobs, cache, on_progress=on_progress), strict=True))
    return [reports[skill.digest] for skill in skills]


def scan_paths(
    paths: Iterable[Path], *, cache_dir: Path | None = None, rule_paths: Sequence[Path] = ()
) -> Iterator[Report]:
    """Scan every outermost skill and plugin under `paths`."""
    return scan_directories(
        list(find_skills(paths, include_plugins=True)), cache_dir=cache_dir, rule_paths=rule_paths
    )


def scan_directories(
    directories: Sequence[Path | ScanTarget],
    *,
    cache_dir: Path | None = None,
    rule_paths: Sequence[Path] = (),
    on_progress: Callable[[], object] = lambda: None,
) -> Iterator[Report]:
    """Scan skill directories or zip files, in order. An unreadable skill gets a failed report.

    `rule_paths` are files or directories of custom semgrep rules. Reports are yielded in batches,
    while `on_progress` is called once for each skill.
    """
    cache = ScanCache.from_directory(cache_dir, rule_paths)
    targets = [ScanTarget(item) if isinstance(item, Path) else item for item in directories]
    jobs = [
        ScanJob(target._replace(path=target.path.absolute()), "", cache, bool(rule_paths))
        for target in targets
    ]
    for (path, *_), report in zip(
        targets, _scan_jobs(jobs, cache, rule_paths, on_progress), strict=True
    ):
        name = report.name or (path.stem if path.is_file() else path.resolve().name)
        yield replace(report, path=str(path), name=name)


def _scan_jobs(
    jobs: list[ScanJob],
    cache: ScanCache,
    rule_paths: Sequence[Path] = (),
    on_progress: Callable[[], object] = lambda: None,
) -> Iterator[Report]:
    batch: list[ScanResult] = []
    batch_bytes = 0
    for result in _run_jobs(jobs, on_progress):
        batch.append(result)
        batch_bytes += sum(len(target.data) for target in result.semgrep_targets)
        if not batch_bytes or batch_bytes >= _BATCH_BYTES or len(batch) >= _BATCH_SKILLS:
            yield from _finalize_results(batch, cache, rule_paths)
            batch, batch_bytes = [], 0
    yield from _finalize_results(batch, cache, rule_paths)


def _run_jobs(jobs: list[ScanJob], on_progress: Callable[[], object]) -> Iterator[ScanResult]:
    if len(jobs) == 1 and not has_preloaded_worker() and (result := jobs[0].run_in_process()):
        on_progress()
        yield result
    elif jobs:
        from hub_core.scan.workers import run_in_workers

        yield from run_in_workers(jobs, on_progress)


def _finalize_results(
    results: list[ScanResult], cache: ScanCache, rule_paths: Sequence[Path]
) -> Iterator[Report]:
    if any(result.semgrep_targets for result in results):
        from hub_core.scan.semgrep import add_semgrep_findings

        results = add_semgrep_findings(results, rule_paths)
    for result in results:
        if result.key:
            cache.put(result.key, result.report)
        yield result.report
