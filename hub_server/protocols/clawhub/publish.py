"""`clawhub publish` and `sync`: one ticketed upload per file, or one multipart form."""

import hashlib
import secrets
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import msgspec
from fastapi import Depends, Path, Request, Response
from msgspec import Meta, Struct
from starlette.datastructures import UploadFile

from hub_core.errors import InvalidSkillError
from hub_core.schemas.accounts import satisfies_level
from hub_core.schemas.registry import ReleaseInfo, ReleaseNotes, Text
from hub_core.skill.entries import FileEntry
from hub_core.skill.limits import MAX_FILES, SizeBudget
from hub_core.skill.loader import SkillLoader
from hub_core.skill.names import SkillId, slugify
from hub_server.accounts.authorization import Caller
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.middleware import allow_upload
from hub_server.api.routing import JSON, CurrentContext, decode_body, run_upload
from hub_server.catalog import staged_uploads
from hub_server.catalog.publish import publish_release
from hub_server.catalog.queries import describe_release, get_skill
from hub_server.catalog.validation import Submission
from hub_server.context import RegistryContext
from hub_server.errors import BadRequestError, ConflictError, ForbiddenError
from hub_server.protocols.clawhub.slugs import API_PREFIX
from hub_server.protocols.responses import Json, create_plain_text_router

router = create_plain_text_router(API_PREFIX)

_TICKET_PATTERN = r"^[0-9a-f]{32}$"


class UploadUrlRequest(Struct):
    path: str
    size: Annotated[int, Meta(ge=0)]


class _UploadedFile(UploadUrlRequest, rename="camel"):
    sha256: str
    storage_id: Annotated[str, Meta(pattern=_TICKET_PATTERN)]


class _PublishRequest(Struct, rename="camel"):
    slug: str
    version: str
    owner_handle: str | None = None
    changelog: Text = ""
    tags: tuple[str, ...] = ()
    topics: tuple[str, ...] | None = None
    files: Annotated[tuple[_UploadedFile, ...], Meta(max_length=MAX_FILES)] = ()

    def authorize_skill(self, caller: Caller) -> SkillId:
        ref = SkillId.from_parts(self.owner_handle or caller.require_user(), self.slug)
        caller.require_access("publish", *ref)
        return ref


async def _authorize_uploader(request: Request, caller: CurrentCaller) -> Caller:
    """Check the token's scope before the body, which names the skill, is read."""
    caller.require_user()
    if not satisfies_level(caller.scope, "publish"):
        raise ForbiddenError("this token cannot publish", hint="use a token with a wider scope")
    allow_upload(request.scope)
    return caller


async def _read_body(request: Request) -> bytes:
    return await request.body()


Uploader = Annotated[Caller, Depends(_authorize_uploader)]


@router.post("/skills/-/upload-url")
def create_upload_url(context: CurrentContext, _: Uploader, body: UploadUrlRequest) -> Json:
    """A ticket is only a key among the user's own uploads, so nothing is stored yet."""
    SizeBudget().add_file(body.path, body.size)
    ticket = secrets.token_hex(16)
    url = f"{context.settings.public_url}{API_PREFIX}/skills/-/uploads/{ticket}"
    return {"uploadUrl": url, "uploadTicket": ticket}


@router.post("/skills/-/uploads/{ticket}")
def upload_file(
    context: CurrentContext,
    caller: Uploader,
    ticket: Annotated[str, Path(pattern=_TICKET_PATTERN)],
    data: Annotated[bytes, Depends(_read_body)],
) -> Json:
    SizeBudget().add_file("the upload", len(data))
    with context.write() as tx:
        staged_uploads.stage_file(tx, caller.require_user(), ticket, data)
    return {"storageId": ticket}


@router.post("/skills")
async def publish_skill(context: CurrentContext, caller: Uploader, request: Request) -> Response:
    if request.headers.get("content-type", "").startswith("multipart/"):
        async with request.form(max_files=MAX_FILES) as form:
            parts = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
            entries = [_create_file_entry(part.filename or "", await part.read()) for part in parts]
            payload = decode_body(str(form.get("payload")), _PublishRequest)
        release = await run_upload(partial(_publish_entries, context, caller, payload, entries))
    else:
        payload = decode_body(await request.body(), _PublishRequest)
        release = await run_upload(partial(_publish_staged_files, context, caller, payload))
    result = {
        "ok": True,
        "skillId": release.skill,
        "versionId": f"{release.skill}@{release.version}",
        "publicationStatus": "published" if release.cleared else "pending",
    }
    return Response(msgspec.json.encode(result), media_type=JSON)


def _publish_staged_files(
    context: RegistryContext, caller: Caller, payload: _PublishRequest
) -> ReleaseInfo:
    user, tickets = caller.require_user(), [file.storage_id for file in payload.files]
    with context.read() as tx:
        staged = staged_uploads.load_staged_files(tx, user, tickets)
    if tickets and not staged and (existing := _find_identical_release(context, caller, payload)):
        return existing
    try:
        release = _publish_entries(
            context, caller, payload, _verify_staged_files(payload.files, staged)
        )
    except (InvalidSkillError, BadRequestError, ForbiddenError, ConflictError):
        _delete_staged_files(
            context, user, tickets
        )  # they may contain a secret; the client will not retry
        raise
    _delete_staged_files(context, user, tickets)
    return release


def _publish_entries(
    context: RegistryContext, caller: Caller, payload: _PublishRequest, entries: list[FileEntry]
) -> ReleaseInfo:
    ref, topics = payload.authorize_skill(caller), payload.topics
    notes = {
        "changelog": payload.changelog,
        "tags": payload.tags,
        "topics": topics and [slugify(topic) for topic in topics],
    }
    try:
        release_notes = msgspec.convert(notes, ReleaseNotes)
    except msgspec.ValidationError as error:
        hint = "use at most 12, each of a-z, 0-9 and inner hyphens"
        raise BadRequestError(f"a tag or topic is not valid: {error}", hint=hint) from error
    files = SkillLoader.from_entries(ref.name, entries).pack().skill
    submission = Submission(ref, payload.version, files, notes=release_notes)
    return publish_release(context, caller, submission).release


def _verify_staged_files(
    files: Sequence[_UploadedFile], staged: dict[str, bytes]
) -> list[FileEntry]:
    entries, budget = [], SizeBudget()
    for file in files:
        data = staged.get(file.storage_id)
        budget.add_file(file.path, len(data or b""))
        if data is None or hashlib.sha256(data).hexdigest() != file.sha256:
            problem = "has expired" if data is None else "does not match its SHA-256"
            raise InvalidSkillError(f"the upload of `{file.path}` {problem}", hint="publish again")
        entries.append(_create_file_entry(file.path, data))
    return entries


def _find_identical_release(
    context: RegistryContext, caller: Caller, payload: _PublishRequest
) -> ReleaseInfo | None:
    """The client retries after a lost response, when its staged files are already deleted."""
    ref, hashes = payload.authorize_skill(caller), sorted(file.sha256 for file in payload.files)
    with context.read() as tx:
        skill = get_skill(tx, ref)
        for release in skill.releases if skill else ():
            is_same = release.version == payload.version and hashes == sorted(
                line.partition(" ")[0] for line in release.manifest.split("\n")
            )
            if is_same:
                return describe_release(release)
    return None


def _delete_staged_files(context: RegistryContext, user: str, tickets: Sequence[str]) -> None:
    with context.write() as tx:
        staged_uploads.delete_staged_files(tx, user, tickets)


def _create_file_entry(path: str, data: bytes) -> FileEntry:
    return FileEntry(path, "file", len(data), False, partial(bytes, data))
