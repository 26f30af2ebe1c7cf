"""Submitting a moderation decision: its confirmation, its errors and its result."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from hub_core.formatting import format_count
from hub_core.schemas.registry import Decision, ModerationAction
from hub_server.accounts.authorization import Caller
from hub_server.accounts.users import get_user
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext
from hub_server.catalog import decisions
from hub_server.catalog.cases import list_open_cases
from hub_server.context import Transaction
from hub_server.errors import ConflictError, InvalidFieldError
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.web import forms
from hub_server.web.confirmation import Confirmation
from hub_server.web.forms import Form
from hub_server.web.idempotency import IdempotentRoute

router = APIRouter(route_class=IdempotentRoute)

_PUBLIC_REASON_ACTIONS: tuple[ModerationAction, ...] = ("reject", "quarantine", "revoke", "purge")
_PAST_TENSES: dict[ModerationAction, str] = {
    "approve": "Approved",
    "reject": "Rejected",
    "dismiss": "Dismissed",
    "quarantine": "Quarantined",
    "lift": "Lifted the quarantine of",
    "revoke": "Revoked",
    "purge": "Purged",
    "certify": "Certified",
    "uncertify": "Uncertified",
    "ban": "Banned",
    "unban": "Unbanned",
}


@router.post("/moderation")
def submit_decision(
    request: Request, context: CurrentContext, caller: CurrentCaller, form: Form
) -> Response:
    caller.require_user()
    decision = forms.convert_form(Decision, form, reason="")  # the reason is validated below
    decisions.require_authority(caller, decision.ruling)
    return_path = form["next"] or "/moderation"
    try:
        with context.write() as tx:  # one transaction, so the confirmed effects cannot change
            releases = decisions.list_target_releases(tx, caller, decision)
            subject = _describe_subject(tx, caller, decision, releases)
            confirmation = _build_confirmation(tx, decision, subject, releases, return_path)
            if confirmation.effects and not confirmation.is_confirmed(form):
                return confirmation.render(request, form)
            decisions.apply_decision(tx, caller, forms.convert_form(Decision, form))
            message = _describe_result(decision, subject, releases)
    except InvalidFieldError as error:
        return confirmation.render(request, form, error)
    except ConflictError as error:
        return Confirmation("Nothing was changed", [], "", return_path).render(request, form, error)
    return forms.redirect_with_flash(request, return_path, message)


def _describe_subject(
    tx: Transaction, caller: Caller, decision: Decision, releases: Sequence[ReleaseRow]
) -> str:
    if decision.ruling in ("ban", "unban"):
        return f"`{get_user(tx, decisions.find_target_user(tx, caller, decision)).name}`"
    if decision.ruling in ("certify", "uncertify"):
        return f"`{decisions.find_target_skill(tx, caller, decision).ref}`"
    if decisions.is_skill_decision(decision):
        return f"every version of `{decision.skill}`"
    release = decisions.find_target_release(tx, caller, decision)
    if decision.ruling in ("approve", "dismiss") and decision.case is not None:
        return f"case {decision.case} of {release.label}"
    if other_count := len(set(releases) - {release}):
        return f"{release.label} and {format_count(other_count, 'version')} with the same files"
    return release.label


def _build_confirmation(
    tx: Transaction, decision: Decision, subject: str, releases: Sequence[ReleaseRow], path: str
) -> Confirmation:
    """A decision that needs no confirmation has no effects listed. Its page shows field errors."""
    action, effects = decision.ruling, []
    if action == "ban":
        effects = [
            f"The tokens, sessions and keys of {subject} stop working.",
            f"This quarantines {format_count(len(releases), 'release')} under their name, and "
            "clients disable the installed copies.",
            "Unban reverses both.",
        ]
    elif action in ("revoke", "purge") and releases:
        effects = _list_recall_effects(tx, action, releases)
    is_public = action in _PUBLIC_REASON_ACTIONS
    reason_label = "Reason, shown with the release" if is_public else "Reason, for the event log"
    verb = action.capitalize()
    return Confirmation(f"{verb} {subject}?", effects, verb, path, reason_label)


def _list_recall_effects(
    tx: Transaction, action: ModerationAction, releases: Sequence[ReleaseRow]
) -> list[str]:
    effects = [
        f"This {action}s {', '.join(release.label for release in releases)}.",
        "Clients will refuse each, even from a lockfile or a cache.",
    ]
    if action == "purge":
        effects.append("The files, changelog, scan report and case text are deleted.")
    if case_count := sum(len(list_open_cases(tx, release)) for release in releases):
        effects.append(f"This closes {format_count(case_count, 'open case')}.")
    return [*effects, "This cannot be undone."]


def _describe_result(decision: Decision, subject: str, releases: Sequence[ReleaseRow]) -> str:
    message = f"{_PAST_TENSES[decision.ruling]} {subject}."
    if decision.ruling in ("approve", "lift") and not decisions.is_skill_decision(decision):
        release = releases[0]
        return f"{message} It is {release.state}{release.reason and ': '}{release.reason}."
    return message
