"""Rendering an audit as one HTML page without scripts or external resources."""

from collections.abc import Callable, Iterator, Sequence
from unicodedata import east_asian_width

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hub_client.audit.descriptions import (
    abbreviate_home,
    describe_agents,
    describe_counts,
    describe_decisions,
    describe_recall_action,
    describe_recall_list,
)
from hub_client.audit.flow_graph import RankedSkill, build_components
from hub_client.audit.models import ISSUE_KINDS, AuditReport, SkillAuditResult
from hub_client.audit.rules import RULES
from hub_core.diff import describe_capabilities, group_capabilities
from hub_core.formatting import escape_unprintable, format_count, truncate_text

_SEVERE_KINDS = ISSUE_KINDS[: ISSUE_KINDS.index("unverified")]
_KIND_DESCRIPTIONS = {kind: rule.title for kind, rule in RULES.items()} | {
    "blocked": "Evidence of theft or concealment",
    "review": "Findings that were not accepted on this machine",
}


def render_page(audit: AuditReport, version: str) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        finalize=_escape_value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        count=format_count,
        fit=_truncate_middle,
        path=abbreviate_home,
        shorten=truncate_text,
        fate=describe_recall_action,
        heard=describe_recall_list,
        counts=describe_counts,
        agents=describe_agents,
        decisions=describe_decisions,
        commands=_mark_up_commands,
    )
    skills = list(enumerate(audit.rows, 1))
    both = [ranked for ranked in skills if ranked[1].secrets and ranked[1].hosts]
    one = [ranked for ranked in skills if bool(ranked[1].secrets) != bool(ranked[1].hosts)]
    return environment.get_template("report.html").render(
        audit=audit,
        version=version,
        skills=skills,
        grave=[
            ranked for ranked in skills if any(c.kind in _SEVERE_KINDS for c in ranked[1].concerns)
        ],
        grave_kinds=_SEVERE_KINDS,
        meanings={kind: _KIND_DESCRIPTIONS[kind] for kind in ISSUE_KINDS},
        unchecked=dict(_list_unchecked_kinds(audit)),
        both=both,
        one=one,
        groups_of=build_components,
        secrets=_group_by_name(skills, lambda skill: skill.secrets),
        hosts=_group_by_name(skills, lambda skill: skill.hosts),
        capabilities=_describe_skill_capabilities,
    )


def _list_unchecked_kinds(audit: AuditReport) -> Iterator[tuple[str, str]]:
    """Yield the issue kinds for which a count of zero would be misleading."""
    if not audit.recall_lists:
        yield "recalled", "No registry was queried"
    elif any(status.state != "refreshed" for status in audit.recall_lists):
        yield "recalled", "None known, and the lists may be old"
    if not audit.policies:
        yield "policy", "No policy was applied"


def _escape_value(value: object) -> object:
    """Autoescaping handles markup. This escapes characters that reorder or hide text."""
    return (
        escape_unprintable(value)
        if isinstance(value, str) and not isinstance(value, Markup)
        else value
    )


def _mark_up_commands(text: str) -> Markup:
    """Render the parts of `text` that are in backticks as code."""
    parts = enumerate(escape_unprintable(text).split("`"))
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in parts)


def _truncate_middle(text: str, columns: int) -> str:
    """SVG text does not wrap. Remove the middle, because a host's suffix identifies its owner."""
    text = escape_unprintable(text)
    width = columns // 2 if any(east_asian_width(c) in "WF" for c in text[:columns]) else columns
    return text if len(text) <= width else f"{text[: width // 3]}…{text[width // 3 + 1 - width :]}"


def _group_by_name(
    skills: Sequence[RankedSkill], get_names: Callable[[SkillAuditResult], list[str]]
) -> list[tuple[str, list[RankedSkill]]]:
    skills_by_name: dict[str, list[RankedSkill]] = {}
    for ranked in skills:
        for name in get_names(ranked[1]):
            skills_by_name.setdefault(name, []).append(ranked)
    return sorted(skills_by_name.items(), key=lambda pair: (-len(pair[1]), pair[0]))


def _describe_skill_capabilities(skill: SkillAuditResult) -> list[str]:
    return [
        describe_capabilities({kind: values})
        for kind, values in group_capabilities(skill.capabilities).items()
    ]
