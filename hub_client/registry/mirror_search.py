"""Searching a static mirror's exported listings locally."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from rapidfuzz import fuzz

from hub_client.matching import rank_descriptions
from hub_client.registry.endpoint import RegistryEndpoint
from hub_core.errors import SkillwardError
from hub_core.schemas.search import SearchHit, SearchResponse
from hub_core.skill.limits import MIB
from hub_core.trust.records import MIRROR_LISTINGS, decode_record
from hub_core.trust.serialization import IndexRecord

_MAX_LISTINGS_BYTES = 256 * MIB
_DEFAULT_LIMIT = 20
_MIN_SIMILARITY = 75
_FILTERS: dict[str, Callable[[SearchHit, set[str]], bool]] = {
    "tier": lambda hit, values: hit.tier in values,
    "owner": lambda hit, values: hit.owner in values,
    "verdict": lambda hit, values: hit.verdict in values,
    "agent": lambda hit, values: values.issubset(hit.agents),
    "topic": lambda hit, values: values.issubset(hit.topics),
    "with": lambda hit, values: values.issubset(hit.capabilities),
    "without": lambda hit, values: values.isdisjoint(hit.capabilities) and not hit.unread_code,
}


class _Listings(IndexRecord, frozen=True, kw_only=True):
    skills: list[SearchHit]


def search_listings(
    registry: RegistryEndpoint, query: str, filters: Mapping[str, Any]
) -> SearchResponse:
    """`filters` are those of the API's search."""
    if (data := registry.api.download(MIRROR_LISTINGS, _MAX_LISTINGS_BYTES)) is None:
        raise SkillwardError(
            f"the mirror `{registry.name}` has no `{MIRROR_LISTINGS}`",
            hint="copy the whole exported directory",
        )
    values = {name: _normalize_values(filters.get(name, ())) for name in _FILTERS}
    hits = [hit for hit in decode_record(data, _Listings).skills if _matches_filters(hit, values)]
    hits.sort(key=lambda hit: (bool(hit.deprecation), -hit.downloads, -hit.stars))
    if query.strip():
        hits = _rank_hits(hits, query)
    if (sort_field := filters.get("sort", "relevance")) != "relevance":
        hits.sort(key=lambda hit: -getattr(hit, sort_field))
    return SearchResponse(len(hits), None, hits[: filters.get("limit", _DEFAULT_LIMIT)])


def _normalize_values(values: Iterable[str]) -> set[str]:
    return {value.strip().removeprefix("@").lower() for value in values}


def _matches_filters(hit: SearchHit, values: dict[str, set[str]]) -> bool:
    return all(matches(hit, values[name]) for name, matches in _FILTERS.items() if values[name])


def _rank_hits(hits: list[SearchHit], query: str) -> list[SearchHit]:
    """Order by exact name, word relevance, then name substring; else match similar names."""
    hits_by_id = {f"{hit.owner}/{hit.name}": hit for hit in hits}
    texts = {name: " ".join([hit.description, *hit.topics]) for name, hit in hits_by_id.items()}
    slug = "-".join(query.lower().split())
    exact = [name for name, hit in hits_by_id.items() if slug in (name, hit.name)]
    ranked = [match.name for match in rank_descriptions(query, texts)]
    partial = [name for name in hits_by_id if slug in name]
    if skill_ids := dict.fromkeys([*exact, *ranked, *partial]):
        return [hits_by_id[name] for name in skill_ids]
    return [hit for hit in hits if fuzz.ratio(slug, hit.name) >= _MIN_SIMILARITY]
