"""A user's settings pages: tokens, keys and sign-in methods."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import ACCESS_LEVELS, DEFAULT_TOKEN_DAYS, TokenRequest
from hub_server.accounts import passwords, sessions, tokens, users
from hub_server.accounts.authorization import Caller
from hub_server.api.routing import CurrentContext
from hub_server.catalog import key_enrollment
from hub_server.context import RegistryContext
from hub_server.errors import NotFoundError
from hub_server.web import forms
from hub_server.web.accounts.login import limit_password_attempts
from hub_server.web.confirmation import Confirmation
from hub_server.web.forms import CheckedForm, FormFields, SessionCaller, render_form
from hub_server.web.idempotency import IdempotentRoute

router = APIRouter(prefix="/settings", route_class=IdempotentRoute)


@router.get("")
def redirect_to_tokens(_: SessionCaller) -> Response:
    return forms.redirect_to("/settings/tokens")


@router.get("/tokens")
def show_tokens(request: Request, context: CurrentContext, caller: SessionCaller) -> Response:
    return _render_tokens(request, context, caller)


@router.post("/tokens")
def create_token(
    request: Request, context: CurrentContext, caller: SessionCaller, form: CheckedForm
) -> Response:
    try:
        token_request = forms.convert_form(TokenRequest, form, owners=form["owner"].split())
        with context.write() as tx:
            new_token = tokens.create_token(tx, caller, token_request)
    except SkillwardError as error:
        return _render_tokens(request, context, caller, error, form)
    message = "Copy your new token now. It cannot be shown again."
    return forms.redirect_with_flash(request, "/settings/tokens", message, new_token.token)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(
    request: Request,
    context: CurrentContext,
    caller: SessionCaller,
    token_id: str,
    form: CheckedForm,
) -> Response:
    message = "That token was already revoked."
    with suppress(NotFoundError), context.write() as tx:
        label = tokens.find_manageable_token(tx, caller, token_id).label
        effects = ["Each machine and CI job that uses it is signed out.", "This cannot be undone."]
        confirmation = Confirmation(
            f"Revoke the token “{label}”?", effects, "Revoke", "/settings/tokens"
        )
        if not confirmation.is_confirmed(form):
            return confirmation.render(request, form)
        tokens.revoke_token(tx, caller, token_id)
        message = f"Revoked the token “{label}”."
    return forms.redirect_with_flash(request, "/settings/tokens", message)


@router.get("/keys")
def show_keys(request: Request, context: CurrentContext, caller: SessionCaller) -> Response:
    with context.read() as tx:
        keys = [
            (membership, key_enrollment.list_owner_keys(tx, caller, membership.owner).keys)
            for membership in tokens.describe_identity(tx, caller).owners
            if membership.role != "read"
        ]
    return render_form(request, "accounts/keys", keys=keys)


@router.post("/keys/{owner}/{key}/deny")
def deny_key(
    request: Request, context: CurrentContext, caller: SessionCaller, owner: str, key: str
) -> Response:
    message = "That key is no longer waiting for approval."
    with suppress(NotFoundError), context.write() as tx:
        key_enrollment.deny_key(tx, caller, owner, key)
        message = f"Denied the key `{key}`."
    return forms.redirect_with_flash(request, "/settings/keys", message)


@router.get("/account")
def show_account(request: Request, context: CurrentContext, caller: SessionCaller) -> Response:
    return _render_account(request, context, caller)


@router.post("/account/password")
def change_password(
    request: Request, context: CurrentContext, caller: SessionCaller, form: CheckedForm
) -> Response:
    user = caller.require_user()
    try:
        passwords.validate_password(form["password"], user)  # a refusal is not an attempt
        with limit_password_attempts(request, user):
            cookie = passwords.change_password(context, user, form["current"], form["password"])
    except SkillwardError as error:
        return _render_account(request, context, caller, error)
    message = "Your password is changed, and other browsers are signed out. Your tokens still work."
    return forms.redirect_with_session(request, cookie, "/settings/account", message)


@router.post("/account/sessions")
def end_other_sessions(
    request: Request, context: CurrentContext, caller: SessionCaller
) -> Response:
    user = caller.require_user()
    with context.write() as tx:
        sessions.end_sessions(tx, user)
        cookie = sessions.start_session(tx, user)
    message = "Other browsers are signed out."
    return forms.redirect_with_session(request, cookie, "/settings/account", message)


def _render_tokens(
    request: Request,
    context: RegistryContext,
    caller: Caller,
    error: SkillwardError | None = None,
    form: FormFields | None = None,
) -> Response:
    with context.read() as tx:
        return render_form(
            request,
            "accounts/tokens",
            error,
            form,
            tokens=tokens.list_tokens(tx, caller),
            owners=[membership.owner for membership in tokens.describe_identity(tx, caller).owners],
            levels=ACCESS_LEVELS,
            days=DEFAULT_TOKEN_DAYS,
            now=tx.now,
        )


def _render_account(
    request: Request, context: RegistryContext, caller: Caller, error: SkillwardError | None = None
) -> Response:
    with context.read() as tx:
        user = users.get_user(tx, caller.require_user())
    provider = request.app.state.provider
    return render_form(
        request,
        "accounts/account",
        error,
        field="current",
        has_password=user.password_hash is not None,
        provider=provider,
        is_linked=provider is not None and user.issuer == provider.issuer,
        lengths=(passwords.MIN_LENGTH, passwords.MAX_LENGTH),
    )
