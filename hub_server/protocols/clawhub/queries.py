"""ClawHub routes that search, list, inspect and download skills."""

from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Query, Request, Response
from sqlalchemy import tuple_
from sqlalchemy.orm import InstrumentedAttribute

from hub_core.errors import ApprovalRequiredError
from hub_core.schemas.search import SearchQuery
from hub_core.skill.names import normalize_name, slugify
from hub_core.skill.paths import SKILL_FILE
from hub_server.api.dependencies import CurrentCaller, record_download
from hub_server.api.routing import ZIP, CurrentContext, create_download_response
from hub_server.catalog.contents import stream_file, stream_release_archive
from hub_server.catalog.download_log import ServedRelease
from hub_server.catalog.queries import list_visible_releases
from hub_server.errors import NotFoundError
from hub_server.protocols.clawhub.fingerprint import compute_fingerprint
from hub_server.protocols.clawhub.schemas import (
    describe_list_item,
    describe_moderation,
    describe_skill,
    describe_version,
)
from hub_server.protocols.clawhub.slugs import API_PREFIX, RequestedSlug
from hub_server.protocols.cleared_releases import (
    ClearedRelease,
    find_cleared_release,
    find_latest_cleared,
    iter_latest_cleared,
    list_cleared_releases,
    select_visible_skills,
)
from hub_server.protocols.responses import (
    Json,
    StructuredResponseError,
    create_plain_text_router,
    format_error,
)
from hub_server.search import service
from hub_server.storage.tables.catalog import SkillRow

router = create_plain_text_router(API_PREFIX)

Limit = Annotated[int, Query(ge=1, le=200)]
Cursor = Annotated[int, Query(ge=0, lt=2**31)]

_SORT_COLUMNS: dict[str, InstrumentedAttribute[Any]] = {
    "createdAt": SkillRow.id,
    "stars": SkillRow.stars,
    **dict.fromkeys(("downloads", "installs", "trending"), SkillRow.downloads),
}


@router.get("/search")
def search_skills(
    context: CurrentContext,
    caller: CurrentCaller,
    q: Annotated[str, Query(max_length=1000)] = "",
    limit: Limit = 25,
    mode: str = "",
) -> Json:
    with context.read() as tx:
        query = select_visible_skills(caller)
        if mode == "exact":
            name = slugify(q)
            skills = list(
                tx.scalars(query.filter_by(normalized_name=normalize_name(name), name=name))
            )
        else:
            # Fetch twice the limit, because some skills have no cleared release.
            hits = service.search_skills(tx, caller, SearchQuery(text=q, limit=2 * limit)).results
            ranks = {(hit.owner, hit.name): rank for rank, hit in enumerate(hits)}
            query = query.where(
                SkillRow.normalized_name.in_([normalize_name(hit.name) for hit in hits]),
                tuple_(SkillRow.owner, SkillRow.name).in_(ranks),
            )
            skills = sorted(tx.scalars(query), key=lambda skill: ranks[skill.ref])
        releases = list(iter_latest_cleared(caller, skills))[:limit]
        return {
            "results": [_describe_hit(cleared, rank) for rank, cleared in enumerate(releases, 1)]
        }


@router.get("/skills")
def list_skills(
    context: CurrentContext,
    caller: CurrentCaller,
    limit: Limit = 25,
    cursor: Cursor = 0,
    sort: str = "",
    prefix: Annotated[str, Query(pattern=r"^[^\x00]*$")] = "",
) -> Json:
    query = select_visible_skills(caller).where(SkillRow.latest_id.is_not(None))
    if prefix:
        query = query.where(SkillRow.name.startswith(prefix.lower(), autoescape=True))
    query = query.order_by(_SORT_COLUMNS.get(sort, SkillRow.updated).desc(), SkillRow.id.desc())
    with context.read() as tx:
        skills = tx.scalars(query.offset(cursor).limit(limit + 1)).all()
        items = [
            describe_list_item(cleared) for cleared in iter_latest_cleared(caller, skills[:limit])
        ]
    return {"items": items, "nextCursor": str(cursor + limit) if skills[limit:] else None}


@router.get("/trending")
def list_trending(context: CurrentContext, caller: CurrentCaller, limit: Limit = 20) -> Json:
    return list_skills(context, caller, limit, sort="trending")


