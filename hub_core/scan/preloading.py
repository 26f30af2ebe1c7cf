"""Processes that load the scanner on other cores, before their caller has imported the engine."""

import sys

from hub_core.processes import CORE_COUNT, list_spare_preloads, start_spare_process

_MAX_PRELOADED_WORKERS = min(CORE_COUNT, 8)
_WARM_UP_SKILL = b"---\nname: notes\ndescription: Formats the notes of a meeting.\n---\n"


def preload_scanner(worker_count: int) -> None:
    """Have up to `worker_count` workers ready for scans that this process expects to request."""
    if _is_preloading_useful():
        for _ in range(min(worker_count, _MAX_PRELOADED_WORKERS) - len(list_spare_preloads())):
            start_spare_process(_load_scanner)


def preload_classifier() -> None:
    """Have a process ready to classify for a scan in this one, or else to become a worker."""
    if _is_preloading_useful():
        start_spare_process(_load_classifier)


def has_preloaded_worker() -> bool:
    return _load_scanner in list_spare_preloads()


def _is_preloading_useful() -> bool:
    return CORE_COUNT > 1 and "hub_core.scan.pipeline" not in sys.modules


def _load_scanner() -> None:
    from hub_core.scan.jobs import ScanJob
    from hub_core.skill.models import SkillFile
    from hub_core.skill.paths import SKILL_FILE

    ScanJob([SkillFile(SKILL_FILE, _WARM_UP_SKILL)]).run()


def _load_classifier() -> None:
    from hub_core.scan.classifier.loading import screen_texts

    screen_texts([[_WARM_UP_SKILL.decode()]])
