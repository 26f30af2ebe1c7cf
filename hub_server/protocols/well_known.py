"""The well-known indexes that `skills add` and Hermes read, under a skill or owner URL.

Both paths return one document in format 0.2.0, whose entries also list the `files` that Hermes
requires. There is no index without digests, which `skills` would fall back to after a digest
mismatch. There is no index at the root either: `skills` would compare a removed skill against it.
"""

from typing import Annotated

from fastapi import Depends, Request, Response

from hub_core.skill.names import SkillId
from hub_core.skill.paths import SKILL_FILE
from hub_server.api.dependencies import CurrentCaller, record_download
from hub_server.api.routing import ZIP, CurrentContext, create_download_response
from hub_server.catalog.contents import stream_file, stream_release_archive
from hub_server.catalog.download_log import ServedRelease
from hub_server.context import Transaction
from hub_server.errors import NotFoundError
from hub_server.protocols.cleared_releases import (
    ClearedRelease,
    build_page_url,
    cache_per_release,
    describe_releases,
    find_cleared_release,
    list_latest_cleared,
)
from hub_server.protocols.responses import Json, create_plain_text_router, hash_chunks

router = create_plain_text_router()

_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
_OWNER = "/owners/{owner}/.well-known"
_SKILL = "/skills/{owner}/{name}/.well-known"


async def _get_skill_name(request: Request) -> str | None:
    return request.path_params.get("name")


OptionalSkillName = Annotated[str | None, Depends(_get_skill_name)]


@router.get(_OWNER + "/agent-skills/index.json")
@router.get(_OWNER + "/skills/index.json")
@router.get(_SKILL + "/agent-skills/index.json")
@router.get(_SKILL + "/skills/index.json")
def get_index(
    context: CurrentContext, caller: CurrentCaller, owner: str, skill_name: OptionalSkillName
) -> Json:
    with context.read() as tx:
        releases = list_latest_cleared(tx, caller, owner, skill_name)
        entries = (
            [_describe_skill(tx, releases[0])]
            if skill_name
            else describe_releases(tx, releases, _describe_skill)
        )
    return {"$schema": _SCHEMA, "skills": entries}


@router.get(_SKILL + "/agent-skills/{version}.zip")
def get_archive(
    context: CurrentContext,
    caller: CurrentCaller,
    request: Request,
    owner: str,
    name: str,
    version: str,
) -> Response:
    with context.read() as tx:
        cleared = find_cleared_release(tx, caller, SkillId(owner, name), version)
        record_download(request, caller, ServedRelease.from_row(cleared.release))
        return create_download_response(
            stream_release_archive(tx, cleared.release), cleared.release.archive_size, ZIP
        )


@router.get(_OWNER + "/skills/{slug}/{path:path}")
@router.get(_SKILL + "/skills/{slug}/{path:path}")
def get_file(
    context: CurrentContext,
    caller: CurrentCaller,
    request: Request,
    owner: str,
    skill_name: OptionalSkillName,
    slug: str,
    path: str,
) -> Response:
    with context.read() as tx:
        cleared = find_cleared_release(tx, caller, SkillId(owner, skill_name or slug))
        file = stream_file(tx, cleared.release, path) if slug == cleared.ref.name else None
        if file is None:
            raise NotFoundError(f"`{cleared.ref}` has no file `{slug}/{path}`")
        if path == SKILL_FILE:
            record_download(request, caller, ServedRelease.from_row(cleared.release))
    return create_download_response(file.chunks, file.size)


def _describe_skill(tx: Transaction, cleared: ClearedRelease) -> Json:
    page_url = build_page_url(tx, cleared.ref)
    return {
        "name": cleared.ref.name,
        "description": cleared.summary,
        "type": "archive",
        "url": f"{page_url}/.well-known/agent-skills/{cleared.release.version}.zip",
        **_describe_archive(tx, cleared),
    }


@cache_per_release
def _describe_archive(tx: Transaction, cleared: ClearedRelease) -> Json:
    release = cleared.release
    sha256 = (
        release.archive_sha256 or hash_chunks("sha256", stream_release_archive(tx, release)).hex()
    )
    return {"digest": f"sha256:{sha256}", "files": list(cleared.manifest.entries)}
