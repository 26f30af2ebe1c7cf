"""Reverse lookup for incident response: the releases that have a given capability."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, false, func, or_, select

from hub_core.formatting import escape_unprintable
from hub_core.scan.indicators.hosts import extract_host
from hub_core.scan.indicators.paths import normalize_path
from hub_core.scan.report import UNKNOWN, Capability, Finding, Report
from hub_core.schemas.search import CapabilityUse, CapabilityUses, LookupKind
from hub_server.accounts.authorization import Caller
from hub_server.search.indexer import UNREAD_CODE_RULES
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow
from hub_server.storage.tables.search import IS_WILDCARD_KEY, capability_uses

MAX_VALUE_LENGTH = 255
_MAX_DEPTH = 8
_PATH_KINDS = ("file", "persist")
_WILDCARD_KINDS = (*_PATH_KINDS, "network", "env")
_DELETE = capability_uses.delete().where(capability_uses.c.release_id == bindparam("release"))
_INSERT = capability_uses.insert()
_SELECT_WILDCARDS = select(*capability_uses.c["kind", "key"]).distinct().where(IS_WILDCARD_KEY)


def record_capabilities(db: Connection, release_id: int, report: Report | None) -> None:
    """Replace a release's capabilities. Each is stored with the location of its first use."""
    first_uses: dict[tuple[str, str], Capability | Finding] = {}
    for capability in report.capabilities if report else ():
        first_uses.setdefault((capability.kind, capability.value), capability)
    for finding in report.findings if report else ():
        if finding.rule in UNREAD_CODE_RULES:
            first_uses.setdefault(("unread", UNKNOWN), finding)
    rows = [
        {
            "kind": kind,
            "key": key,
            "value": escape_unprintable(value),
            "file": use.file.replace("\0", ""),
            "line": use.line,
        }
        for (kind, value), use in sorted(first_uses.items())
        for key in sorted(
            {_build_key(value), *map(_build_key, _list_enclosing_values(kind, value))}
        )
    ]
    db.execute(_DELETE, {"release": release_id})
    if rows:
        numbered = [
            row | {"release_id": release_id, "number": index} for index, row in enumerate(rows)
        ]
        db.execute(_INSERT, numbered)


def find_uses(
    db: Connection, caller: Caller, kinds: Sequence[LookupKind], value: str, limit: int, offset: int
) -> CapabilityUses:
    """Return the newest releases first, including recalled ones."""
    wildcards = db.execute(_SELECT_WILDCARDS).all()
    conditions = (
        _build_match_condition(
            kind, value.strip(), [row.key for row in wildcards if row.kind == kind]
        )
        for kind in kinds
    )
    uses = _select_visible_uses(caller).where(or_(*conditions))
    total = db.execute(uses.with_only_columns(func.count())).scalar_one()
    uses = uses.order_by(capability_uses.c.release_id.desc(), capability_uses.c.number)
    rows = db.execute(uses.limit(limit).offset(offset))
    return CapabilityUses(total, [CapabilityUse(*row) for row in rows])


def count_releases(db: Connection, caller: Caller, kind: LookupKind, key: str) -> int:
    uses = _select_visible_uses(caller).where(
        capability_uses.c.kind == kind, capability_uses.c.key == key
    )
    return db.execute(uses.with_only_columns(func.count(ReleaseRow.id.distinct()))).scalar_one()


def _select_visible_uses(caller: Caller) -> Select[*tuple[Any, ...]]:
    uses = (
        select(SkillRow.owner, SkillRow.name, SkillRow.tier, ReleaseRow.version, ReleaseRow.state)
        .add_columns(*capability_uses.c["kind", "value", "file", "line"], SkillRow.private)
        .select_from(capability_uses.join(ReleaseRow).join(SkillRow))
        .where(caller.build_visibility_filter(SkillRow.owner, SkillRow.name, SkillRow.private))
    )
    if caller.is_moderator:
        return uses
    own_owners = [owner for owner in caller.memberships if caller.has_access("publish", owner)]
    return uses.where(or_(ReleaseRow.serial.is_not(None), SkillRow.owner.in_(own_owners)))


def _build_match_condition(
    kind: LookupKind, value: str, patterns: list[str]
) -> ColumnElement[bool]:
    """Match `value`, its descendants, and the directories and wildcards that cover it."""
    columns, key = capability_uses.c, _build_key(_normalize_value(kind, value))
    covering_keys = list(_list_parent_directories(key) if kind in _PATH_KINDS else ())
    if kind in _WILDCARD_KINDS:
        covering_keys += [text for text in patterns if _matches_wildcard(text, key)]
    # A row whose key is shorter than its value indexes a descendant, which covers nothing.
    is_own_key = func.length(columns.key) == func.length(columns.value)
    return (columns.kind == kind) & or_(
        columns.key == key,
        columns.key.in_(covering_keys) & is_own_key,
        columns.key.startswith(f"{key}/", autoescape=True) if kind == "persist" else false(),
    )


def _list_parent_directories(path: str) -> Iterable[str]:
    return (path[:index] or "/" for index, character in enumerate(path) if character == "/")


def _matches_wildcard(pattern: str, key: str) -> bool:
    """Whether `pattern` matches `key` or a parent directory. Only `*` is special."""
    pattern_segments = pattern.replace("[", "[[]").replace("?", "[?]").split("/")
    key_segments = key.split("/")
    return (
        bool(pattern.strip("*/"))
        and len(pattern_segments) <= len(key_segments)
        and all(map(fnmatchcase, key_segments, pattern_segments))
    )


def _normalize_value(kind: LookupKind, value: str) -> str:
    """Convert a value from a log or an advisory to the form that the scanner reports."""
    if kind == "network":
        host = value.replace("[.]", ".").removeprefix("*.")
        extracted = extract_host(host if "://" in host else f"https://{host}")
        return value if extracted in (None, UNKNOWN) else str(extracted)
    if kind == "env":
        return value.strip("${}%")
    return normalize_path(value).rstrip("/") if kind in _PATH_KINDS else value


def _list_enclosing_values(kind: str, value: str) -> list[str]:
    if kind == "network":
        labels = value.split(".")
        return [".".join(labels[-depth:]) for depth in range(2, _MAX_DEPTH)]
    if kind == "file":
        directories = value.split("/")
        return ["/".join(directories[:depth]) for depth in range(2, _MAX_DEPTH)]
    return [value.partition(":")[2]] if kind == "install" else []


def _build_key(value: str) -> str:
    return escape_unprintable(value.casefold())[:MAX_VALUE_LENGTH]
