"""Search queries and results."""

from typing import Literal

import msgspec
from msgspec import Struct, json

from hub_core.scan.report import CapabilityKind, Verdict
from hub_core.schemas.registry import Status
from hub_core.trust.records import Tier, TrustLevel

SortOrder = Literal["relevance", "downloads", "stars", "updated"]
# `unread` selects the releases with code that the scan could not read.
LookupKind = Literal[CapabilityKind, "unread"]
MAX_REQUEST_LENGTH = 1_000
MAX_RESULTS = 100


class SearchQuery(Struct, frozen=True, kw_only=True):
    text: str = ""
    # A skill must match at least one value of each:
    tiers: tuple[Tier, ...] = ()
    owners: tuple[str, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    # A skill must match all values of each:
    agents: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    having: tuple[CapabilityKind, ...] = ()
    lacking: tuple[CapabilityKind, ...] = ()

    order: SortOrder = "relevance"
    limit: int = 20
    offset: int = 0


class SearchHit(Struct, frozen=True, kw_only=True):
    owner: str
    name: str
    version: str
    description: str
    tier: Tier
    private: bool
    level: TrustLevel
    verdict: Verdict
    capabilities: tuple[CapabilityKind, ...] = msgspec.field(name="powers")
    unread_code: bool  # if True, `capabilities` may be incomplete
    agents: tuple[str, ...]
    topics: tuple[str, ...]
    deprecation: str
    updated: int
    stars: int = 0
    downloads: int = 0


decode_search_document = json.Decoder(SearchHit).decode


class SearchResponse(Struct, frozen=True):
    total: int
    corrected: str | None
    results: list[SearchHit]


class CapabilityUse(Struct, frozen=True):
    owner: str
    name: str
    tier: Tier
    version: str
    state: Status
    kind: LookupKind
    value: str
    file: str
    line: int
    private: bool = False


class CapabilityUses(Struct, frozen=True):
    total: int
    results: list[CapabilityUse]
