"""Stars, tags and deletion (implemented as yanking). Owners with a key must sign instead."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Request
from msgspec import Struct

from hub_core.schemas.registry import ActionRequest, Line
from hub_server.accounts.authorization import Caller
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext, decode_body
from hub_server.catalog.actions import apply_action
from hub_server.catalog.statistics import has_starred, set_star
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import ConflictError, ForbiddenError
from hub_server.protocols.clawhub.slugs import API_PREFIX, RequestedSlug, SlugReference
from hub_server.protocols.responses import Json, create_plain_text_router
from hub_server.storage.tables.catalog import SkillRow

router = create_plain_text_router(API_PREFIX)

_DELETION_REASON = "the skill was deleted"  # the yank reason of releases that an undelete restores


class SkillChange(Struct, rename="camel"):
    owner_handle: str | None = None
    reason: Line = ""
    version: Line = ""


async def _parse_change(request: Request) -> SkillChange:
    """The client omits the body when all fields are empty."""
    return decode_body(await request.body() or b"{}", SkillChange)


ChangeBody = Annotated[SkillChange, Depends(_parse_change)]


@router.post("/stars/{slug}")
def add_star(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Json:
    return {
        "ok": True,
        "starred": True,
        "alreadyStarred": _set_star(context, caller, reference, True),
    }


@router.delete("/stars/{slug}")
def remove_star(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Json:
    was_starred = _set_star(context, caller, reference, False)
    return {"ok": True, "unstarred": was_starred, "alreadyUnstarred": not was_starred}


@router.delete("/skills/{slug}")
def delete_skill(
    context: CurrentContext, caller: CurrentCaller, slug: str, change: ChangeBody
) -> Json:
    with context.write() as tx:
        skill = _resolve_managed_skill(tx, caller, slug, change)
        if not (live := [release.version for release in skill.releases if release.state == "live"]):
            raise ConflictError(
                f"`{skill.ref}` has no live release to delete",
                hint=f"`skillward info {skill.ref}` lists its versions",
            )
        reason = f"{_DELETION_REASON}: {change.reason}" if change.reason else _DELETION_REASON
        return _yank_versions(tx, caller, skill, live, reason)


@router.post("/skills/{slug}/undelete")
def undelete_skill(
    context: CurrentContext, caller: CurrentCaller, slug: str, change: ChangeBody
) -> Json:
    with context.write() as tx:
        skill = _resolve_managed_skill(tx, caller, slug, change)
        yanked = (release for release in skill.releases if release.state == "yanked")
        if not (
            deleted := [
                release.version for release in yanked if release.reason.startswith(_DELETION_REASON)
            ]
        ):
            raise ForbiddenError(
                f"`{skill.ref}` was not deleted, so it cannot be undeleted",
                hint=f"restore a yanked version with `skillward yank --undo {skill.ref}@VERSION`",
            )
        return _unyank_versions(tx, caller, skill, deleted)


@router.delete("/skills/{slug}/versions/{version}")
def delete_version(
    context: CurrentContext, caller: CurrentCaller, slug: str, version: str, change: ChangeBody
) -> Json:
    with context.write() as tx:
        return _yank_versions(
            tx, caller, _resolve_managed_skill(tx, caller, slug, change), [version], ""
        )


@router.post("/skills/{slug}/versions/{version}/restore")
def restore_version(
    context: CurrentContext, caller: CurrentCaller, slug: str, version: str, change: ChangeBody
) -> Json:
    with context.write() as tx:
        return _unyank_versions(
            tx, caller, _resolve_managed_skill(tx, caller, slug, change), [version]
        )


@router.post("/skills/{slug}/tags/{tag}")
def set_tag(
    context: CurrentContext, caller: CurrentCaller, slug: str, tag: str, change: ChangeBody
) -> Json:
    with context.write() as tx:
        skill = _resolve_managed_skill(tx, caller, slug, change)
        request = ActionRequest(action="tag", version=change.version, argument=tag)
        _apply_actions(
            tx, caller, skill, [request], f"skill tag {skill.ref}@{change.version} {tag}"
        )
    return {"ok": True, "slug": slug, "tag": tag, "version": change.version}


def _set_star(
    context: RegistryContext, caller: Caller, reference: SlugReference, starred: bool
) -> bool:
    """Return whether the skill was starred before."""
    caller.require_user()
    with context.write() as tx:
        ref = reference.resolve_skill(tx, caller).ref
        was_starred = has_starred(tx, caller, ref)
        set_star(tx, caller, ref, starred)
    return was_starred


def _resolve_managed_skill(
    tx: Transaction, caller: Caller, slug: str, change: SkillChange
) -> SkillRow:
    caller.require_user()
    skill = SlugReference(slug, change.owner_handle).resolve_skill(tx, caller, prefer_own=True)
    caller.require_access("maintain", *skill.ref)
    return skill


def _yank_versions(
    tx: Transaction, caller: Caller, skill: SkillRow, versions: Sequence[str], reason: str
) -> Json:
    requests = [
        ActionRequest(action="yank", version=version, reason=reason) for version in versions
    ]
    _apply_actions(tx, caller, skill, requests, f"yank {skill.ref}@{versions[0]}")
    return {"ok": True}


def _unyank_versions(
    tx: Transaction, caller: Caller, skill: SkillRow, versions: Sequence[str]
) -> Json:
    requests = [ActionRequest(action="unyank", version=version) for version in versions]
    _apply_actions(tx, caller, skill, requests, f"yank --undo {skill.ref}@{versions[0]}")
    return {"ok": True}


def _apply_actions(
    tx: Transaction,
    caller: Caller,
    skill: SkillRow,
    requests: Sequence[ActionRequest],
    command: str,
) -> None:
    try:
        for request in requests:
            apply_action(tx, caller, skill.ref, request)
    except ForbiddenError as error:  # access was already checked, so the signature is missing
        others = ", ".join(request.version for request in requests[1:])
        error.hint = f"run `skillward {command}` on a machine that holds the key"
        error.hint += f", and the same for {others}" if others else ""
        raise
