"""Refreshing the cached recall lists. Every command that needs current lists uses this module."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from hub_client.account.registries import create_registry_factory
from hub_client.project.lockfile import LockEntry, Release
from hub_client.registry.client import Registry, RegistryFactory, has_embedded_registry
from hub_client.registry.config import ROOT_LIMIT
from hub_client.registry.recalls import RecallStore
from hub_client.resolution.registries import get_entry_registry
from hub_client.state_files import VersionedState, read_state, update_state
from hub_core.errors import SkillwardError
from hub_core.skill.manifest import compute_digest
from hub_core.skill.names import SkillId
from hub_core.trust.recalls import Recall

if TYPE_CHECKING:
    from hub_client.resolution.clawhub_recalls import ClawHubCopy

CLAWHUB_ROOT = "clawhub"  # stands in for a registry root as the key of ClawHub's recalls
_TIMESTAMP_PATH = "index/metadata/timestamp.json"


class _EmbeddedIndexState(VersionedState):
    timestamp: str = ""  # the digest of timestamp.json at the last refresh


class RefreshStatus(NamedTuple):
    root: str
    label: str
    is_refreshed: bool = False
    error: SkillwardError | None = None

    @property
    def age(self) -> str:
        return RecallStore(self.root).read().age


class RecallRefresher:
    """Refreshes recall lists for one command. A registry that has failed is not tried again."""

    def __init__(self, registries: RegistryFactory | None = None, *, offline: bool) -> None:
        self.registries = registries or create_registry_factory()
        self.offline = offline
        self.statuses: dict[str, RefreshStatus] = {}  # by registry root
        self._checked_copies: set[ClawHubCopy] = set()

    def refresh_entries(self, entries: Collection[LockEntry]) -> None:
        """Refresh every list that can recall one of `entries`."""
        by_root: dict[str, list[LockEntry]] = {}
        for entry in entries:
            by_root.setdefault(entry.registry_key, []).append(entry)
        # Any registry can recall a starter skill, or the content of an unsigned one.
        has_unbound_entries = bool(by_root.pop("", None))
        for root, group in by_root.items():
            self._refresh_bound_registry(root, group)
        if has_unbound_entries:
            self._refresh_registry_once(self.registries.list_registries())
        if clawhub_entries := [entry for entry in entries if entry.source == "clawhub"]:
            self.refresh_clawhub_entries(clawhub_entries)

    def refresh_used_registries(self) -> None:
        """Refresh every registry that this machine has used."""
        self._refresh_registry_once(self.registries.list_used_registries())

    def refresh_private_lists(self, registries: Iterable[Registry]) -> None:
        """For each refreshed registry, add the lists of the user's owners, for unmanaged copies."""
        for registry in filter(_is_created, registries):
            status = self.statuses.get(registry.root)
            if self.offline or registry.is_mirror or not (status and status.is_refreshed):
                continue
            try:
                _fetch_private_recalls(registry)
            except SkillwardError as error:
                self.statuses[registry.root] = status._replace(is_refreshed=False, error=error)

    def refresh_issuer(self, recall: Recall) -> None:
        """Refresh the registries whose cached list contains `recall`."""
        self._refresh_registry_once(
            registry
            for registry in self.registries.list_used_registries()
            if recall in registry.recalls.read().known.all
        )
        if recall in RecallStore(CLAWHUB_ROOT).read().known.all:
            from hub_client.resolution.clawhub_recalls import ClawHubCopy

            self.refresh_clawhub([ClawHubCopy.from_recall(recall)])

    def refresh_clawhub(self, copies: "Collection[ClawHubCopy]") -> None:
        """ClawHub publishes no list, so it is queried for each version."""
        from hub_client.resolution.clawhub_recalls import update_recalls  # loads the source readers

        pending = set(copies) - self._checked_copies
        if not pending or self.get_error(CLAWHUB_ROOT):
            return
        self._checked_copies |= pending
        status = RefreshStatus(CLAWHUB_ROOT, "ClawHub", is_refreshed=not self.offline)
        try:
            for ref in () if self.offline else update_recalls(RecallStore(CLAWHUB_ROOT), pending):
                hint = (
                    "its owner may have deleted it, or been banned: review the skill or remove it"
                )
                error = SkillwardError(f"ClawHub no longer lists version {ref.version}", hint=hint)
                self.statuses[str(ref)] = RefreshStatus(CLAWHUB_ROOT, str(ref), error=error)
        except SkillwardError as error:
            status = status._replace(is_refreshed=False, error=error)
        self.statuses[CLAWHUB_ROOT] = status

    def refresh_registry(self, registry: Registry, skills: Collection[SkillId] = ()) -> None:
        """`skills` adds the private lists that cover them."""
        root = registry.root
        if self.get_error(root):
            return
        status = RefreshStatus(root, registry.name)
        try:
            if registry.is_embedded or not self.offline:
                _fetch_recalls(registry, skills)
                status = status._replace(is_refreshed=True)
        except SkillwardError as error:
            status = status._replace(error=error)
        self.statuses[root] = status

    def get_error(self, root: str) -> SkillwardError | None:
        return self.statuses[root].error if root in self.statuses else None

    def refresh_clawhub_entries(self, entries: list[LockEntry]) -> None:
        from hub_client.resolution.clawhub_recalls import ClawHubCopy

        copies = []
        for entry in entries:
            try:
                copies.append(ClawHubCopy.from_entry(entry))
            except SkillwardError as error:  # an invalid entry must not hide the others' recalls
                status = RefreshStatus(CLAWHUB_ROOT, entry.location, error=error)
                self.statuses[f"{CLAWHUB_ROOT} {entry.location}"] = status
        self.refresh_clawhub(copies)

    def _refresh_bound_registry(self, root: str, entries: list[LockEntry]) -> None:
        location = entries[0].location
        if self.offline and location:
            self.statuses.setdefault(root, RefreshStatus(root, location))
        elif not self.get_error(root):
            try:
                registry = get_entry_registry(self.registries, entries[0], allow_unconfigured=True)
            except SkillwardError as error:
                label = location or "another machine's embedded registry"
                self.statuses[root] = RefreshStatus(root, label, error=error)
            else:
                self.refresh_registry(registry, {SkillId.parse(entry.skill) for entry in entries})

    def _refresh_registry_once(self, registries: Iterable[Registry]) -> None:
        for registry in filter(_is_created, registries):
            if registry.root not in self.statuses:
                self.refresh_registry(registry)


