"""Deriving each skill's issues, and ranking skills by severity."""

from collections.abc import Iterable, Iterator, Sequence

from hub_client.audit.items import InventoryItem
from hub_client.audit.models import ISSUE_KINDS, AuditIssue, IssueKind, SkillAuditResult
from hub_client.audit.next_steps import describe_next_step
from hub_core.scan.report import Finding, FindingLevel
from hub_core.skill.names import STARTER_OWNER, slugify
from hub_core.skill.typosquatting import find_confusable_names
from hub_core.starter import list_starter_directories

_MAX_NAMES_LISTED = 4
_NO_DIGITS = str.maketrans("", "", "0123456789")


def mark_similar_names(skills: Sequence[SkillAuditResult]) -> None:
    """Compare names with each other and with the starter skills, without querying a registry."""
    by_name: dict[str, list[SkillAuditResult]] = {}
    for skill in skills:
        if skill.kind != "command" and not skill.plugin:  # a plugin's skill has a prefixed name
            by_name.setdefault(slugify(skill.name), []).append(skill)
    starters = list_starter_directories()
    for slug, others in find_confusable_names({*by_name, *starters} - {""}).items():
        # `report-2024` and `report-2025` are a series.
        similar_names = [
            other for other in others if other.translate(_NO_DIGITS) != slug.translate(_NO_DIGITS)
        ]
        for skill in by_name.get(slug, ()):
            other_skills = (other for name in similar_names for other in by_name.get(name, ()))
            names = [
                other.origin.skill or other.name
                for other in other_skills
                if _can_be_imitation(skill, other)
            ]
            names += [f"{STARTER_OWNER}/{name}" for name in similar_names if name in starters]
            skill.look_alikes = sorted(set(names))


def _can_be_imitation(skill: SkillAuditResult, other: SkillAuditResult) -> bool:
    if not skill.origin.verified:
        return True
    owners = {result.origin.skill.partition("/")[0] for result in (skill, other)}
    return other.origin.verified and len(owners) == 2 and skill.origin.source != "builtin"


def sort_by_severity(skills: Iterable[SkillAuditResult]) -> list[SkillAuditResult]:
    def get_sort_key(skill: SkillAuditResult) -> tuple[object, ...]:
        kinds = {issue.kind for issue in skill.concerns}
        exposure = len(skill.secrets) * len(skill.hosts), len(skill.secrets) + len(skill.hosts)
        absent_kinds = [kind not in kinds for kind in ISSUE_KINDS]
        return absent_kinds, [-count for count in exposure], skill.name.casefold(), skill.paths

    return sorted(skills, key=get_sort_key)


def list_issues(item: InventoryItem) -> list[AuditIssue]:
    return [
        AuditIssue(kind, message, describe_next_step(item, kind))
        for kind, message in _describe_issues(item)
        if message
    ]


def _describe_issues(item: InventoryItem) -> Iterator[tuple[IssueKind, str]]:
    """A plugin's skill omits the issues that the plugin has."""
    skill, plugin = item.skill, item.plugin.skill if item.plugin else None
    if (recall := skill.recall) and not (plugin and plugin.recall):
        copy = "" if recall.skill == skill.origin.skill else "a copy of "
        copy = "a near copy of " if skill.near_copy else copy
        yield "recalled", f"{copy}{recall.skill} {recall.version}, {recall.state}: {recall.reason}"
    yield from (("blocked", message) for message in _describe_unaccepted_findings(item, "block"))
    for violation in skill.violations:
        # Every other rule applies to the plugin as a whole.
        if not plugin or violation.rule == "deny.skills":
            yield "policy", str(violation)
    files = (f"{difference.file} ({difference.kind})" for difference in skill.drift)
    yield "drift", _format_names("differs from the lockfile: ", files)
    yield from (("review", message) for message in _describe_unaccepted_findings(item, "review"))
    yield "look-alike", _format_names("its name differs by one edit from ", skill.look_alikes)
    for message in skill.shadowed:
        yield "shadowed", message.replace("`", "")
    if plugin:
        return
    origin = skill.origin
    if skill.paths and origin.skill and not origin.verified and not skill.drift:
        yield "unverified", "only the lockfile says who made it; `skillward install` checks"
    yield "unpinned", _format_names("installs any version of ", skill.unpinned)


def _describe_unaccepted_findings(item: InventoryItem, level: FindingLevel) -> Iterator[str]:
    by_rule: dict[str, list[Finding]] = {}
    for finding in item.skill.unaccepted_findings:
        if finding.level == level and finding.id not in item.skill.reported_with_plugin:
            by_rule.setdefault(finding.rule, []).append(finding)
    for rule, (first, *others) in by_rule.items():
        suffix = f" and {len(others):,} more" if others else ""
        yield f"{first.message} ({rule} at {first.file}:{first.line}{suffix})"


def _format_names(prefix: str, names: Iterable[str]) -> str:
    listed = list(names)
    suffix = (
        f" and {len(listed) - _MAX_NAMES_LISTED:,} more" if len(listed) > _MAX_NAMES_LISTED else ""
    )
    return f"{prefix}{', '.join(listed[:_MAX_NAMES_LISTED])}{suffix}" if listed else ""
