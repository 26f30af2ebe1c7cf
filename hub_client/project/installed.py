"""Listing a scope's skills, without taking its lock or importing the install pipeline."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from hub_client.project.lockfile import LockEntry, read_lock
from hub_client.project.scope import InstallScope
from hub_client.project.state import InstallState, read_install_state
from hub_core.errors import SkillwardError
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST

SkillStatus = Literal["enabled", "disabled", "held", "recalled", "missing"]


class InstalledSkill(NamedTuple):
    name: str
    state: SkillStatus
    directories: list[Path]
    entry: LockEntry
    loaded: list[Path]  # the directories in which agents find this version, held or not
    held_update: LockEntry | None
    is_signature_verified: bool  # this machine verified the entry's OMS signature


def list_installed_skills(scope: InstallScope) -> list[InstalledSkill]:
    lock, install_state = read_lock(scope.lock_path), read_install_state(scope)
    entries = {name: held.entry for name, held in install_state.held.items()} | lock
    skills = []
    for name, entry in sorted(entries.items()):
        directories = scope.list_skill_directories(name, entry)
        loaded = find_loaded_copies(scope, install_state, name, entry) if name in lock else []
        state: SkillStatus
        if install_state.recalled.get(name) == entry.digest:
            state = "recalled"
        elif install_state.is_held(name, entry):
            state = "held"
        elif loaded and loaded == directories:
            state = "enabled"
        else:
            state = "missing" if entry.enabled else "disabled"
        update = install_state.find_held_update(name, entry)
        record = install_state.installed.get(name)
        is_verified = name not in lock or bool(
            record
            and (record.entry.digest, record.entry.signature) == (entry.digest, entry.signature)
        )
        skills.append(InstalledSkill(name, state, directories, entry, loaded, update, is_verified))
    return skills


def find_loaded_copies(
    scope: InstallScope, install_state: InstallState, name: str, entry: LockEntry
) -> list[Path]:
    """A checkout can bring copies of a locked version that have not passed the gate."""
    directories = scope.list_skill_directories(name, entry) if entry.enabled else []
    main_files = (SKILL_FILE, CLAUDE_MANIFEST) if entry.plugin else (SKILL_FILE,)
    directories = [path for path in directories if any((path / f).exists() for f in main_files)]
    record = install_state.installed.get(name)
    if record is None or record.entry.digest == entry.digest:
        return directories
    from hub_client.project.drift import read_copy  # not needed by most `list` runs

    return [
        directory
        for directory in directories
        if read_copy(directory, scope.get_copy_manifest(name, entry, directory))
    ]


def describe_loaded_copies(scope: InstallScope, name: str, directories: Sequence[Path]) -> str:
    roots = ", ".join(scope.to_display_path(directory.parent) for directory in directories)
    return (
        f"`{name}` is held, but agents still load it from {roots}; "
        f"`skillward disable{scope.global_flag} {name}` disables it"
    )


def create_not_installed_error(
    scope: InstallScope, text: str, entries: Mapping[str, LockEntry]
) -> SkillwardError:
    from difflib import get_close_matches

    if names := [name for name, entry in entries.items() if text and entry.skill == text]:
        return SkillwardError(
            f"`{text}` is installed from more than one registry",
            hint=f"specify one of {', '.join(names)}",
        )
    names = [*entries, *(entry.skill for entry in entries.values() if entry.skill)]
    if scope.project and text in read_lock(InstallScope(None).lock_path):
        hint = "it is installed for this user: add `-g`"
    elif matches := get_close_matches(text, names, n=1):
        hint = f"did you mean `{matches[0]}`?"
    else:
        hint = f"`skillward list{scope.global_flag}` shows the installed skills"
    location = "in this project" if scope.project else "for this user"
    return SkillwardError(f"`{text}` is not installed {location}", hint=hint)
