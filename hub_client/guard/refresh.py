"""The network requests at the start of a session. They run concurrently, under one deadline."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial
from pathlib import Path

from hub_client.account.registries import create_registry_factory
from hub_client.guard.models import IndexedSkill
from hub_client.policy.loader import find_policy_files, load_policy
from hub_client.project.lockfile import MAX_FILE_BYTES, LockEntry, read_lock
from hub_client.project.scope import InstallScope
from hub_client.registry.client import Registry
from hub_client.resolution.recall_refresh import RecallRefresher
from hub_core.formatting import format_count
from hub_core.skill.names import SkillId

TIMEOUT_VARIABLE = "SKILLWARD_GUARD_TIMEOUT"
_DEFAULT_TIMEOUT_SECONDS = 3
# The word alone is also in other skills' capabilities and file names.
_CLAWHUB_SOURCE = re.compile(rb"""source["']?\s*=[\s"']+clawhub""")


def refresh_remote_state(project: Path, skills: list[IndexedSkill]) -> list[str]:
    """Return a notice for each failure. Requests that miss the deadline go on in the background."""
    lock_paths = [InstallScope(project).lock_path, InstallScope(None).lock_path]
    # Parsing a large lockfile is slow, and a public recall list does not depend on it.
    load_entries = cache(lambda: [e for path in lock_paths for e in read_lock(path).values()])
    tasks: dict[str, Callable[[], object]] = {
        f"the recalls of `{registry.name}`": partial(_refresh_registry, registry, load_entries)
        for registry in create_registry_factory().list_used_registries()
    }
    tasks["ClawHub's recalls"] = partial(_refresh_clawhub, lock_paths)
    if paths := [skill["paths"][-1] for skill in skills if skill["has_clawhub_record"]]:
        tasks["ClawHub's recalls of unmanaged skills"] = partial(_refresh_copies, paths, project)
    if find_policy_files(project):
        tasks["the policy's reviews"] = partial(_refresh_policy_data, project, load_entries)
    pool, timeout = ThreadPoolExecutor(len(tasks)), read_timeout()
    futures = {subject: pool.submit(task) for subject, task in tasks.items()}
    wait(futures.values(), timeout)
    notices = []
    for subject, future in futures.items():
        cause = (
            future.exception()
            if future.done()
            else f"no response in {format_count(timeout, 'second')}"
        )
        if cause:
            notices.append(f"Skillward did not refresh {subject}, and uses its cache: {cause}")
    return notices


def _refresh_registry(registry: Registry, load_entries: Callable[[], list[LockEntry]]) -> None:
    refresher = RecallRefresher(offline=False)
    refresher.refresh_registry(registry)
    _raise_first_error(refresher)
    if registry.api.may_read_private:
        entries = (entry for entry in load_entries() if entry.registry_key == registry.root)
        refresher.refresh_registry(registry, {SkillId.parse(entry.skill) for entry in entries})
        refresher.refresh_private_lists([] if registry.is_embedded else [registry])
        _raise_first_error(refresher)


def _refresh_clawhub(lock_paths: list[Path]) -> None:
    for path in lock_paths:
        if path.is_file() and _CLAWHUB_SOURCE.search(_read_prefix(path)):
            entries = [entry for entry in read_lock(path).values() if entry.source == "clawhub"]
            refresher = RecallRefresher(offline=False)
            refresher.refresh_clawhub_entries(entries)
            _raise_first_error(refresher)


def _read_prefix(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_FILE_BYTES))


def _refresh_copies(paths: list[str], project: Path) -> None:
    from hub_client.audit.clawhub import check_unmanaged_skills
    from hub_client.audit.load_check import check_skills
    from hub_client.audit.skipped_checks import SkippedChecks

    items = [decision.item for decision in check_skills(paths, project).values() if decision.item]
    check_unmanaged_skills(items, skipped := SkippedChecks(), offline=False)
    skipped.raise_first_error()


def _refresh_policy_data(project: Path, load_entries: Callable[[], list[LockEntry]]) -> None:
    if policy := load_policy(project, offline=False):
        policy.reviews.refresh()
        policy.prefetch_metadata(load_entries())


def _raise_first_error(refresher: RecallRefresher) -> None:
    for status in refresher.statuses.values():
        if status.error:
            raise status.error


def read_timeout() -> int:
    text = os.environ.get(TIMEOUT_VARIABLE, "").strip()
    return int(text) if text.isdecimal() else _DEFAULT_TIMEOUT_SECONDS
