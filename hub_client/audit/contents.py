"""Reading each directory once, to scan it and to match its content against recalls."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hub_client.paths import get_scan_cache_directory
from hub_client.sources.licenses import detect_license
from hub_core.errors import SkillwardError
from hub_core.scan.engine import prepare_scans, scan_directories, scan_skills
from hub_core.scan.report import Report
from hub_core.skill.ignore import IGNORE_FILES, get_default_exclusion_reason
from hub_core.skill.loader import SkillLoader
from hub_core.skill.models import Skill, SkillFile, build_manifest
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.scan_input import ScanTarget, load_scan_input
from hub_core.text_files import convert_crlf_to_lf
from hub_core.trust.fingerprints import SegmentedSkill
from hub_core.trust.recalls import KnownRecalls, Recall

_BATCH_BYTES = 32 * 1024 * 1024


class ScannedContent(NamedTuple):
    report: Report
    recall: Recall | None
    similar_recall: Recall | None  # of a release of which this is a near copy
    skill_file: bytes
    license: str  # detected from its license file


class _LoadedDirectory(NamedTuple):
    target: ScanTarget
    files: Sequence[SkillFile] = ()
    digest: str = ""
    skill: Skill | None = None  # None unless the scan needs nothing but these valid files

    @property
    def directory(self) -> Path:
        return self.target.path


def read_contents(
    targets: Sequence[ScanTarget], recalls: KnownRecalls, on_progress: Callable[[], object]
) -> Iterator[ScannedContent]:
    prepare_scans(len(targets), get_scan_cache_directory())
    fingerprinted = [recall for recall in recalls.all if recall.fingerprint]
    for batch in _load_batches(targets):
        # For a skill in memory, a cached report needs no worker process and no second read.
        valid_skills = [loaded.skill for loaded in batch if loaded.skill]
        valid_reports = iter(
            scan_skills(valid_skills, cache_dir=get_scan_cache_directory(), on_progress=on_progress)
        )
        invalid_directories = [loaded.target for loaded in batch if not loaded.skill]
        invalid_reports = scan_directories(
            invalid_directories, cache_dir=get_scan_cache_directory(), on_progress=on_progress
        )
        for loaded in batch:
            report = (
                replace(next(valid_reports), digest=loaded.digest)
                if loaded.skill
                else next(invalid_reports)
            )
            report = replace(report, path="", name=report.name or _get_default_name(loaded))
            digests = _compute_content_digests(loaded) if recalls.all else ()
            recall = next(filter(None, map(recalls.find_by_content, digests)), None)
            text = next((file.data for file in loaded.files if file.path == SKILL_FILE), b"")
            yield ScannedContent(
                report,
                recall,
                _find_similar_recall(loaded, report.name, fingerprinted),
                text,
                detect_license(file[:2] for file in loaded.files),
            )


def _get_default_name(loaded: _LoadedDirectory) -> str:
    return loaded.directory.stem if loaded.directory.is_file() else loaded.directory.name


def _find_similar_recall(
    loaded: _LoadedDirectory, name: str, recalls: Sequence[Recall]
) -> Recall | None:
    if not recalls:
        return None
    segments, names = SegmentedSkill(loaded.files), (name, loaded.directory.name)

    def compute_similarity(recall: Recall) -> float:
        assert recall.fingerprint
        has_same_name = recall.skill.partition("/")[2] in names
        return segments.compute_similarity(recall.fingerprint, has_same_name=has_same_name)

    closest = max(recalls, key=compute_similarity)
    return closest if compute_similarity(closest) else None


def _load_batches(targets: Sequence[ScanTarget]) -> Iterator[list[_LoadedDirectory]]:
    batch, size = [], 0
    for loaded in map(_load_directory, targets):
        batch.append(loaded)
        size += sum(len(file.data) for file in loaded.files)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _load_directory(target: ScanTarget) -> _LoadedDirectory:
    """Suppress errors: the scanner encounters them again and reports them."""
    loaded = _LoadedDirectory(target)
    with suppress(SkillwardError, OSError):
        inventory, files = load_scan_input(target)
        loaded = _LoadedDirectory(target, inventory.files, inventory.digest)
        if not inventory.unscanned and files == inventory.files:
            return loaded._replace(skill=Skill(files))
    return loaded


def _compute_content_digests(loaded: _LoadedDirectory) -> Iterator[str]:
    """Yield the digest as is, then without ignored files, then with LF line endings."""
    yield (loaded.skill.manifest if loaded.skill else build_manifest(loaded.files)).content_digest
    files = [
        file for file in loaded.files if not get_default_exclusion_reason(file.path.split("/"))
    ]
    if any(file.path in IGNORE_FILES for file in files):
        with suppress(SkillwardError, OSError):
            files = list(SkillLoader.from_path(loaded.directory).pack().skill.files.values())
    if len(files) != len(loaded.files):
        yield build_manifest(files).content_digest
    if any(b"\r\n" in file.data for file in files):
        yield build_manifest(map(_normalize_line_endings, files)).content_digest


def _normalize_line_endings(file: SkillFile) -> SkillFile:
    return file._replace(data=convert_crlf_to_lf(file.data))
