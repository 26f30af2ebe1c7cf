"""Evaluating a policy, for both the gate and `audit`.

A skill must satisfy each file independently, so a lower level cannot relax a higher one.
"""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from hub_client.policy.capability_rules import find_denied_capabilities
from hub_client.policy.provenance import ProvenanceStore
from hub_client.policy.review_store import ReviewStore
from hub_client.policy.rules import Duration, PolicyRules, RuleException
from hub_client.policy.skill_rules import find_denied_skills, selects_release
from hub_client.policy.violation import Violation
from hub_client.project.lockfile import LockEntry, Release, is_starter
from hub_client.project.state import Waiver
from hub_core.formatting import format_timestamp
from hub_core.scan.report import Report

_NOT_CACHED = "is not cached; run `install` or `audit` without `--offline` to fetch it"

RuleFailures = Iterator[tuple[str, str]]  # the rule and the reason


class InstallPolicy:
    def __init__(
        self, files: Mapping[Path, PolicyRules], provenance: ProvenanceStore, reviews: ReviewStore
    ) -> None:
        self.files = files
        self.reviews = reviews
        self._provenance = provenance
        self._now = time.time()
        self._today = datetime.fromtimestamp(self._now, UTC).date()

    def prefetch_metadata(self, entries: Iterable[LockEntry]) -> None:
        """Look up many skills in one round trip, if a rule needs their tier or age."""
        if any(rules.tiers is not None or rules.minimum_age for rules in self.files.values()):
            self._provenance.fetch_metadata(filter(self._provenance.is_verified, entries))

    def find_violations(
        self,
        entry: LockEntry | None,
        report: Report,
        waivers: Mapping[str, Waiver],
        *,
        container_digest: str = "",
    ) -> list[Violation]:
        """`entry` is None for files that no lockfile describes.

        The exceptions for `container_digest`, a plugin or skill that contains these files, apply.
        """
        waivers = self.reviews.find_approvals(report).merge_waivers(waivers)
        verified = entry if entry and self._provenance.is_verified(entry) else None
        digest = container_digest or report.digest
        subject = verified.skill if verified else digest
        violations = []
        for file, rules in self.files.items():
            for rule, reason in (
                *self._check_origin(rules, entry),
                *find_denied_skills(rules, report, entry, is_verified=bool(verified)),
                *find_denied_capabilities(rules, report.capabilities),
                *_check_unread_code(rules, report),
                *self._check_waivers(rules, report, waivers),
            ):
                if exception := self._find_exception(rules, rule, digest, verified):
                    if exception.expires >= self._today:
                        continue
                    reason += f"; its exception expired on {exception.expires}"
                violations.append(Violation(rule, str(file), reason, subject))
        return violations

    def check_minimum_age(self, release: Release, published: int) -> str | None:
        """Return the reason for the resolver to skip a release that is too new, or None."""
        for file, rules in self.files.items():
            reason = self._check_publish_time(published, rules.minimum_age)
            if reason and not is_starter(release.skill):
                exception = self._find_exception(rules, "minimum-age", release.digest, release)
                if not exception or exception.expires < self._today:
                    return f"too new for {Violation('minimum-age', str(file), reason)}"
        return None

    def _find_exception(
        self, rules: PolicyRules, rule: str, digest: str, verified: Release | None
    ) -> RuleException | None:
        """Return the matching exception with the latest expiry, which may be in the past."""

        def is_match(exception: RuleException) -> bool:
            if exception.skill.digest or not verified:
                return exception.skill.digest == digest
            return selects_release(exception.skill, verified) and (
                is_starter(verified.skill)
                or exception.registry in self._provenance.list_registry_names(verified)
            )

        matches = filter(is_match, (item for item in rules.exceptions if rule in item.rules))
        return max(matches, key=lambda exception: exception.expires, default=None)

    def _check_origin(self, rules: PolicyRules, entry: LockEntry | None) -> RuleFailures:
        checks = (
            ("allow.registries", rules.registries is not None, self._check_registry),
            ("allow.owners", rules.owners is not None, self._check_owner),
            ("allow.tiers", rules.tiers is not None, self._check_tier),
            ("require-signature", rules.require_signature, self._check_signature),
            ("minimum-age", rules.minimum_age and rules.minimum_age.seconds, self._check_age),
        )
        for rule, is_set, check in checks:
            if not is_set:
                continue
            # Directories, git and ClawHub are all `unsigned`: their origin cannot be verified.
            if entry is None or not entry.is_published:
                if rule == "allow.registries" and "unsigned" in (rules.registries or ()):
                    continue
                yield rule, "these files are unsigned, so their origin cannot be verified"
            elif not self._provenance.is_verified(entry):
                yield rule, "its origin in the lockfile is unverified; run `skillward install`"
            elif reason := check(rules, entry):
                yield rule, reason

    def _check_registry(self, rules: PolicyRules, entry: LockEntry) -> str | None:
        names = self._provenance.list_registry_names(entry)
        if set(names).isdisjoint(rules.registries or ()):
            return f"it comes from `{names[0]}`, {_describe_allowed_values(rules.registries)}"
        return None

    def _check_owner(self, rules: PolicyRules, entry: LockEntry) -> str | None:
        owner = entry.skill.partition("/")[0]
        if owner not in (rules.owners or ()):
            return f"its owner is `{owner}`, {_describe_allowed_values(rules.owners)}"
        return None

    def _check_tier(self, rules: PolicyRules, entry: LockEntry) -> str | None:
        tier = "official"
        if entry.source == "registry":
            if not (metadata := self._provenance.get_metadata(entry)):
                return f"its tier {_NOT_CACHED}"
            tier = metadata.tier
        if tier not in (rules.tiers or ()):
            return f"its tier is `{tier}`, {_describe_allowed_values(rules.tiers)}"
        return None

    def _check_signature(self, _rules: PolicyRules, entry: LockEntry) -> str | None:
        if entry.signer or entry.source == "builtin":
            return None
        return f"it is {entry.level}, with no publisher's signature"

    def _check_age(self, rules: PolicyRules, entry: LockEntry) -> str | None:
        if entry.source == "builtin":
            return None
        metadata = self._provenance.get_metadata(entry)
        if not metadata or entry.version not in metadata.published:
            return f"its release date {_NOT_CACHED}"
        return self._check_publish_time(metadata.published[entry.version], rules.minimum_age)

    def _check_publish_time(self, published: int, age: Duration | None) -> str | None:
        if not age or not age.seconds or self._now >= published + age.seconds:
            return None
        return f"it was published at {format_timestamp(published)}, less than {age.text} ago"

    def _check_waivers(
        self, rules: PolicyRules, report: Report, waivers: Mapping[str, Waiver]
    ) -> RuleFailures:
        ttl = rules.waiver_duration
        for finding in report.findings:
            if finding.level != "block" or finding.id not in waivers:
                continue
            label = f"{finding.rule} in {finding.file}"
            if not rules.waivers:
                yield "waivers.allowed", f"{label} has level `block`, and waivers are forbidden"
            elif ttl and self._now >= (expiry := waivers[finding.id].at + ttl.seconds):
                expired_at = format_timestamp(expiry)
                yield "waivers.expire-after", f"the waiver of {label} expired at {expired_at}"


def _check_unread_code(rules: PolicyRules, report: Report) -> RuleFailures:
    """Code that the scan did not read may use any capability, so it satisfies no `deny` rule."""
    unread = next((finding for finding in report.findings if finding.rule == "unread-code"), None)
    denials = {"hosts": rules.hosts, "variables": rules.variables, "paths": rules.paths}
    for key, patterns in denials.items():
        if unread and patterns:
            yield f"deny.{key}", f"{unread.file} can run and was not fully read: {unread.evidence}"


def _describe_allowed_values(allowed: Sequence[str] | None) -> str:
    if not allowed:
        return "and none is allowed"
    remainder = f" and {len(allowed) - 5:,} more" if len(allowed) > 5 else ""
    return f"and only these are allowed: {', '.join(allowed[:5])}{remainder}"
