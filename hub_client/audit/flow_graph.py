"""Layout of the graph of secrets (left), skills (center) and hosts (right).

Skills that share an endpoint form a component. An endpoint is repeated where an edge to it would be
too long to follow.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hub_client.audit.models import SkillAuditResult
from hub_core.diff import describe_capability
from hub_core.scan.report import EVERYTHING, UNKNOWN

Side = Literal["secret", "host"]

_MAX_ENDPOINTS_PER_SIDE = 8
_MAX_EDGE_ROWS = 12
# These do not identify one resource, so skills do not share them.
_DYNAMIC_ENDPOINTS = {
    describe_capability(*capability)
    for capability in (("network", UNKNOWN), ("env", UNKNOWN), ("env", EVERYTHING))
}
_UNSHARED = {*_DYNAMIC_ENDPOINTS, "localhost", "127.0.0.1"}


class GraphEndpoint(NamedTuple):
    side: Side
    name: str
    row: int
    style: Literal["", "open", "more"] = ""


class GraphSkillNode(NamedTuple):
    number: int  # the skill's rank in the report
    skill: SkillAuditResult
    row: float
    ends: list[GraphEndpoint]


class GraphComponent(NamedTuple):
    rows: int
    skills: list[GraphSkillNode]
    ends: list[GraphEndpoint]


RankedSkill = tuple[int, SkillAuditResult]


def build_components(skills: Sequence[RankedSkill]) -> list[GraphComponent]:
    """Return the components in the order of their first skills."""
    skills_by_endpoint: dict[tuple[Side, str], list[RankedSkill]] = {}
    for numbered in skills:
        for key in _list_shared_endpoints(numbered[1]):
            skills_by_endpoint.setdefault(key, []).append(numbered)
    components, seen = [], set()
    for first in skills:
        members, pending = [], [first]
        while pending:
            number, skill = pending.pop()
            if number not in seen:
                seen.add(number)
                members.append((number, skill))
                # Depth-first order keeps skills with a shared endpoint adjacent.
                pending += [
                    numbered
                    for key in _list_shared_endpoints(skill)
                    for numbered in skills_by_endpoint.pop(key, [])[::-1]
                ]
        if members:
            components.append(_layout_component(members))
    return components


def _layout_component(members: list[RankedSkill]) -> GraphComponent:
    drawn: dict[tuple[Side, str], GraphEndpoint] = {}
    nodes, top = [], 0
    for number, skill in members:
        ends, height = [], 1
        for side, names in _list_sides(skill):
            shown = names[:_MAX_ENDPOINTS_PER_SIDE]
            drawn = {
                key: endpoint
                for key, endpoint in drawn.items()
                if top - endpoint.row <= _MAX_EDGE_ROWS
            }
            ends += [drawn[side, name] for name in shown if (side, name) in drawn]
            new_names = [name for name in shown if (side, name) not in drawn]
            new_endpoints = [
                GraphEndpoint(side, name, row, "open" if name in _DYNAMIC_ENDPOINTS else "")
                for row, name in enumerate(new_names, top)
            ]
            drawn |= {
                (side, endpoint.name): endpoint
                for endpoint in new_endpoints
                if endpoint.name not in _UNSHARED
            }
            if omitted_count := len(names) - len(shown):
                new_endpoints.append(
                    GraphEndpoint(
                        side, f"and {omitted_count:,} more", top + len(new_endpoints), "more"
                    )
                )
            ends += new_endpoints
            height = max(height, len(new_endpoints))
        nodes.append(GraphSkillNode(number, skill, top + (height - 1) / 2, ends))
        top += height
    return GraphComponent(
        top, nodes, list(dict.fromkeys(endpoint for node in nodes for endpoint in node.ends))
    )


def _list_sides(skill: SkillAuditResult) -> Iterator[tuple[Side, list[str]]]:
    yield "secret", skill.secrets
    yield "host", skill.hosts


def _list_shared_endpoints(skill: SkillAuditResult) -> list[tuple[Side, str]]:
    shown = (
        (side, name)
        for side, names in _list_sides(skill)
        for name in names[:_MAX_ENDPOINTS_PER_SIDE]
    )
    return [key for key in shown if key[1] not in _UNSHARED]