@router.get("/skills/{slug}")
def get_skill(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Json:
    """A null `latestVersion` makes `clawhub` request `/install`, which returns the reason."""
    with context.read() as tx:
        skill = reference.resolve_skill(tx, caller)
        moderation = latest = None
        try:
            latest = find_cleared_release(tx, caller, skill.ref)
        except ApprovalRequiredError as error:
            moderation = describe_moderation(error)
        return {
            "skill": describe_skill(skill, latest),
            "latestVersion": latest and describe_version(latest),
            "owner": {"handle": skill.owner},
            "moderation": moderation,
        }


@router.get("/skills/{slug}/moderation")
def get_moderation_status(
    context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug
) -> Json:
    """`clawhub inspect` prints this, which tells a publisher why a release is pending."""
    with context.read() as tx:
        skill = reference.resolve_skill(tx, caller)
        newest = list_visible_releases(caller, skill)[0]
        try:
            find_cleared_release(tx, caller, skill.ref, newest.version)
        except ApprovalRequiredError as error:
            return {"moderation": describe_moderation(error)}
    return {"moderation": None}


@router.get("/skills/{slug}/versions")
def list_versions(
    context: CurrentContext,
    caller: CurrentCaller,
    reference: RequestedSlug,
    limit: Limit = 25,
    cursor: Cursor = 0,
) -> Json:
    with context.read() as tx:
        releases = list_cleared_releases(reference.resolve_skill(tx, caller))
        live = [cleared for cleared in releases if cleared.release.state == "live"][cursor:]
        items = [describe_version(cleared) for cleared in live[:limit]]
    return {"items": items, "nextCursor": str(cursor + limit) if live[limit:] else None}


@router.get("/skills/{slug}/versions/{version}")
def get_version(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Json:
    with context.read() as tx:
        cleared = reference.resolve_release(tx, caller)
        entries = cleared.manifest.entries.values()
        files = [
            {"path": entry.path, "size": entry.size, "sha256": entry.sha256} for entry in entries
        ]
        return {
            "skill": {"slug": reference.slug, "displayName": reference.slug},
            "version": describe_version(cleared) | {"files": files},
        }


@router.get("/skills/{slug}/file")
def get_file(
    context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug, path: str
) -> Response:
    with context.read() as tx:
        cleared = reference.resolve_release(tx, caller)
        if file := stream_file(tx, cleared.release, path):
            return create_download_response(file.chunks, file.size)
        raise NotFoundError(f"{cleared.release.label} has no file `{path}`")


@router.get("/skills/{slug}/install")
def plan_install(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Json:
    with context.read() as tx:
        try:
            cleared = reference.resolve_release(tx, caller)
        except (ApprovalRequiredError, NotFoundError) as error:
            # The only reason that `clawhub` accepts which is not specific to GitHub.
            body = {"ok": False, "slug": reference.slug, "reason": "archive_version_missing"}
            body |= {"message": format_error(error), "status": 403}
            raise StructuredResponseError(403, body) from error
        version = cleared.release.version
        query = urlencode(
            {"slug": reference.slug, "ownerHandle": cleared.ref.owner, "version": version}
        )
    url = f"{context.settings.public_url}{API_PREFIX}/download?{query}"
    archive = {"version": version, "downloadUrl": url}
    return {"ok": True, "slug": reference.slug, "installKind": "archive", "archive": archive}


@router.get("/download")
def get_archive(
    context: CurrentContext, caller: CurrentCaller, request: Request, reference: RequestedSlug
) -> Response:
    with context.read() as tx:
        cleared = reference.resolve_release(tx, caller)
        record_download(request, caller, ServedRelease.from_row(cleared.release))
        return create_download_response(
            stream_release_archive(tx, cleared.release), cleared.release.archive_size, ZIP
        )


@router.get("/resolve")
def resolve_fingerprint(
    context: CurrentContext,
    caller: CurrentCaller,
    reference: RequestedSlug,
    fingerprint: Annotated[str, Query(alias="hash")],
) -> Json:
    with context.read() as tx:
        skill = reference.resolve_skill(tx, caller, prefer_own=True)
        match = next(
            (
                cleared
                for cleared in list_cleared_releases(skill)
                if not cleared.is_plugin and fingerprint in _compute_fingerprints(cleared)
            ),
            None,
        )
        releases = {"match": match, "latestVersion": find_latest_cleared(skill)}
        return {
            key: cleared and {"version": cleared.release.version}
            for key, cleared in releases.items()
        }


def _describe_hit(cleared: ClearedRelease, rank: int) -> Json:
    return describe_list_item(cleared) | {
        "score": 1 / rank,
        "downloads": cleared.release.skill.downloads,
    }


def _compute_fingerprints(cleared: ClearedRelease) -> list[str]:
    """The author's directory may spell SKILL.md in a case that publishing normalized."""
    hashes = {path: entry.sha256 for path, entry in cleared.manifest.entries.items()}
    skill_file_hash = hashes.pop(SKILL_FILE)
    return [
        compute_fingerprint(hashes | {name: skill_file_hash})
        for name in (SKILL_FILE, "skill.md", "Skill.md")
    ]
