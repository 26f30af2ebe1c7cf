"""Writing search listings. Each call writes in the caller's transaction."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, func, select

from hub_core.formatting import truncate_text
from hub_core.scan.report import UNKNOWN, Report, Verdict
from hub_core.schemas.search import SearchHit, decode_search_document
from hub_core.skill.compatibility import AGENT_NAMES, parse_leniently
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin import Plugin
from hub_core.trust.records import Tier, TrustLevel
from hub_server.search.terms import (
    build_facet_term,
    extract_spelling_words,
    extract_text_terms,
    extract_topic_terms,
    pack_impacts,
)
from hub_server.storage.tables.search import listings

UNREAD_CODE_RULES = ("unread-code", "scan-failed")
_MAX_DESCRIPTION_LENGTH = 1_024

_HAS_OWNER = listings.c.owner == bindparam("skill_owner")
_HAS_NAME = _HAS_OWNER & (listings.c.name == bindparam("skill_name"))
_SELECT_DOCUMENT = select(listings.c.card).where(_HAS_NAME)
_UPDATE = listings.update().where(_HAS_NAME)
_INSERT = listings.insert()
_LAST_CHANGE = select(func.max(listings.c.change))


class Listing(NamedTuple):
    """A skill, with the release that an install selects by default."""

    owner: str
    name: str
    version: str
    tier: Tier
    private: bool
    level: TrustLevel
    verdict: Verdict
    updated: int
    topics: tuple[str, ...] = ()
    deprecation: str = ""


class ListingContent(NamedTuple):
    skill: Skill
    report: Report


def put_listing(db: Connection, listing: Listing, content: ListingContent | None = None) -> None:
    """`content` may be None if the listed release and its scan report are unchanged."""
    values: dict[str, Any] = {}
    key = _build_name_parameters(listing.owner, listing.name)
    if content:
        document = _build_document(listing, content)
        words = extract_spelling_words(document.name, document.description)
        body = content.skill.document.body
        terms = extract_text_terms(document.owner, document.name, document.description, body)
        terms |= {build_facet_term("word", word): 1 for word in words}
        values = {"spellings": " ".join(words), "text_terms": pack_impacts(terms)}
    elif stored := db.scalar(_SELECT_DOCUMENT, key):
        document = msgspec.structs.replace(decode_search_document(stored), **listing._asdict())
    else:
        raise ValueError(f"{listing.owner}/{listing.name} has no text, and `content` is None")
    change = _get_next_change(db)
    values |= {
        "change": change,
        "revision": change,
        "listed": True,
        "private": document.private,
        "updated": document.updated,
        "card": msgspec.json.encode(document),
        "fact_terms": pack_impacts(_build_facet_terms(document)),
    }
    if not db.execute(_UPDATE, values | key).rowcount:
        initial_values = {
            "owner": document.owner,
            "name": document.name,
            "stars": 0,
            "downloads": 0,
        }
        db.execute(_INSERT, values | initial_values)


def drop_listings(db: Connection, skills: Sequence[SkillId], *, keep_text: bool = False) -> None:
    """With `keep_text`, the same release can be listed again without reading its archive."""
    if not skills:
        return
    erased = {"card": b"", "spellings": "", "text_terms": b"", "fact_terms": b""}
    cleared = {"listed": False, **({} if keep_text else erased)}
    rows = [
        {"change": change, "revision": change, **cleared, **_build_name_parameters(*skill)}
        for change, skill in enumerate(skills, _get_next_change(db))
    ]
    db.execute(_UPDATE, rows)


def find_stored_version(db: Connection, skill: SkillId) -> str | None:
    """Return the version whose text is stored, whether or not it is listed."""
    stored = db.scalar(_SELECT_DOCUMENT, _build_name_parameters(*skill))
    return decode_search_document(stored).version if stored else None


def set_popularity(db: Connection, owner: str, name: str, *, stars: int, downloads: int) -> None:
    values = {"change": _get_next_change(db), "stars": stars, "downloads": downloads}
    db.execute(_UPDATE, values | _build_name_parameters(owner, name))


def list_plugin_agents(plugin: Plugin) -> tuple[str, ...]:
    return AGENT_NAMES if plugin.skills else ("claude-code",)


def list_compatible_agents(skill: Skill) -> tuple[str, ...]:
    if skill.plugin:
        return list_plugin_agents(skill.plugin)
    issues = parse_leniently(skill.files[SKILL_FILE].data).issues
    incompatible = {agent for issue in issues for agent in issue.refused_by}
    return tuple(agent for agent in AGENT_NAMES if agent not in incompatible)


def has_unread_code(report: Report) -> bool:
    """Whether the skill may have capabilities that the scan could not find."""
    return any(finding.rule in UNREAD_CODE_RULES for finding in report.findings)


def _build_document(listing: Listing, content: ListingContent) -> SearchHit:
    return SearchHit(
        **listing._asdict(),
        description=truncate_text(content.skill.document.description, _MAX_DESCRIPTION_LENGTH),
        capabilities=tuple(sorted({capability.kind for capability in content.report.capabilities})),
        unread_code=has_unread_code(content.report),
        agents=list_compatible_agents(content.skill),
    )


def _build_facet_terms(document: SearchHit) -> dict[str, float]:
    facets = [
        build_facet_term("owner", document.owner),
        build_facet_term("tier", document.tier),
        build_facet_term("verdict", document.verdict),
        build_facet_term("deprecated", "yes" if document.deprecation else "no"),
        *([build_facet_term("power", UNKNOWN)] if document.unread_code else []),
        *(build_facet_term("agent", agent) for agent in document.agents),
        *(build_facet_term("topic", topic) for topic in document.topics),
        *(build_facet_term("power", kind) for kind in document.capabilities),
    ]
    return dict.fromkeys(facets, 1.0) | extract_topic_terms(document.topics)


def _build_name_parameters(owner: str, name: str) -> dict[str, Any]:
    return {"skill_owner": owner, "skill_name": name}


def _get_next_change(db: Connection) -> int:
    return int(db.scalar(_LAST_CHANGE) or 0) + 1
