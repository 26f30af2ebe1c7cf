"""Route dependencies: the caller, rate limits, the browser cookie and CSRF checks.

Every browser that loads a form gets a random cookie, which is a session only after sign-in. The
`csrf` field is a nonce signed with that cookie, so the sign-in form is protected too.
"""

import hmac
import re
import secrets
from contextlib import suppress
from typing import Annotated, cast

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from hub_server.accounts.authentication import authenticate_cookie, authenticate_token
from hub_server.accounts.authorization import ANONYMOUS, OPERATOR, Caller
from hub_server.accounts.rate_limits import AttemptLimit, RateLimiter, get_rate_limit_network
from hub_server.catalog.download_log import ServedRelease
from hub_server.catalog.statistics import DownloadCounter
from hub_server.context import RegistryContext
from hub_server.errors import ForbiddenError, UnauthenticatedError
from hub_server.storage.errors import STORAGE_FAILURES

# One install fetches hundreds of index files or archives, so they are not rate limited. `skills
# add` would silently omit each skill whose archive is refused.
_RATE_LIMIT_EXEMPT = re.compile(
    r"/(index|archives|private)/.*|/skills/[^/]+/[^/]+/\.well-known/agent-skills/[^/]+\.zip"
)
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_NONCE_LENGTH = 32


async def authenticate_request(request: Request) -> Caller:
    """Allows anonymous callers even in a private registry, for the sign-in routes."""
    if request.scope.get("skillward.local"):
        return OPERATOR
    context: RegistryContext = request.app.state.context
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    caller = ANONYMOUS
    try:
        if scheme.lower() == "bearer":
            caller = await run_in_threadpool(authenticate_token, context, token.strip())
        elif cookie := get_browser_cookie(request):
            caller = await run_in_threadpool(authenticate_cookie, context, cookie)
    finally:
        request.state.caller = caller
        if not _RATE_LIMIT_EXEMPT.fullmatch(request.scope["path"]):
            get_rate_limiter(request).count_request(caller.user, get_client_address(request))
    if caller.user and not caller.token_id and request.method not in _SAFE_METHODS:
        await check_csrf(request)
    return caller


AnyCaller = Annotated[Caller, Depends(authenticate_request)]


async def get_current_caller(request: Request) -> Caller:
    caller = await authenticate_request(request)
    if caller.user is None and request.app.state.context.settings.private:
        raise UnauthenticatedError(
            "this registry is private", hint="sign in with `skillward login`"
        )
    return caller


CurrentCaller = Annotated[Caller, Depends(get_current_caller)]


async def check_csrf(request: Request) -> None:
    if not await has_valid_csrf(request):
        raise ForbiddenError(
            "the form has expired, or the request is cross-origin",
            hint="go back, reload the page and send it again; cookies must be allowed",
        )


async def has_valid_csrf(request: Request) -> bool:
    if not ((cookie := get_browser_cookie(request)) and is_same_origin(request)):
        return False
    await request.body()  # cache the body, so that the route can still read it
    actual = (await request.form()).get("csrf")
    return isinstance(actual, str) and hmac.compare_digest(
        actual.encode(), _sign_nonce(cookie, actual[:_NONCE_LENGTH]).encode()
    )


def is_same_origin(request: Request) -> bool:
    """Sec-Fetch-Site also stops a sibling host that can set cookies."""
    return request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")


def generate_csrf_token(request: Request) -> str:
    """Return a value for the `csrf` field of one page's forms."""
    cookie = get_latest_cookie(request)
    return _sign_nonce(cookie, secrets.token_hex(_NONCE_LENGTH // 2)) if cookie else ""


def get_latest_cookie(request: Request) -> str:
    """Return the cookie that the browser will have after the response."""
    return cast(str, getattr(request.state, "new_cookie", get_browser_cookie(request)))


def get_browser_cookie(request: Request) -> str:
    return request.cookies.get(_get_cookie_name(request), "")


def set_browser_cookie(request: Request, response: Response, value: str, max_age: int) -> None:
    request.state.new_cookie = value
    response.set_cookie(
        _get_cookie_name(request),
        value,
        max_age=max_age,
        secure=is_https(request),
        httponly=True,
        samesite="lax",
    )


def is_https(request: Request) -> bool:
    context: RegistryContext = request.app.state.context
    return context.settings.public_url.startswith("https:")


def get_rate_limiter(request: Request) -> RateLimiter:
    return cast(RateLimiter, request.app.state.rate_limiter)


def get_client_address(request: Request) -> str:
    return get_rate_limit_network(request.client.host) if request.client else ""


def count_attempt(request: Request, limit: AttemptLimit) -> None:
    get_rate_limiter(request).count_attempt(limit, get_client_address(request))


def record_download(request: Request, caller: Caller, release: ServedRelease) -> None:
    """Count the download, and record it under the caller's name if they are signed in."""
    downloads: DownloadCounter = request.app.state.downloads
    downloads.record_download(release.skill_id, caller.user or get_client_address(request))
    downloads.log.record_download(caller, release)


def flush_download_log(request: Request) -> None:
    with suppress(*STORAGE_FAILURES):  # a full disk must not prevent reads
        request.app.state.downloads.log.flush()


def _get_cookie_name(request: Request) -> str:
    # With the prefix, browsers reject the cookie from plain HTTP or another host.
    return "__Host-skillward" if is_https(request) else "skillward"


def _sign_nonce(cookie: str, nonce: str) -> str:
    return nonce + hmac.new(cookie.encode(), f"csrf {nonce}".encode(), "sha256").hexdigest()
