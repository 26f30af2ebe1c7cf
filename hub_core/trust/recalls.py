"""Recalls: releases that must not run, regardless of any lockfile or cache."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from hub_core.errors import TrustError
from hub_core.trust.fingerprints import Fingerprint
from hub_core.trust.serialization import Digest, IndexRecord

# `lifted` is explicit, because a missing recall could also mean a restored backup.
RecallState = Literal["quarantined", "lifted", "revoked", "purged"]


class Recall(Struct, frozen=True, kw_only=True, omit_defaults=True):
    skill: str
    version: str
    digest: Digest
    # Matches copies under any name. The registry omits it when the content is another
    # owner's, since otherwise anyone could recall a skill by publishing a copy and revoking that.
    content_digest: Digest | None
    state: RecallState
    reason: str
    at: int  # Unix milliseconds
    fingerprint: Fingerprint | None = None  # matches near copies; set only with `content_digest`

    @property
    def is_final(self) -> bool:
        return self.state in ("revoked", "purged")


class RecallList(IndexRecord, frozen=True, kw_only=True):
    recalls: tuple[Recall, ...] = ()


class RecalledError(TrustError):
    def __init__(self, recall: Recall) -> None:
        super().__init__(
            f"`{recall.skill}` {recall.version} was {recall.state}: {recall.reason}",
            hint=f"choose another version; `skillward info {recall.skill}` lists them",
        )
        self.recall = recall


class KnownRecalls:
    """The latest recall of each release, merged from old and new lists. None is ever dropped."""

    def __init__(self, recalls: Iterable[Recall]) -> None:
        ranked = sorted(recalls, key=lambda recall: (recall.is_final, recall.at))
        latest = {(recall.skill, recall.version, recall.digest): recall for recall in ranked}
        self.all = tuple(latest.values())
        active = [recall for recall in self.all if recall.state != "lifted"]
        self._by_version = {
            key: recall for key, recall in latest.items() if recall.state != "lifted"
        }
        self._by_release = {(recall.skill, recall.digest): recall for recall in active}
        self._by_content = {recall.content_digest: recall for recall in active}

    def find_by_release(self, skill: str, digest: str, version: str = "") -> Recall | None:
        """Versions with the same `digest` share a recall. That of `version` is preferred."""
        exact_match = self._by_version.get((skill, version, digest))
        return exact_match or self._by_release.get((skill, digest))

    def find_by_content(self, content_digest: str) -> Recall | None:
        return self._by_content.get(content_digest)
