"""`verify`: comparing the agents' directories with the lockfile, without writing or scanning."""

import os
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hub_client.project.drift import FileDifference, compare_checkout
from hub_client.project.installed import create_not_installed_error
from hub_client.project.lockfile import LockEntry, read_lock
from hub_client.project.relocation import find_state_directory
from hub_client.project.scope import InstallScope
from hub_client.project.state import InstallState, read_install_state
from hub_client.project.unlisted import filter_tracked_paths, find_unlisted_copies
from hub_client.resolution.recall_checker import RecallChecker
from hub_core.errors import SkillwardError

VerificationState = Literal[
    "intact",
    "held",
    "drifted",
    "missing",
    "recalled",
    "present-but-disabled",
    "no-folder",
    "unlisted",
]


class VerificationResult(Struct, frozen=True):
    name: str
    directory: str = msgspec.field(name="folder")
    state: VerificationState
    differences: Sequence[FileDifference] = ()


def verify_scope(scope: InstallScope, names: Sequence[str]) -> list[VerificationResult]:
    if not scope.lock_path.exists() and scope.config_path.exists():
        raise SkillwardError(
            f"`{scope.base}` has a skillward.toml but no skillward.lock to verify against",
            hint="run `skillward install`, and commit the lockfile",
        )
    # Otherwise a CI check would pass in the wrong directory, or with an uncommitted lockfile.
    if scope.project and not scope.lock_path.exists() and not find_state_directory(scope).exists():
        raise SkillwardError(
            f"there is nothing to verify: `{scope.base}` has no skillward.lock",
            hint="run it in a project, or add `-g` for this user's skills",
        )
    lock, state = read_lock(scope.lock_path), read_install_state(scope)
    for name in names:
        if name not in lock and not any(entry.skill == name for entry in lock.values()):
            raise create_not_installed_error(scope, name, lock)
    recalls, results = RecallChecker(), []
    for name, entry in sorted(lock.items()):
        if not names or name in names or entry.skill in names:
            is_recalled = entry.enabled and recalls.find_recall(entry)
            for result in _verify_skill(scope, state, name, entry):
                results.append(replace(result, state="recalled") if is_recalled else result)
    copies = find_unlisted_copies(scope, state, lock)
    copies = {path: name for path, name in copies.items() if not names or name in names}
    unlisted = sorted(copies.keys() - filter_tracked_paths(scope, copies))
    return results + [
        VerificationResult(copies[path], scope.to_display_path(path), "unlisted")
        for path in unlisted
    ]


def _verify_skill(
    scope: InstallScope, state: InstallState, name: str, entry: LockEntry
) -> Iterator[VerificationResult]:
    manifest, directories = entry.manifest, scope.list_skill_directories(name, entry)
    if entry.enabled and not directories:
        yield VerificationResult(name, "", "no-folder")
    for directory in directories:
        path, exists = scope.to_display_path(directory), os.path.lexists(directory)
        if not entry.enabled:
            yield VerificationResult(name, path, "present-but-disabled" if exists else "intact")
        elif not exists:
            yield VerificationResult(name, path, "missing")
        else:
            prefix = scope.get_copy_prefix(name, entry, directory)
            differences = compare_checkout(directory, manifest.extract_directory(prefix))
            has_drift = any(difference.is_drift for difference in differences)
            status: VerificationState = "held" if state.is_held(name, entry) else "intact"
            yield VerificationResult(name, path, "drifted" if has_drift else status, differences)
