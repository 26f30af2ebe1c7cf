"""OpenID Connect sign-in pages."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from hub_core.errors import SkillwardError
from hub_core.skill.names import slugify
from hub_server.accounts import oidc_login
from hub_server.accounts.oidc import OidcProvider
from hub_server.accounts.sessions import SESSION_SECONDS, generate_cookie
from hub_server.api.dependencies import AnyCaller, get_browser_cookie, set_browser_cookie
from hub_server.api.routing import CurrentContext
from hub_server.errors import NotFoundError, UnauthenticatedError
from hub_server.web import forms
from hub_server.web.accounts.login import Destination
from hub_server.web.forms import CheckedForm, render_form
from hub_server.web.idempotency import IdempotentRoute

router = APIRouter(route_class=IdempotentRoute)

_CALLBACK_PATH = "/signin/callback"


async def _get_provider(request: Request) -> OidcProvider:
    provider: OidcProvider | None = request.app.state.provider
    if provider is None:
        raise NotFoundError("this registry has no OpenID provider")
    return provider


CurrentProvider = Annotated[OidcProvider, Depends(_get_provider)]


# GET, because the content security policy forbids a form that redirects to another site.
@router.get("/signin/provider")
def start_authorization(
    request: Request,
    context: CurrentContext,
    _: AnyCaller,
    provider: CurrentProvider,
    destination: Destination = "/",
) -> Response:
    authorization = provider.create_authorization_request(
        context.settings.public_url + _CALLBACK_PATH
    )
    cookie = get_browser_cookie(request) or generate_cookie()
    with context.write() as tx:
        oidc_login.save_authorization_request(
            tx, cookie, authorization, forms.sanitize_redirect_path(destination)
        )
    response = RedirectResponse(authorization.url, 303)
    set_browser_cookie(request, response, cookie, SESSION_SECONDS)
    return response


@router.get(_CALLBACK_PATH)
def handle_callback(
    request: Request,
    context: CurrentContext,
    caller: AnyCaller,
    provider: CurrentProvider,
    state: str = "",
    code: str = "",
) -> Response:
    cookie = get_browser_cookie(request)
    try:
        if not code:
            raise UnauthenticatedError(f"{provider.name} denied the authorization request")
        with context.write() as tx:
            attempt = oidc_login.consume_authorization_request(tx, cookie, state)
        redirect_uri = context.settings.public_url + _CALLBACK_PATH
        claims = provider.exchange_code(redirect_uri, code, attempt.nonce, attempt.verifier)
        with context.write() as tx:
            session = oidc_login.complete_authorization(tx, caller, cookie, provider.issuer, claims)
    except SkillwardError as error:
        return render_form(request, "accounts/sign_in_failed", error)
    if session:
        return forms.redirect_with_session(request, session, attempt.destination)
    name = slugify(claims.suggested_name)
    return render_form(request, "accounts/link_identity", provider=provider, name=name)


@router.post("/signin/finish")
def link_identity(
    request: Request,
    context: CurrentContext,
    caller: AnyCaller,
    provider: CurrentProvider,
    form: CheckedForm,
) -> Response:
    name = form.normalized_name
    try:
        with context.write() as tx:
            cookie, destination = oidc_login.link_identity(
                tx, caller, get_browser_cookie(request), provider.issuer, name
            )
    except SkillwardError as error:
        field = "" if caller.user else "name"
        return render_form(
            request, "accounts/link_identity", error, form, field, provider=provider, name=name
        )
    if caller.user:
        message = f"Your account is linked to {provider.name}."
        return forms.redirect_with_session(request, cookie, destination, message)
    return forms.redirect_with_session(request, cookie, forms.build_setup_path(destination))
