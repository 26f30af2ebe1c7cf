"""Form parsing, CSRF checks, form rendering and safe redirects."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

import msgspec
from fastapi import Depends, Request, Response
from fastapi.responses import RedirectResponse

from hub_core.errors import SkillwardError
from hub_core.skill.names import MAX_NAME_LENGTH
from hub_server.accounts.authorization import Caller
from hub_server.accounts.sessions import SESSION_SECONDS, generate_cookie
from hub_server.api import dependencies
from hub_server.api.field_errors import describe_field_error
from hub_server.errors import (
    BadRequestError,
    ForbiddenError,
    InvalidFieldError,
    RateLimitedError,
    UnauthenticatedError,
    describe_error,
)
from hub_server.web.flash import set_flash
from hub_server.web.rendering import render_page

S = TypeVar("S", bound=msgspec.Struct)

# Browsers read `//host`, `/\host` and `/<tab>/host` as another site.
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-\[\]-~]{0,2000}")


class FormFields(dict[str, str]):
    @property
    def normalized_name(self) -> str:
        """The `name` field, without the capital and trailing space that phone keyboards add."""
        return self["name"].strip().lower()[: MAX_NAME_LENGTH + 1]

    def __missing__(self, _: str) -> str:
        return ""


async def _parse_form(request: Request) -> FormFields:
    fields = (await request.form()).items()
    # Browsers submit each line break as CRLF, but count it as one character.
    return FormFields(
        {name: value.replace("\r\n", "\n") for name, value in fields if isinstance(value, str)}
    )


async def _parse_checked_form(request: Request) -> FormFields:
    await dependencies.check_csrf(request)
    return await _parse_form(request)


Form = Annotated[FormFields, Depends(_parse_form)]
# Authentication checks CSRF for sessions. This also checks it for callers who have none.
CheckedForm = Annotated[FormFields, Depends(_parse_checked_form)]


class SignInRequiredError(UnauthenticatedError):
    """Rendered as the sign-in form, which redirects back afterwards."""


async def _require_session(caller: dependencies.AnyCaller) -> Caller:
    if caller.user is None:
        raise SignInRequiredError("sign in to see this page")
    caller.require_session()
    return caller


SessionCaller = Annotated[Caller, Depends(_require_session)]


def convert_form(struct_type: type[S], form: Mapping[str, str], **overrides: object) -> S:
    """Validate `form` like an API body. Blank fields are omitted, and `overrides` are not."""
    fields = {name: form.get(name, "").strip() for name in struct_type.__struct_fields__}
    values = {name: value for name, value in fields.items() if value} | overrides
    try:
        return msgspec.convert(values, struct_type, strict=False)
    except msgspec.ValidationError as error:
        raise describe_field_error(error, struct_type) or BadRequestError(
            f"the form is not valid: {error}", hint="correct it and submit it again"
        ) from error


class FormState:
    """What the user typed, and the error of that submission."""

    def __init__(
        self, values: FormFields | None = None, error: SkillwardError | None = None, field: str = ""
    ) -> None:
        """`field` is the field to blame for an error that names none, such as a name conflict."""
        self.values, self.error = values or FormFields(), error
        if isinstance(error, InvalidFieldError):
            field = error.field
        elif isinstance(error, ForbiddenError | RateLimitedError):
            field = ""
        self.invalid_field = field if error else ""

    def set_status(self, response: Response) -> Response:
        if self.error:
            status = describe_error(self.error)[0]
            response.status_code = 403 if status == 401 else status  # 401 needs an HTTP scheme
        if isinstance(self.error, RateLimitedError):
            response.headers["Retry-After"] = str(self.error.retry_after)
        return response


def render_form(
    request: Request,
    template: str,
    error: SkillwardError | None = None,
    form: FormFields | None = None,
    field: str = "",
    **context: Any,
) -> Response:
    """Render a page with a form. See `FormState` for `error`, `form` and `field`."""
    if is_new := not dependencies.get_browser_cookie(request):
        request.state.new_cookie = generate_cookie()
    state = FormState(form, error, field)
    response = state.set_status(
        render_page(request, f"{template}.html", form_state=state, **context)
    )
    if is_new:
        dependencies.set_browser_cookie(
            request, response, request.state.new_cookie, SESSION_SECONDS
        )
    return response


def sanitize_redirect_path(path: str) -> str:
    return path if _LOCAL_PATH.fullmatch(path) else "/"


def build_setup_path(destination: str) -> str:
    """Return where a new account lands: the setup steps, unless it is already following them."""
    path = sanitize_redirect_path(destination)
    if path.startswith(("/device", "/start")):
        return path
    return "/start" if path == "/" else f"/start?{urlencode({'next': path})}"


def redirect_to(path: str) -> Response:
    return RedirectResponse(sanitize_redirect_path(path), 303)


def redirect_with_flash(request: Request, path: str, message: str, secret: str = "") -> Response:
    response = redirect_to(path)
    set_flash(request, response, message, secret)
    return response


def redirect_with_session(request: Request, cookie: str, path: str, message: str = "") -> Response:
    response = redirect_to(path)
    dependencies.set_browser_cookie(request, response, cookie, SESSION_SECONDS)
    if message:
        set_flash(request, response, message)
    return response
