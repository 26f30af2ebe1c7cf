"""The cached state of one agent in one directory: its skills, and the latest decision on each."""

from __future__ import annotations

import json
import os
import time
from zlib import crc32

from hub_client.guard.signatures import (
    combine_signatures,
    compute_file_signature,
    compute_tree_signature,
)

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hub_client.guard.models import CachedDecision, IndexedSkill, SnapshotData

_STATE_FILES = ("confirmed.json", "decisions.json", "reviews.json", "registries.json")


class Snapshot:
    def __init__(self, data_directory: str, agent: str, directory: str) -> None:
        self.data_directory, self.agent, self.directory = data_directory, agent, directory
        # An upgrade replaces this file, so another version's snapshot is never read.
        self._key = f"{agent} {directory} {compute_file_signature(__file__)}"
        file_name = f"{crc32(os.fsencode(self._key)):08x}.json"
        self.path = os.path.join(data_directory, "guard", "snapshots", file_name)
        self.reload()

    def reload(self) -> None:
        self.data: SnapshotData = {
            "key": self._key,
            "index": {
                "watched": {},
                "environment": {},
                "roots": [],
                "skills": [],
                "inputs": [],
                "protected": [],
            },
            "decisions": {},
            "sessions": [],
            "removed": [],
        }
        try:
            with open(self.path, "rb") as file:
                stored = json.loads(file.read())
            if stored["key"] == self._key:
                self.data = stored
        except (OSError, ValueError, LookupError, TypeError):
            pass  # the worker rebuilds it

    @property
    def is_index_current(self) -> bool:
        index = self.data["index"]
        return (
            bool(index["watched"])
            and all(os.environ.get(name) == value for name, value in index["environment"].items())
            and all(
                signature is not None and signature == compute_file_signature(path)
                for path, signature in index["watched"].items()
            )
        )

    def find_skills(self, names: Iterable[str], paths: Iterable[str]) -> list[IndexedSkill]:
        """In a session that runs inside a skill, its files are the project's, and not a use."""
        ancestors = list_ancestors(paths) - list_ancestors([self.directory])
        return _match_skills(self.data["index"]["skills"], names, ancestors)

    def has_name(self, name: str) -> bool:
        name = normalize_skill_name(name)
        return any(name in skill["names"] for skill in self.data["index"]["skills"])

    def find_removal_messages(self, session: str, names: list[str]) -> list[str]:
        """An agent can serve a skill from memory after its files were removed."""
        return [
            removed["message"]
            for removed in self.data["removed"]
            if session in removed["sessions"] and _match_skills([removed["skill"]], names, set())
        ]

    def find_current_decision(
        self, path: str, state_signature: int | None
    ) -> CachedDecision | None:
        decision = self.data["decisions"].get(path)
        if decision is None or time.time() >= (decision["expires"] or float("inf")):
            return None
        signature = combine_signatures([state_signature, compute_tree_signature(path)])
        return decision if signature is not None and signature == decision["signature"] else None

    def compute_state_signature(self) -> int | None:
        """Cover what a decision depends on besides the skill: recalls, policy and approvals."""
        paths = [
            *self.data["index"]["inputs"],
            *(os.path.join(self.data_directory, name) for name in _STATE_FILES),
        ]
        checksums: list[int | None] = []
        for registry in _list_directory(os.path.join(self.data_directory, "registries")):
            # Every refresh updates the timestamps of these files, so their content is compared.
            checksums += [
                _compute_checksum(os.path.join(registry, name))
                for name in ("recalls.json", "standing.json")
            ]
        return combine_signatures([*map(compute_tree_signature, paths), *checksums])


def normalize_skill_name(name: str) -> str:
    return name.strip().lstrip("/").casefold().replace("_", "-").replace(" ", "-")


def _match_skills(
    skills: list[IndexedSkill], names: Iterable[str], ancestors: set[str]
) -> list[IndexedSkill]:
    """Return the skills that have one of `names` or whose path is in `ancestors`."""
    matches = []
    for name in map(normalize_skill_name, names):
        exact_names = {name, f"{name.partition(':')[0]}:*" if ":" in name else name}
        # Agents also accept a name with or without the prefix of its plugin or category.
        matches += [skill for skill in skills if not exact_names.isdisjoint(skill["names"])] or [
            skill for skill in skills if _remove_prefix(name) in map(_remove_prefix, skill["names"])
        ]
    if ancestors:
        matches += [
            skill for skill in skills if not ancestors.isdisjoint(map(fold_path, skill["paths"]))
        ]
    return list({skill["paths"][0]: skill for skill in matches}.values())


def list_ancestors(paths: Iterable[str]) -> set[str]:
    """Return `paths` and all their parents, in the form of `fold_path`."""
    ancestors: set[str] = set()
    for path in map(fold_path, paths):
        while path not in ancestors:
            ancestors.add(path)
            path = os.path.dirname(path)
    return ancestors


def fold_path(path: str) -> str:
    """The default file systems of macOS and Windows ignore case."""
    return path.casefold()


def _remove_prefix(name: str) -> str:
    return name.replace("/", ":").rpartition(":")[2]


def _list_directory(directory: str) -> list[str]:
    try:
        return [os.path.join(directory, name) for name in sorted(os.listdir(directory))]
    except OSError:
        return []


def _compute_checksum(path: str) -> int | None:
    try:
        with open(path, "rb") as file:
            return crc32(file.read())
    except OSError as error:
        return error.errno
