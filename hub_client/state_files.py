"""Versioned JSON state files, updated atomically under a file lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from hub_client.paths import get_data_directory
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically

STATE_FORMAT = 1


class VersionedState(msgspec.Struct, kw_only=True):
    format: int = STATE_FORMAT


S = TypeVar("S", bound=VersionedState)


def get_registries_directory() -> Path:
    return get_data_directory() / "registries"


def get_registry_directory(root: str) -> Path:
    """Keyed by root, so that pins and recalls survive a change of name or URL."""
    # Half of the digest, because Windows limits the length of a path.
    return get_registries_directory() / root.removeprefix("sha256:")[:32]


def read_state(path: Path, state_type: type[S]) -> S:
    """A missing file is empty state. A damaged one is an error, so that it cannot reset trust."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
        if msgspec.json.decode(text, type=VersionedState).format > STATE_FORMAT:
            raise SkillwardError(
                f"`{path}` was written by a newer version: its format exceeds {STATE_FORMAT}",
                hint="upgrade skillward",
            )
        return msgspec.json.decode(text, type=state_type)
    except FileNotFoundError:
        return state_type()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SkillwardError(
            f"`{path}` is damaged: {error}",
            hint="restore it from a backup; deleting it discards its recorded state",
        ) from error


@contextmanager
def update_state(path: Path, state_type: type[S]) -> Iterator[S]:
    with lock_file(path.with_suffix(".lock")):
        state = read_state(path, state_type)
        yield state
        write_atomically(path, msgspec.json.format(msgspec.json.encode(state)) + b"\n")


@contextmanager
def lock_file(path: Path) -> Iterator[None]:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path):
        yield
