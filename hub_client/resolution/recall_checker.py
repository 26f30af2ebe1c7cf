"""Matching skills against the cached recall lists."""

from collections.abc import Callable
from functools import cache

from hub_client.project.lockfile import LockEntry, Release
from hub_client.registry.recalls import RecallStore, load_all_recalls
from hub_client.resolution.recall_refresh import RecallRefresher, get_recall_root
from hub_core.errors import TrustError
from hub_core.trust.recalls import Recall


class RecallChecker:
    """Without a `refresher`, it uses no network.

    With one, a matching quarantine is first confirmed with its registry: it may have been lifted.
    """

    def __init__(self, refresher: RecallRefresher | None = None) -> None:
        self._refresher = refresher
        self._load_lists()

    @property
    def has_recalls(self) -> bool:
        return bool(self._all_recalls.all)

    def find_recall(self, entry: Release) -> Recall | None:
        return self._find_confirmed_recall(lambda: self._match_entry(entry))

    def find_by_content(self, content_digest: str) -> Recall | None:
        return self._find_confirmed_recall(
            lambda: self._all_recalls.find_by_content(content_digest)
        )

    def _find_confirmed_recall(self, find_match: Callable[[], Recall | None]) -> Recall | None:
        confirmed = set()
        while (recall := find_match()) and not recall.is_final and recall not in confirmed:
            confirmed.add(recall)
            if self._refresher:
                self._refresher.refresh_issuer(recall)
                self._load_lists()
        return recall

    def _load_lists(self) -> None:
        self._all_recalls = load_all_recalls().known
        self._get_registry_recalls = cache(lambda root: RecallStore(root).read().known)

    def _match_entry(self, entry: Release) -> Recall | None:
        if not self.has_recalls:
            return None
        root = get_recall_root(entry)
        recalls = self._get_registry_recalls(root) if root else self._all_recalls
        recall = recalls.find_by_release(_get_recall_name(entry), entry.digest, entry.version)
        if recall or not (isinstance(entry, LockEntry) and entry.files):
            return recall
        manifest = entry.manifest
        paths = entry.plugin.skills.values() if entry.plugin else ()  # recalled with any of these
        manifests = [manifest, *(manifest.extract_directory(f"{path}/") for path in paths)]
        matches = (self._all_recalls.find_by_content(each.content_digest) for each in manifests)
        return next(filter(None, matches), None)

    def check_entry(self, name: str, entry: Release, flag: str) -> None:
        if recall := self.find_recall(entry):
            raise create_recall_error(name, entry, recall, flag)


def _get_recall_name(entry: Release) -> str:
    if entry.source != "clawhub":
        return entry.skill
    return entry.location.strip().lower().replace(":@", ":").partition("@")[0]


def create_recall_error(name: str, entry: Release, recall: Recall, flag: str) -> TrustError:
    recalled = f"`{recall.skill}` {recall.version}"
    if (recall.skill, recall.digest) != (_get_recall_name(entry), entry.digest):
        recalled = f"`{name}` has the content of {recalled}, which"
    return TrustError(
        f"{recalled} was {recall.state}: {recall.reason}",
        hint=f"move to another version with `skillward update{flag} {name}`, "
        f"or remove it with `skillward remove{flag} {name}`",
    )
