"""Serves the project's documentation, so that it matches the version that the registry runs."""

import html
import re
from functools import cache
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import NamedTuple

import pyromark
from fastapi import APIRouter, Depends, Request, Response

from hub_server.api.dependencies import get_current_caller
from hub_server.errors import NotFoundError
from hub_server.web.document_links import rewrite_links
from hub_server.web.markup import build_anchor, highlight_fences
from hub_server.web.rendering import HEADERS, render_page

router = APIRouter(prefix="/manual", dependencies=[Depends(get_current_caller)])

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_INDEX_FILE = "README.md"
_INDEX_HEADING = "\n## Documentation\n"
_PATTERNS = (_INDEX_FILE, "CHANGELOG.md", "docs/**/*.md", "docs/**/*.png")
_HEADING = re.compile(r"<(h[1-6])>(.*?)</\1>", re.DOTALL)
_IMAGE_SOURCE = re.compile(r'(?<=<img src=")[^"]*')


class ManualPage(NamedTuple):
    title: str
    url: str
    markdown: str


@cache
def list_manual_files() -> dict[str, Path]:
    """Map each file's path in the repository to its location on this machine."""
    # A checkout has the files at its root; the wheel has them inside this package.
    checkout = _PACKAGE_DIRECTORY.parent
    is_checkout = (checkout / "pyproject.toml").is_file() and (checkout / "docs").is_dir()
    root = checkout if is_checkout else _PACKAGE_DIRECTORY / "_manual"
    paths = (path for pattern in _PATTERNS for path in sorted(root.glob(pattern)))
    return {path.relative_to(root).as_posix(): path for path in paths}


@router.get("")
def show_manual_index(request: Request) -> Response:
    return _render_manual_page(request, _INDEX_FILE)


@router.get("/{name:path}")
def show_manual_page(request: Request, name: str) -> Response:
    for source, path in list_manual_files().items():
        if _get_url(source) == f"/manual/{name}".rstrip("/"):
            if path.suffix == ".png":
                return Response(path.read_bytes(), headers=HEADERS, media_type="image/png")
            return _render_manual_page(request, source)
    raise NotFoundError(f"the manual has no page `{name}`")


def _render_manual_page(request: Request, source: str) -> Response:
    pages = _load_pages()
    return render_page(
        request, "manual.html", page=pages[source], body=_render_body(source), pages=pages.values()
    )


@cache
def _load_pages() -> dict[str, ManualPage]:
    pages = {}
    for source, path in list_manual_files().items():
        if path.suffix == ".md":
            text = path.read_text(encoding="utf-8")
            if source == _INDEX_FILE:
                text = "# Manual\n" + text.partition(_INDEX_HEADING)[2].partition("\n## ")[0]
            heading, _, markdown = text.partition("\n")
            title = heading.removeprefix("# ").replace("`", "")
            pages[source] = ManualPage(title, _get_url(source), markdown)
    return pages


@cache
def _render_body(source: str) -> str:
    def resolve_target(target: str) -> str | None:
        relative_path, separator, fragment = target.partition("#")
        prefix = normpath(join(dirname(source), relative_path)) + "/"
        # A link to a directory opens its first page.
        matches = (path for path in list_manual_files() if f"{path}/".startswith(prefix))
        return next((_get_url(path) + separator + fragment for path in matches), None)

    page = pyromark.html(_load_pages()[source].markdown, options=pyromark.Options.ENABLE_TABLES)
    page = _HEADING.sub(lambda m: f'<{m[1]} id="{build_anchor(m[2])}">{m[2]}</{m[1]}>', page)
    page = _IMAGE_SOURCE.sub(lambda match: html.escape(resolve_target(match[0]) or ""), page)
    return rewrite_links(highlight_fences(page), resolve_target)


def _get_url(source: str) -> str:
    if source == _INDEX_FILE:
        return "/manual"
    return f"/manual/{source.removeprefix('docs/').removesuffix('.md').lower()}"
