"""The Jinja environment, pagination, and the headers and variables of every page."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote, urlencode

from fastapi import Query, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hub_core.diff import describe_capability
from hub_core.formatting import format_count, format_timestamp, truncate_text
from hub_core.skill.names import STARTER_OWNER
from hub_core.urls import is_loopback, suggest_registry_name
from hub_server.accounts.authorization import ANONYMOUS
from hub_server.api.dependencies import generate_csrf_token
from hub_server.web import filters, labels
from hub_server.web.flash import clear_flash, get_flash
from hub_server.web.identicon import render_identicon

STATIC = Path(__file__).parent / "static"
_TEMPLATES = STATIC.parent / "templates"

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
PageNumber = Annotated[int, Query(ge=1, le=20_000)]


class SiteRegistry(NamedTuple):
    """This registry, as the commands on a page refer to it."""

    url: str
    root: str
    is_private: bool

    @property
    def name(self) -> str:
        return suggest_registry_name(self.url)

    @property
    def is_secure(self) -> bool:
        """Whether a client sends a token to `url`, and accepts its root without `--root`."""
        return self.url.startswith("https:") or is_loopback(self.url)

    @property
    def selector(self) -> str:
        """The value for `--registry`. The URL needs no `registry add`, but must be secure."""
        return self.url if self.is_secure else self.name

    @property
    def add_command(self) -> str:
        return f"skillward registry add {self.name} {self.url} --root {self.root}"

    @property
    def login_command(self) -> str:
        return f"skillward login {self.name} --device"


def render_page(
    request: Request, template: str, /, status: int = 200, **context: Any
) -> HTMLResponse:
    def build_query(**changes: object) -> str:
        """Return the current query string with `changes` applied. None removes a parameter."""
        current = request.query_params.multi_items()
        pairs = [(name, value) for name, value in current if value and name not in changes]
        pairs += [(name, str(value)) for name, value in changes.items() if value is not None]
        return f"?{urlencode(pairs)}"

    path = quote(request.scope["path"], "/@")
    settings, root = request.app.state.context.settings, request.app.state.context.id
    shared = {
        "registry": SiteRegistry(settings.public_url, root, bool(settings.private)),
        "caller": getattr(request.state, "caller", ANONYMOUS),
        "csrf": generate_csrf_token(request),
        "flash": (flash := get_flash(request)),
        "path": path,
        "current_url": path + build_query().rstrip("?") if request.method == "GET" else "/",
        "build_query": build_query,
    }
    compiled = _get_environment().get_template(template)
    variables = {**compiled.globals, **shared, **context}
    try:
        page = "".join(compiled.root_render_func(compiled.new_context(variables, shared=True)))
    finally:
        # Jinja's context is in a reference cycle, and would keep file contents until a full GC.
        variables.clear()
    response = HTMLResponse(page, status, HEADERS)
    if flash:
        clear_flash(request, response)
    return response


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=_finalize_value,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "relative_time": filters.format_relative_time,
        "count": format_count,
        "date": filters.format_date,
        "timestamp": format_timestamp,
        "number": "{:,}".format,
        "sentence": filters.format_sentence,
        "shorten": truncate_text,
        "inline_code": filters.format_inline_code,
    }
    environment.globals |= {
        "get_asset_url": _get_asset_url,
        "render_identicon": render_identicon,
        "describe_capability": describe_capability,
        "labels": labels,
        "STARTER_OWNER": STARTER_OWNER,
    }
    return environment


def _finalize_value(value: object) -> object:
    """Escape invisible and bidirectional characters, which HTML escaping leaves."""
    return (
        filters.escape_invisible(value) if type(value) is str and not value.isprintable() else value
    )


@cache
def _get_asset_url(name: str) -> str:
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


class Pager(NamedTuple):
    page: int
    size: int
    total: int = 0

    @property
    def start(self) -> int:
        return (self.page - 1) * self.size

    @property
    def last(self) -> int:
        return max(-(-self.total // self.size), 1)
