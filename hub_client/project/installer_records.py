"""The origins that other installers record. They are unverified until the files match."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from hub_client.project.scope import InstallScope

T = TypeVar("T")

CLAWHUB_METADATA_DIRECTORIES = (".clawhub", ".clawdhub")
_REGISTRY_PAGE_URL = re.compile(r"(?P<url>.+?)/(?:skills|owners)/(?P<owner>[a-z0-9-]+)(?:/.*)?")


class InstallerRecord(NamedTuple):
    url: str
    owner: str
    slug: str
    version: str = ""


class _ClawHubOrigin(Struct, rename="camel"):
    registry: str
    slug: str
    installed_version: str
    owner_handle: str = ""


class SkillsLockEntry(Struct, rename="camel"):
    source: str = ""
    source_type: str = ""
    source_url: str = ""
    ref: str | None = None
    skill_path: str | None = None


class _SkillsLock(Struct):
    skills: dict[str, SkillsLockEntry]


def read_installer_record(
    scope: InstallScope, name: str, directories: Sequence[Path]
) -> InstallerRecord | None:
    if record := next(filter(None, map(read_clawhub_record, directories)), None):
        return record
    entry = read_skills_lock(scope).get(name)
    page = _REGISTRY_PAGE_URL.fullmatch(entry.source_url) if entry else None
    return InstallerRecord(page["url"], page["owner"], name) if page else None


def read_clawhub_record(directory: Path) -> InstallerRecord | None:
    for name in CLAWHUB_METADATA_DIRECTORIES:
        if origin := _read_json(directory / name / "origin.json", _ClawHubOrigin):
            url = origin.registry.rstrip("/")
            return InstallerRecord(url, origin.owner_handle, origin.slug, origin.installed_version)
    return None


def read_skills_lock(scope: InstallScope) -> dict[str, SkillsLockEntry]:
    lock = _read_json(get_skills_lock_path(scope), _SkillsLock)
    return lock.skills if lock else {}


def get_skills_lock_path(scope: InstallScope) -> Path:
    """The lockfile of the `skills` client."""
    if scope.project:
        return scope.project / "skills-lock.json"
    state_home = os.environ.get("XDG_STATE_HOME")
    return (
        Path(state_home, "skills") if state_home else Path.home() / ".agents"
    ) / ".skill-lock.json"


def _read_json(path: Path, schema: type[T]) -> T | None:
    """An unreadable record is ignored: the skill then has no recorded origin."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        if path.is_file():
            return msgspec.json.decode(path.read_text("utf-8-sig"), type=schema)
    return None