def get_recall_root(entry: Release) -> str:
    """Return the key of the list that recalls `entry` by name, or "" if any list may."""
    return CLAWHUB_ROOT if entry.source == "clawhub" else entry.registry_key


def find_clawhub_recall(name: str, version: str) -> Recall | None:
    """Match by name and version, for a copy whose files may include an installer's additions."""
    recalls = RecallStore(CLAWHUB_ROOT).read().known.all
    matches = [recall for recall in recalls if (recall.skill, recall.version) == (name, version)]
    latest = max(matches, key=lambda recall: recall.at, default=None)
    return latest if latest and latest.state != "lifted" else None


def _is_created(registry: Registry) -> bool:
    """Any request to the embedded registry would create it."""
    return not registry.is_embedded or has_embedded_registry()


def _fetch_private_recalls(registry: Registry) -> None:
    if registry.api.may_read_private:
        from hub_core.schemas.accounts import Identity

        memberships = registry.api.get("me", Identity).owners
        registry.index.fetch_recalls(owners=[membership.owner for membership in memberships])


def _fetch_recalls(registry: Registry, skills: Collection[SkillId]) -> None:
    cached = registry.recalls.read()
    # A private skill's quarantine is lifted in its private list, so that list is read too.
    quarantined = (recall.skill for recall in cached.known.all if recall.state == "quarantined")
    skills = {*skills, *map(SkillId.parse, quarantined)}
    if skills or not registry.is_embedded:
        registry.index.fetch_recalls(skills)
        return
    # Every change to the index changes its timestamp, which can be read without importing TUF.
    path = registry.directory / "heard.json"
    timestamp = compute_digest(registry.api.download(_TIMESTAMP_PATH, ROOT_LIMIT) or b"")
    if cached.checked and read_state(path, _EmbeddedIndexState).timestamp == timestamp:
        registry.recalls.add(())  # records the time of this check
        return
    registry.index.fetch_recalls()
    with update_state(path, _EmbeddedIndexState) as state:
        state.timestamp = timestamp
