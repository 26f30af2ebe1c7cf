"""Rule descriptions for the issues that an audit reports in addition to scan findings."""

from hub_client.audit.models import IssueKind
from hub_core.scan.rules import Rule

RULES: dict[IssueKind, Rule] = {
    "recalled": Rule(
        "audit/recalled",
        "block",
        "Recalled by its owner or a moderator",
        "A registry has withdrawn this release, or one with the same or nearly the same content.",
        "Stop using it, and rotate the secrets that it could read.",
        ("AST01", "AST02"),
    ),
    "policy": Rule(
        "audit/policy",
        "block",
        "Breaks a policy",
        "A rule in a policy file does not allow this skill.",
        "Remove the skill, or contact the maintainer of the policy file.",
        ("AST09",),
    ),
    "drift": Rule(
        "audit/drift",
        "review",
        "Differs from what was approved",
        "Its files are not those that the lockfile lists.",
        "See the changes with `skillward diff NAME --edits`.",
        ("AST07",),
    ),
    "look-alike": Rule(
        "audit/look-alike",
        "review",
        "Named like another skill",
        "Its name differs by one edit from that of a skill with another or an unknown publisher.",
        "Check that this is the intended skill.",
        ("AST04",),
    ),
    "shadowed": Rule(
        "audit/shadowed",
        "review",
        "Shadowed by another skill",
        "Another skill has the same name, so an agent loads that one or neither.",
        "Remove or rename one of the two.",
        ("AST04",),
    ),
    "unverified": Rule(
        "audit/unverified",
        "review",
        "Origin not verified on this machine",
        "The lockfile names its publisher, and anyone can edit a lockfile.",
        "Run `skillward install` to check the signature.",
        ("AST02",),
    ),
    "unpinned": Rule(
        "audit/unpinned",
        "review",
        "Installs packages of any version",
        "What it installs can change while the skill stays the same.",
        "Ask its author to pin exact versions.",
        ("AST02", "AST07"),
    ),
}
