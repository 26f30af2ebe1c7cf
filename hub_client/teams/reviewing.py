"""Creating, withdrawing and distributing this user's reviews."""

import time
from collections.abc import Collection
from pathlib import Path

import msgspec

from hub_client.account import secret_store
from hub_client.paths import get_data_directory
from hub_client.policy.organisation import find_organisation_registry
from hub_client.policy.review_files import get_review_path
from hub_client.policy.review_store import ReviewStore
from hub_client.policy.rules import Organisation, PolicyRules
from hub_client.project.lockfile import LockEntry
from hub_client.project.scope import InstallScope
from hub_client.registry.client import RegistryFactory
from hub_client.state_files import lock_file
from hub_core.diff import group_capabilities
from hub_core.errors import LimitExceededError, SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.formatting import truncate_text
from hub_core.scan.report import Report
from hub_core.trust.envelope import Envelope
from hub_core.trust.keys import SigningKey
from hub_core.trust.reviews import MAX_LABEL_LENGTH, MAX_REVIEW_BYTES, ReviewStatement

_KEY_NAME = "review key"


def load_review_key() -> SigningKey | None:
    secret = secret_store.read_secret(_KEY_NAME)
    return SigningKey.from_secret(secret) if secret else None


def load_or_create_review_key() -> SigningKey:
    with lock_file(get_data_directory() / "review-key.lock"):
        if not (key := load_review_key()):
            key = SigningKey.generate()
            secret_store.save_secret(_KEY_NAME, key.to_secret())
    return key


class Reviewer:
    """Reviews go to `organisation`'s registry if there is one, or else into the project."""

    def __init__(
        self, scope: InstallScope, organisation: Organisation | None, registries: RegistryFactory
    ) -> None:
        if not (key := load_review_key()):
            raise SkillwardError(
                "this machine has no review key", hint="run `skillward review key`"
            )
        if not (organisation or scope.project):
            raise SkillwardError(
                "a review needs a project or an organisation to be stored in",
                hint="omit `-g`, or pass `--owner ORGANISATION`",
            )
        self._key, self._scope, self._organisation = key, scope, organisation
        self._registry = organisation and find_organisation_registry(registries, organisation)
        rules = PolicyRules(reviewers={key.public_key: "you"}, organisation=organisation)
        self._store = ReviewStore([rules], [scope.project] if scope.project else [], registries)

    def build_approval(
        self, entry: LockEntry, report: Report, reason: str, days: int | None
    ) -> ReviewStatement:
        """Keep what an active approval lists, since other machines may have an older ruleset."""
        previous = self._find_previous(report.digest)
        kept = previous if previous and previous.is_active(time.time()) else None
        capabilities = group_capabilities(report.capabilities)
        for kind, values in kept.capabilities.items() if kept else ():
            capabilities[kind] = _merge_values(values, capabilities.get(kind, ()))
        review_ids = [finding.id for finding in report.findings if finding.level == "review"]
        block_ids = [finding.id for finding in report.findings if finding.level == "block"]
        at = _get_next_time(previous)
        return ReviewStatement(
            reviewer=self._key.public_key,
            digest=report.digest,
            decision="approved",
            at=at,
            label=truncate_text(f"{entry.skill or report.name}@{entry.release}", MAX_LABEL_LENGTH),
            reason=reason,
            expires=at + days * 86400 if days else None,
            findings=_merge_values(review_ids, kept.findings if kept else ()),
            waivers=_merge_values(block_ids, kept.waivers if kept else ()),
            capabilities=capabilities,
        )

    def build_withdrawal(self, reference: str, reason: str) -> ReviewStatement:
        """This fetches no skill, so it also works for a recalled or deleted one."""
        statements = [review.statement for review in self._store.list_reviews()]
        matches = [statement for statement in statements if reference in _list_names(statement)]
        # Repeating a withdrawal distributes it again, for example after a failure.
        matches = [match for match in matches if match.decision == "approved"] or matches
        if len(matches) != 1:
            raise SkillwardError(
                f"{len(matches) or 'none'} of your reviews match `{reference}`",
                details={match.digest: match.label for match in matches[:10]},
                hint="pass a digest from `skillward review list --json`",
            )
        return ReviewStatement(
            reviewer=self._key.public_key,
            digest=matches[0].digest,
            decision="withdrawn",
            at=_get_next_time(matches[0]),
            label=matches[0].label,
            reason=reason,
        )

    def publish_review(self, statement: ReviewStatement) -> list[str]:
        """Sign and store `statement`, and return its locations. It replaces an existing file."""
        envelope = Envelope.sign(statement, self._key)
        if len(encoded := msgspec.json.encode(envelope)) > MAX_REVIEW_BYTES:
            raise LimitExceededError(
                f"the review has {len(encoded):,} bytes; the limit is {MAX_REVIEW_BYTES:,}",
                hint="split the skill, so that each part has fewer findings and capabilities",
            )
        locations = []
        if self._organisation and self._registry:
            self._registry.api.call(
                "PUT", f"owners/{self._organisation.name}/reviews", json=envelope
            )
            locations.append(f"the organisation `{self._organisation.name}`")
        if (path := self._get_file_path(statement)) and (path.exists() or not locations):
            write_atomically(
                self._scope.resolve_write_path(path), msgspec.json.format(encoded) + b"\n"
            )
            locations.append(f"`{self._scope.to_display_path(path)}`; commit this file")
        self._store.save_reviews([statement])
        return locations

    def _get_file_path(self, statement: ReviewStatement) -> Path | None:
        project = self._scope.project
        return project and get_review_path(project, statement.digest, statement.reviewer)

    def _find_previous(self, digest: str) -> ReviewStatement | None:
        return next((review.statement for review in self._store.list_reviews(digest)), None)


def _get_next_time(previous: ReviewStatement | None) -> int:
    """A statement must supersede `previous`, even if the clock was wrong then or is now."""
    return max(int(time.time()), previous.at + 1 if previous else 0)


def _list_names(statement: ReviewStatement) -> list[str]:
    skill = statement.label.rpartition("@")[0]
    return [statement.digest, statement.label, skill, skill.rpartition("/")[2]]


def _merge_values(first: Collection[str], second: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted({*first, *second}))
