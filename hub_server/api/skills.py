"""Routes that read, publish and manage skills."""

from typing import Annotated

from fastapi import Depends, Query, Request, Response

from hub_core.schemas import registry
from hub_core.skill.archive import read_archive
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import Caller
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.middleware import allow_upload
from hub_server.api.routing import (
    ZIP,
    CurrentContext,
    JsonRouter,
    create_download_response,
    run_upload,
)
from hub_server.catalog import actions, contents, queries, statistics
from hub_server.catalog import publish as publishing
from hub_server.catalog.download_log import ServedRelease
from hub_server.catalog.validation import Submission
from hub_server.errors import NotFoundError

router = JsonRouter(prefix="/v1/skills", tags=["skills"])

_SKILL = "/{owner}/{name}"
_RELEASE = _SKILL + "/releases/{version}"


async def _get_skill_id(owner: str, name: str) -> SkillId:
    return SkillId(owner, name)


PathSkillId = Annotated[SkillId, Depends(_get_skill_id)]


async def _authorize_publisher(
    request: Request, caller: CurrentCaller, skill_id: PathSkillId
) -> Caller:
    """Authorize the caller before the large body is read."""
    caller.require_access("publish", *SkillId.from_parts(*skill_id))
    allow_upload(request.scope)
    return caller


@router.get("")
def look_up_skills(
    context: CurrentContext,
    caller: CurrentCaller,
    ids: Annotated[list[str], Query(alias="id", max_length=registry.MAX_LOOKUPS)],
) -> list[registry.SkillInfo]:
    """Describe several skills, each given as `owner/name`. Unknown skills are omitted."""
    with context.read() as tx:
        return queries.list_skill_infos(tx, caller, map(SkillId.parse, ids))


@router.get(_SKILL)
def get_skill(
    context: CurrentContext, caller: CurrentCaller, skill_id: PathSkillId
) -> registry.SkillInfo:
    """Describe a skill. Its publishers also see unserved releases, with the reason."""
    with context.read() as tx:
        return queries.get_skill_info(tx, caller, skill_id)


@router.put(_RELEASE)
async def publish_release(
    context: CurrentContext,
    caller: Annotated[Caller, Depends(_authorize_publisher)],
    skill_id: PathSkillId,
    version: str,
    body: registry.Upload,
) -> registry.PublishResponse:
    """Verify, scan, store and index a release. Sending the same files again changes nothing."""

    def publish_upload() -> registry.PublishResponse:
        submission = Submission(skill_id, version, read_archive(body.archive), body.envelope, body)
        return publishing.publish_release(context, caller, submission)

    return await run_upload(publish_upload)


@router.get(_RELEASE)
def get_release(
    context: CurrentContext, caller: CurrentCaller, skill_id: PathSkillId, version: str
) -> registry.ReleaseDetail:
    """`version` may also be a tag, or `latest`."""
    with context.read() as tx:
        return queries.get_release_detail(tx, caller, skill_id, version)


@router.get(_RELEASE + "/archive", response_class=Response)
def get_archive(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    skill_id: PathSkillId,
    version: str,
) -> Response:
    """Download an archive for inspection. Installs use the signed index instead."""
    with context.read() as tx:
        release = queries.find_readable_release(tx, caller, skill_id, version)
        chunks = contents.stream_release_archive(tx, release)
        request.app.state.downloads.log.record_download(caller, ServedRelease.from_row(release))
    return create_download_response(chunks, release.archive_size, ZIP)


@router.get(_RELEASE + "/files/{path:path}", response_class=Response)
def get_file(
    context: CurrentContext, caller: CurrentCaller, skill_id: PathSkillId, version: str, path: str
) -> Response:
    with context.read() as tx:
        release = queries.find_readable_release(tx, caller, skill_id, version)
        file = contents.stream_file(tx, release, path)
    if file is None:
        raise NotFoundError(
            f"`{skill_id}` has no file `{path}`", hint=f"`skillward info {skill_id}` lists them"
        )
    return create_download_response(file.chunks, file.size, "application/octet-stream")


@router.post(_RELEASE + "/signature")
def sign_release(
    context: CurrentContext,
    caller: CurrentCaller,
    skill_id: PathSkillId,
    version: str,
    body: registry.SignatureRequest,
) -> registry.ReleaseInfo:
    """Sign an upload that is waiting for its owner's signature."""
    with context.write() as tx:
        return publishing.sign_release(tx, caller, skill_id, version, body.envelope)


@router.post(_SKILL + "/actions", name="act")
def apply_action(
    context: CurrentContext,
    caller: CurrentCaller,
    skill_id: PathSkillId,
    body: registry.ActionRequest,
) -> registry.SkillInfo:
    """Yank, unyank, revoke, purge, tag, deprecate, transfer, or change the visibility."""
    with context.write() as tx:
        return actions.apply_action(tx, caller, skill_id, body)


@router.put(_SKILL + "/topics")
def set_topics(
    context: CurrentContext, caller: CurrentCaller, skill_id: PathSkillId, body: registry.TopicList
) -> None:
    with context.write() as tx:
        actions.set_topics(tx, caller, skill_id, body.topics)


@router.put(_SKILL + "/star", name="star")
def add_star(context: CurrentContext, caller: CurrentCaller, skill_id: PathSkillId) -> None:
    with context.write() as tx:
        statistics.set_star(tx, caller, skill_id, True)


@router.delete(_SKILL + "/star", name="unstar")
def remove_star(context: CurrentContext, caller: CurrentCaller, skill_id: PathSkillId) -> None:
    with context.write() as tx:
        statistics.set_star(tx, caller, skill_id, False)


@router.get(_SKILL + "/downloads")
def get_downloads(
    context: CurrentContext,
    caller: CurrentCaller,
    skill_id: PathSkillId,
    days: Annotated[int, Query(ge=1, le=730)] = 90,
) -> list[registry.DailyDownloads]:
    with context.read() as tx:
        return statistics.get_download_history(tx, caller, skill_id, days)
