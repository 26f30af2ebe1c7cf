"""The reviews of trusted reviewers, from the project's files and the organisation's registry.

Every verified review is cached, and only a later one replaces it. Restoring an old file or an old
registry therefore cannot undo a withdrawal that this machine has seen.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import field

from hub_client.error_handling import warn_on_error
from hub_client.paths import get_review_cache_path
from hub_client.policy.organisation import find_organisation_registry, list_organisations
from hub_client.policy.review_files import abbreviate_digest, index_review_files, read_review_file
from hub_client.policy.rules import Organisation, PolicyRules
from hub_client.project.state import Waiver
from hub_client.registry.client import RegistryFactory
from hub_client.state_files import VersionedState, read_state, update_state
from hub_core.formatting import format_timestamp
from hub_core.scan.finding_ids import is_accepted
from hub_core.scan.report import Capability, Finding, Report
from hub_core.trust.reviews import ReviewStatement, verify_review

if TYPE_CHECKING:
    from hub_core.trust.envelope import Envelope


class _ReviewCache(VersionedState):
    reviews: dict[str, dict[str, ReviewStatement]] = field(default_factory=dict)  # by digest, key
    versions: dict[str, str] = field(default_factory=dict)  # of each organisation's fetched list
    keys: list[str] = field(default_factory=list)  # that were trusted when `versions` was recorded


class Review(NamedTuple):
    reviewer: str  # the name in the policy
    statement: ReviewStatement

    @property
    def state(self) -> str:
        is_expired = self.statement.decision == "approved" and not self.is_active
        return "expired" if is_expired else self.statement.decision

    @property
    def is_active(self) -> bool:
        return self.statement.is_active(time.time())

    def __str__(self) -> str:
        statement = self.statement
        if self.state == "expired":
            expiry = format_timestamp(statement.expires or 0)
            return f"the approval by {self.reviewer} expired at {expiry}"
        action = "approved by" if self.is_active else "approval withdrawn by"
        return f"{action} {self.reviewer} at {format_timestamp(statement.at)}: {statement.reason}"


class Approvals(NamedTuple):
    """What trusted reviewers approve of one scan report."""

    reviews: tuple[Review, ...] = ()  # the active approvals
    findings: Mapping[str, Review] = {}  # by the id of each covered finding

    def covers_capability(self, capability: Capability) -> bool:
        return any(
            capability.value in review.statement.capabilities.get(capability.kind, ())
            for review in self.reviews
        )

    def merge_waivers(self, waivers: Mapping[str, Waiver]) -> dict[str, Waiver]:
        """An approved `block` counts as waived when it was signed, unless `waivers` is newer."""
        return dict(waivers) | {
            finding_id: Waiver(statement.reason, statement.at)
            for finding_id, (_, statement) in self.findings.items()
            if finding_id not in waivers or waivers[finding_id].at < statement.at
        }


class ReviewStore:
    def __init__(
        self,
        files: Iterable[PolicyRules],
        directories: list[Path],
        registries: RegistryFactory | None,
    ) -> None:
        """Without `registries`, only the cache and the files in `directories` are read."""
        policies = list(files)
        self.reviewers = {key: name for rules in policies for key, name in rules.reviewers.items()}
        self._organisations = list_organisations(policies)
        self._directories = directories
        self._registries = registries

    def find_approvals(self, report: Report) -> Approvals:
        """A finding or capability that a review does not list is not approved."""
        if report.failures:
            return Approvals()
        reviews = self.list_reviews(report.digest)
        active = tuple(review for review in reviews if review.is_active)
        covered = {
            finding.id: review
            for review in active
            for finding in report.findings
            if _covers_finding(review.statement, finding)
        }
        return Approvals(active, covered)

    def list_reviews(self, digest: str = "") -> list[Review]:
        """Return each trusted reviewer's latest review of `digest` or of all, oldest first."""
        if not self.reviewers:
            return []
        self.load_reviews([digest] if digest else list(self._unread_files))
        cached = self._cache.reviews
        reviews = (
            Review(self.reviewers[key], statement)
            for by_key in ([cached.get(digest, {})] if digest else cached.values())
            for key, statement in by_key.items()
            if key in self.reviewers
        )
        return sorted(reviews, key=lambda review: review.statement.at)

    def load_reviews(self, digests: Iterable[str]) -> None:
        """Verify the files that review `digests`, and add them to the cache in one write."""
        if not self.reviewers:
            return
        self.refresh()
        statements = []
        for digest in digests:
            for path in self._unread_files.pop(abbreviate_digest(digest), ()):
                with warn_on_error(f"the review `{path}` is ignored"):
                    statements.append(read_review_file(path))
        self.save_reviews(self._filter_trusted(statements))

    @cached_property
    def _unread_files(self) -> dict[str, list[Path]]:
        return index_review_files(self._directories)

    def refresh(self) -> None:
        """Fetch the organisations' reviews, once. After a failure, the cached reviews apply."""
        registries, self._registries = self._registries, None
        if not (registries and self.reviewers):
            return
        for organisation in self._organisations:
            with warn_on_error(f"the reviews of `{organisation.name}` were not refreshed"):
                self._fetch_reviews(registries, organisation)

    def save_reviews(self, statements: list[ReviewStatement]) -> None:
        """Cache verified `statements`, except those that a cached one supersedes."""
        if any(_is_newer(self._cache, statement) for statement in statements):
            with self._update_cache() as cache:
                _merge_statements(cache, statements)

    def _fetch_reviews(self, registries: RegistryFactory, organisation: Organisation) -> None:
        from hub_core.schemas.teams import ReviewList

        registry, keys = (
            find_organisation_registry(registries, organisation),
            sorted(self.reviewers),
        )
        source = f"{registry.root} {organisation.name}"
        known = self._cache.versions.get(source) if self._cache.keys == keys else None
        listing = registry.api.get(f"owners/{organisation.name}/reviews", ReviewList, known=known)
        if listing.version != known:
            statements = self._filter_trusted(_verify_envelopes(listing.reviews))
            with self._update_cache() as cache:
                _merge_statements(cache, statements)
                versions = cache.versions if cache.keys == keys else {}
                cache.versions, cache.keys = versions | {source: listing.version}, keys

    def _filter_trusted(self, statements: Iterable[ReviewStatement]) -> list[ReviewStatement]:
        return [statement for statement in statements if statement.reviewer in self.reviewers]

    @cached_property
    def _cache(self) -> _ReviewCache:
        return read_state(get_review_cache_path(), _ReviewCache)

    @contextmanager
    def _update_cache(self) -> Iterator[_ReviewCache]:
        with update_state(get_review_cache_path(), _ReviewCache) as cache:
            yield cache
        self._cache = cache


def _covers_finding(statement: ReviewStatement, finding: Finding) -> bool:
    """A finding that has become a `block` since the review needs a new review."""
    accepted_ids = statement.waivers + (statement.findings if finding.level == "review" else ())
    return is_accepted(finding, accepted_ids)


def _verify_envelopes(envelopes: "Iterable[Envelope]") -> Iterator[ReviewStatement]:
    for envelope in envelopes:
        with warn_on_error("a review from the registry is ignored"):
            yield verify_review(envelope)


def _is_newer(cache: _ReviewCache, statement: ReviewStatement) -> bool:
    cached = cache.reviews.get(statement.digest, {}).get(statement.reviewer)
    return cached is None or cached.precedence < statement.precedence


def _merge_statements(cache: _ReviewCache, statements: Iterable[ReviewStatement]) -> None:
    for statement in statements:
        if _is_newer(cache, statement):
            cache.reviews.setdefault(statement.digest, {})[statement.reviewer] = statement
