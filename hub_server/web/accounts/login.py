"""Password sign-in, sign-up and sign-out, and approval of device logins."""

from contextlib import AbstractContextManager
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response

from hub_core.errors import SkillwardError
from hub_server.accounts import device_flow, passwords, rate_limits, sessions, users
from hub_server.api.dependencies import (
    AnyCaller,
    authenticate_request,
    count_attempt,
    get_browser_cookie,
    get_client_address,
    get_rate_limiter,
    set_browser_cookie,
)
from hub_server.api.routing import CurrentContext
from hub_server.web import forms
from hub_server.web.forms import CheckedForm, FormFields, SessionCaller, render_form
from hub_server.web.idempotency import IdempotentRoute

router = APIRouter(dependencies=[Depends(authenticate_request)], route_class=IdempotentRoute)

Destination = Annotated[str, Query(alias="next")]


@router.get("/signin")
def show_sign_in(request: Request, caller: AnyCaller, destination: Destination = "/") -> Response:
    if caller.user:
        return forms.redirect_to(destination)
    return _render_login_form(request, "signin", FormFields(next=destination))


@router.post("/signin")
def sign_in(request: Request, context: CurrentContext, form: CheckedForm) -> Response:
    name = form.normalized_name
    try:
        with limit_password_attempts(request, name):
            cookie = passwords.sign_in(context, name, form["password"])
    except SkillwardError as error:
        return _render_login_form(request, "signin", form, error)
    return forms.redirect_with_session(request, cookie, form["next"])


@router.get("/signup")
def show_sign_up(request: Request, destination: Destination = "/") -> Response:
    return _render_login_form(request, "signup", FormFields(next=destination))


@router.post("/signup")
def sign_up(request: Request, context: CurrentContext, form: CheckedForm) -> Response:
    try:
        passwords.check_sign_up(context, form.normalized_name, form["password"])
        count_attempt(request, rate_limits.SIGN_UPS)
        cookie = passwords.sign_up(context, form.normalized_name, form["password"])
    except SkillwardError as error:
        return _render_login_form(request, "signup", form, error, "name")
    return forms.redirect_with_session(request, cookie, forms.build_setup_path(form["next"]))


@router.get("/signin/first")
def show_first_password(request: Request, destination: Destination = "/") -> Response:
    return _render_login_form(request, "first_password", FormFields(next=destination))


@router.post("/signin/first")
def set_first_password(request: Request, context: CurrentContext, form: CheckedForm) -> Response:
    try:
        cookie = passwords.set_first_password(context, form["token"], form["password"])
    except SkillwardError as error:
        return _render_login_form(request, "first_password", form, error, "token")
    return forms.redirect_with_session(request, cookie, forms.build_setup_path(form["next"]))


@router.post("/signout")
def sign_out(request: Request, context: CurrentContext, caller: AnyCaller) -> Response:
    response = forms.redirect_to("/signin" if context.settings.private else "/")
    if caller.user and not caller.token_id:
        with context.write() as tx:
            sessions.end_session(tx, get_browser_cookie(request))
        set_browser_cookie(request, response, "", 0)
    return response


def limit_password_attempts(request: Request, user: str) -> AbstractContextManager[None]:
    lockout_key = passwords.get_lockout_key(request.app.state.context, user)
    return get_rate_limiter(request).limit_password_attempts(
        lockout_key, get_client_address(request)
    )


def render_sign_in_required(request: Request, _: Exception) -> Response:
    destination = request.scope["path"] if request.method == "GET" else "/"
    response = _render_login_form(request, "signin", FormFields(next=destination))
    response.status_code = 403
    return response


def _render_login_form(
    request: Request,
    template: str,
    form: FormFields,
    error: SkillwardError | None = None,
    field: str = "",
) -> Response:
    with request.app.state.context.read() as tx:
        mode = users.get_sign_up_mode(tx)
    return render_form(
        request,
        f"accounts/{template}",
        error,
        form,
        field,
        destination=forms.sanitize_redirect_path(form["next"]),
        sign_up=mode,
        provider=request.app.state.provider,
        lengths=(passwords.MIN_LENGTH, passwords.MAX_LENGTH),
    )


@router.get("/device")
def show_device_form(
    request: Request, _: SessionCaller, result: Literal["approved", "denied"] | None = None
) -> Response:
    return render_form(request, "accounts/device", device=None, result=result)


@router.post("/device")
def submit_device_code(
    request: Request, context: CurrentContext, caller: SessionCaller, form: CheckedForm
) -> Response:
    """Show the pending login for `code`, and approve or deny it if `decision` is set."""
    code, decision = form["code"][:40], form["decision"]
    try:
        get_rate_limiter(request).count_attempt(
            rate_limits.DEVICE_CODE_ATTEMPTS, caller.require_user()
        )
        with context.write() as tx:
            device = device_flow.find_login(tx, code)
            if decision:
                device_flow.decide_login(tx, caller, device, approved=decision == "approve")
    except SkillwardError as error:
        return render_form(
            request, "accounts/device", error, form, "code", device=None, result=None
        )
    if decision:
        return forms.redirect_to(f"/device?result={'approved' if device.approved else 'denied'}")
    is_same_address = device.address == get_client_address(request)
    return render_form(
        request,
        "accounts/device",
        None,
        form,
        device=device,
        result=None,
        is_same_address=is_same_address,
    )
