"""Flash messages: the result of a form, shown once on the page that it redirects to.

A message travels in a cookie that is encrypted under the session cookie, so no link can forge one.
"""

from typing import NamedTuple

from fastapi import Request, Response

from hub_core.formatting import truncate_text
from hub_server.api.dependencies import get_browser_cookie, get_latest_cookie, is_https
from hub_server.web.encryption import decrypt_value, encrypt_value

_COOKIE_NAME = "skillward-flash"
_TTL_SECONDS = 300
_MAX_TEXT_LENGTH = 500  # a cookie holds 4,096 bytes


class FlashMessage(NamedTuple):
    text: str
    secret: str = ""  # shown with a copy button


def set_flash(request: Request, response: Response, text: str, secret: str = "") -> None:
    if cookie := get_latest_cookie(request):
        message = FlashMessage(truncate_text(text, _MAX_TEXT_LENGTH), secret)
        value = encrypt_value(cookie.encode(), message).decode()
        response.set_cookie(
            _COOKIE_NAME, value, _TTL_SECONDS, secure=is_https(request), httponly=True
        )


def get_flash(request: Request) -> FlashMessage | None:
    cookie, value = get_browser_cookie(request), request.cookies.get(_COOKIE_NAME)
    if not (cookie and value and request.method == "GET"):
        return None
    return decrypt_value(cookie.encode(), value.encode(), FlashMessage)


def clear_flash(request: Request, response: Response) -> None:
    response.delete_cookie(_COOKIE_NAME, secure=is_https(request), httponly=True)
