"""A skill's origin as verified on this machine. The lockfile's claims are not trusted."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec import Struct, field

from hub_client.project.lockfile import LockEntry, Release
from hub_client.project.store import ArchiveStore
from hub_client.registry.client import Registry, RegistryFactory
from hub_client.registry.config import EMBEDDED_NAME
from hub_client.state_files import VersionedState, get_registry_directory, read_state, update_state
from hub_core.errors import SkillwardError
from hub_core.skill.names import SkillId


class ReleaseMetadata(Struct, frozen=True):
    """From a registry's signed index, cached for offline use."""

    tier: str
    published: dict[str, int]  # Unix seconds, by version


class _MetadataFile(VersionedState):
    skills: dict[str, ReleaseMetadata] = field(default_factory=dict)


class ProvenanceStore:
    def __init__(self, registries: RegistryFactory, *, offline: bool) -> None:
        self._factory = registries
        self._offline = offline
        self._store = ArchiveStore()
        self._metadata_by_root: dict[str, dict[str, ReleaseMetadata]] = {}
        self._requested: set[tuple[str, str]] = set()

    def is_verified(self, entry: LockEntry) -> bool:
        """Whether this machine itself checked the entry's registry, owner, version and signer."""
        return entry.is_published and self._store.was_verified(entry)

    def list_registry_names(self, entry: Release) -> list[str]:
        """List the names that a policy may use for the entry's source, most readable first."""
        if entry.source != "registry":
            return [entry.level]
        names = [
            registry.url or EMBEDDED_NAME
            for registry in self._registries
            if registry.root == entry.root
        ]
        return [*names, entry.root or ""]

    def get_metadata(self, entry: LockEntry) -> ReleaseMetadata | None:
        self.fetch_metadata([entry])
        return self._load_metadata(entry.root or "").get(entry.skill)

    def fetch_metadata(self, entries: Iterable[LockEntry]) -> None:
        """Send one batch to each registry. If it is unreachable, the cached metadata applies."""
        pending = {(entry.root, entry.skill) for entry in entries if entry.root} - self._requested
        self._requested |= pending
        for registry in self._registries if pending else ():
            ids = [SkillId.parse(skill) for root, skill in pending if root == registry.root]
            if not ids or (self._offline and not registry.is_embedded):
                continue
            try:
                records = registry.index.fetch_skills(ids)
            except SkillwardError:
                continue
            fetched = {
                str(skill): ReleaseMetadata(
                    record.tier, {r.version: r.published for r in record.releases}
                )
                for skill, record in records.items()
            }
            if not fetched.items() <= self._load_metadata(registry.root).items():
                with update_state(_get_metadata_path(registry.root), _MetadataFile) as state:
                    state.skills |= fetched
                self._metadata_by_root[registry.root] = state.skills

    @cached_property
    def _registries(self) -> list[Registry]:
        return self._factory.list_used_registries()

    def _load_metadata(self, root: str) -> dict[str, ReleaseMetadata]:
        if root not in self._metadata_by_root:
            self._metadata_by_root[root] = read_state(
                _get_metadata_path(root), _MetadataFile
            ).skills
        return self._metadata_by_root[root]


def _get_metadata_path(root: str) -> Path:
    return get_registry_directory(root) / "standing.json"
