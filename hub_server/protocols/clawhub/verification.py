"""Responses for `clawhub skill verify`, and the verdicts that OpenClaw checks on install."""

from typing import Annotated

from fastapi import Response
from msgspec import Meta, Struct

from hub_core.diff import describe_capabilities, group_capabilities
from hub_core.errors import ApprovalRequiredError
from hub_core.formatting import escape_unprintable
from hub_server.accounts.authorization import Caller
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext, create_download_response
from hub_server.catalog.queries import LATEST, find_release, load_report
from hub_server.context import Transaction
from hub_server.errors import NotFoundError
from hub_server.protocols.clawhub.schemas import CLEAN
from hub_server.protocols.clawhub.slugs import API_PREFIX, RequestedSlug, SlugReference
from hub_server.protocols.cleared_releases import ClearedRelease, build_page_url
from hub_server.protocols.responses import Json, create_plain_text_router, format_error

router = create_plain_text_router(API_PREFIX)

_PASSED = {"ok": True, "decision": "pass", "reasons": [], "security": CLEAN}
_FAILED = {"ok": False, "decision": "fail", "security": {"status": "error", "passed": False}}
# With any other reason, OpenClaw installs without a prompt, even a suspicious skill.
_BLOCKED_REASON = "release.blocked"


class VerdictSubject(Struct, rename="camel"):
    slug: str
    version: str
    owner_handle: str | None = None


class VerdictRequest(Struct):
    items: Annotated[list[VerdictSubject], Meta(max_length=100)]


@router.post("/skills/-/security-verdicts")
def list_verdicts(context: CurrentContext, caller: CurrentCaller, body: VerdictRequest) -> Json:
    with context.read() as tx:
        return {"items": [_build_verdict(tx, caller, subject) for subject in body.items]}


@router.get("/skills/{slug}/verify")
def verify_skill(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Json:
    with context.read() as tx:
        ref = reference.resolve_skill(tx, caller).ref
        try:
            cleared = reference.resolve_release(tx, caller)
            release, outcome = cleared.release, _PASSED | _describe_provenance(tx, cleared)
        except ApprovalRequiredError as error:
            release = find_release(tx, caller, ref, reference.version or LATEST)
            outcome = _FAILED | dict.fromkeys(("artifact", "provenance", "signature"))
            outcome |= {"reasons": [format_error(error)], "card": {"available": False}}
        is_tag = reference.version not in (None, release.version)
        return outcome | {
            "schema": "clawhub.skill.verify.v1",
            "slug": ref.name,
            "displayName": ref.name,
            "pageUrl": build_page_url(tx, ref),
            "publisherHandle": ref.owner,
            "publisherDisplayName": ref.owner,
            "publisherProfileUrl": f"{context.settings.public_url}/owners/{ref.owner}",
            "version": release.version,
            "resolvedFrom": "tag" if is_tag else "version" if reference.version else "latest",
            "tag": reference.version if is_tag else None,
            "createdAt": release.published * 1000,
        }


@router.get("/skills/{slug}/card")
def get_card(context: CurrentContext, caller: CurrentCaller, reference: RequestedSlug) -> Response:
    with context.read() as tx:
        cleared = reference.resolve_release(tx, caller)
        title = f"# {cleared.ref} {cleared.release.version}"
        parts = (
            title,
            cleared.summary,
            _summarize_release(cleared),
            build_page_url(tx, cleared.ref),
        )
    card = ("\n\n".join(parts) + "\n").encode()
    return create_download_response(iter([card]), len(card))


def _build_verdict(tx: Transaction, caller: Caller, subject: VerdictSubject) -> Json:
    result: Json = {
        "requestedSlug": subject.slug,
        "requestedVersion": subject.version,
        "slug": subject.slug,
        "version": subject.version,
        "publisherHandle": subject.owner_handle,
        "securityAuditUrl": tx.context.settings.public_url,
    }
    reference = SlugReference(subject.slug, subject.owner_handle, subject.version)
    try:
        cleared = reference.resolve_release(tx, caller)
    except (ApprovalRequiredError, NotFoundError) as error:
        return result | _FAILED | {"reasons": [_BLOCKED_REASON], "overview": format_error(error)}
    report_url = f"{build_page_url(tx, cleared.ref)}@{cleared.release.version}/scan"
    details = {"publisherHandle": cleared.ref.owner, "securityAuditUrl": report_url}
    return result | _PASSED | details | {"overview": _summarize_release(cleared)}


def _summarize_release(cleared: ClearedRelease) -> str:
    release, report = cleared.release, load_report(cleared.release)
    capabilities = describe_capabilities(group_capabilities(report.capabilities)) if report else ""
    scan = "no findings" if release.verdict == "pass" else "findings that a moderator has cleared"
    return escape_unprintable(
        f"The release is {release.level}, which says who published it and not that it is safe. "
        f"The scan has {scan}. It {capabilities or 'has no capabilities that the scan found'}."
    )


def _describe_provenance(tx: Transaction, cleared: ClearedRelease) -> Json:
    release, (owner, name) = cleared.release, cleared.ref
    card = f"{API_PREFIX}/skills/{name}/card?ownerHandle={owner}&version={release.version}"
    return {
        "card": {"available": True, "url": tx.context.settings.public_url + card},
        "artifact": {"digest": release.digest},
        "provenance": {"publisher": release.publisher, "origin": release.origin or None},
        "signature": {"status": release.level, "key": release.signer},
    }
