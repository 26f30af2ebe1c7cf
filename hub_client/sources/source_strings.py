"""Parsing the source arguments that people type or paste.

A string can be ambiguous: `#docs` is a ref or a directory, and `tree/a/b` does not show where the
branch name ends. The parser lists every interpretation, and the first that exists is used. All the
interpretations of one string have the same URL, so a name never falls back to another source.
"""

import os
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from hub_client.sources.arguments import SCHEMELESS_URL, Syntax
from hub_client.sources.clawhub import PREFIX, SKILLS_SH_PREFIX, ClawHubRef
from hub_client.sources.download import DOWNLOAD_PREFIX, DownloadSource
from hub_client.sources.git import (
    GITHUB_PAGE,
    HTTP_ORIGIN,
    GitSource,
    normalize_directory,
    split_url_and_ref,
)

_SHORTHAND = re.compile(
    r"(?P<repository>[\w-]+/[\w.-]+?)(?:\.git)?(?:/(?P<path>.*?))?(?:(?<!/)@(?P<selector>.+))?"
)
_VERSION_OR_COMMIT = re.compile(r"v?\d+(?:\.\d+)+(?:[-+][\w.+-]+)?|[0-9a-f]{40}")
_WWW_PREFIX = re.compile(rf"^({HTTP_ORIGIN})www\.(?=(?:github|gitlab)\.com/)")
_DOWNLOAD = re.compile(
    rf"{HTTP_ORIGIN}(?:(?:raw|objects|gist)\.githubusercontent\.com/|codeload\.github\.com/"
    r"|github\.com/[^/]+/[^/]+/(?:archive|raw|releases/(?:latest/)?download)/"
    r"|[^?]*/-/(?:archive|raw)/|[^?]*/\.well-known/|[^/]*/?$)"
)
_DOWNLOAD_SUFFIX = re.compile(r"\.(?:zip|skill|tar|tgz|tar\.(?:gz|bz2|xz)|md)$", re.IGNORECASE)
_CLAWHUB_PAGE = re.compile(
    r"https://(?:www\.)?clawhub\.(?:ai|com)/"
    r"(?:skills-sh/(?P<mirrored>[^/]+/[^/]+/[^/]+)|skills/(?P<slug>[^/]+)"
    r"|@?(?P<owner>[^/]+)/(?:skills/)?(?P<owned_slug>[^/]+))(?:/.*)?"
)
_SKILLS_SH_PAGE = re.compile(r"https://(?:www\.)?skills\.sh/([\w-]+/[\w.-]+)(?:/([^/]+))?")
_AZURE_PAGE = re.compile(rf"({HTTP_ORIGIN}[^/]+/(?:[^/]+/)*?_git/[^/@]+?)(?:\.git)?")
_GITLAB_PAGE = re.compile(
    rf"(?P<url>{HTTP_ORIGIN}[^/]+/.+?)(?:\.git)?/-(?:/(?:tree|blob)/(?P<ref_and_path>.+)|/.*)?"
)
_OTHER_GITHUB_PAGE = re.compile(rf"({HTTP_ORIGIN}github\.com/[^/]+/[^/@]+)/.+")
_GIT_HOST = re.compile(rf"{HTTP_ORIGIN}(?:.+/)?(?:github|gitlab)\.com/.*|.*\.git|(?!https?:).*")


class Interpretation(NamedTuple):
    source: GitSource | DownloadSource | ClawHubRef
    skill_name: str = ""
    readme_anchor: str = ""  # a fragment that is ignored if it is an anchor of the README

    @property
    def location(self) -> str:
        return str(self.source) if isinstance(self.source, ClawHubRef) else self.source.location


class _Selection(NamedTuple):
    ref: str = ""
    path: str = ""
    skill_name: str = ""


def list_interpretations(text: str, syntax: Syntax) -> list[Interpretation]:
    if (text := text.strip()).startswith((PREFIX, SKILLS_SH_PREFIX)):
        return [Interpretation(ClawHubRef.parse(text))]
    if text.startswith(DOWNLOAD_PREFIX):
        return [Interpretation(DownloadSource.parse(text))]
    address, _, fragment = text.removeprefix("git+").partition("#")
    if shorthand := _SHORTHAND.fullmatch(address.removeprefix("github:")):
        host = "github.com" if address.startswith("github:") else _get_github_host()
        selector = shorthand["selector"] or ""
        prefers_skill = syntax == "add" and not _VERSION_OR_COMMIT.fullmatch(selector)
        selections = _list_selector_meanings(selector, shorthand["path"] or "", prefers_skill)
        url = f"https://{host}/{shorthand['repository']}"
        return list(_combine_selections(url, selections, fragment, syntax))
    if address.startswith("gitlab:"):
        address = f"https://gitlab.com/{address.removeprefix('gitlab:')}"
    elif SCHEMELESS_URL.fullmatch(address):
        address = f"https://{address}"
    return list(_interpret_url(address, fragment, syntax, is_git=text.startswith("git+")))


def _interpret_url(
    address: str, fragment: str, syntax: Syntax, *, is_git: bool
) -> Iterator[Interpretation]:
    is_http = bool(re.match(HTTP_ORIGIN, address))
    url, _, query = address.partition("?") if is_http else (address, "", "")
    url = _WWW_PREFIX.sub(r"\1", url.rstrip("/"))
    download = Interpretation(DownloadSource(address, normalize_directory(unquote(fragment))))
    if fragment.startswith("@"):
        download = Interpretation(DownloadSource(address), unquote(fragment[1:]))
    if page := _CLAWHUB_PAGE.fullmatch(url):
        hosted = page["slug"] or f"{page['owner']}/{page['owned_slug']}"
        reference = SKILLS_SH_PREFIX + page["mirrored"] if page["mirrored"] else PREFIX + hosted
        yield Interpretation(ClawHubRef.parse(reference))
    elif page := _SKILLS_SH_PAGE.fullmatch(url):
        yield Interpretation(GitSource(f"https://github.com/{page[1]}"), unquote(page[2] or ""))
    elif _DOWNLOAD.match(url) and not is_git:
        yield download
    elif page := _AZURE_PAGE.fullmatch(url):
        parameters = {name: values[0] for name, values in parse_qs(query).items()}
        # The prefixes GB, GT and GC mark a branch, a tag and a commit.
        selection = _Selection(parameters.get("version", "")[2:], parameters.get("path", ""))
        yield from _combine_selections(page[1], [selection], fragment, syntax)
    elif page := _GITLAB_PAGE.fullmatch(url) or GITHUB_PAGE.fullmatch(url):
        repository = page["url"] + ".git" * (page.re is _GITLAB_PAGE)
        parts = [unquote(part) for part in (page["ref_and_path"] or "").split("/") if part]
        splits = [
            _Selection("/".join(parts[:index]), "/".join(parts[index:]))
            for index in range(1, max(len(parts), 1) + 1)
        ]
        # A page's own ref takes precedence, and any other fragment is an anchor such as `#L10`.
        fragment = "".join(fragment.partition("@")[1:]) if parts else fragment
        yield from _combine_selections(repository, splits, fragment, "add")
    elif is_http and not is_git and _DOWNLOAD_SUFFIX.search(url) and not _GIT_HOST.fullmatch(url):
        yield download
    else:
        page = _OTHER_GITHUB_PAGE.fullmatch(url)
        url, selector = split_url_and_ref(page[1] if page else url)
        selections = _list_selector_meanings(selector, "", prefers_skill=False)
        yield from _combine_selections(url, selections, fragment, syntax)
        if is_http and fragment and not selector and not url.endswith(".git"):
            yield Interpretation(GitSource(url), readme_anchor=unquote(fragment))
        if not (is_git or _GIT_HOST.fullmatch(url)):
            yield download


def _list_selector_meanings(selector: str, path: str, prefers_skill: bool) -> list[_Selection]:
    if not selector:
        return [_Selection(path=path)]
    meanings = [_Selection(selector, path), _Selection("", path, selector)]
    return meanings[::-1] if prefers_skill else meanings


def _combine_selections(
    url: str, selections: list[_Selection], fragment: str, syntax: Syntax
) -> Iterator[Interpretation]:
    ref, at_sign, skill_name = fragment.partition("@")
    as_directory = _Selection(path=fragment.removeprefix("subdirectory="))
    as_ref = _Selection(unquote(ref), "", unquote(skill_name))
    prefers_ref = syntax == "add" or (at_sign and not ref.endswith("/"))
    meanings = [as_ref, as_directory] if prefers_ref else [as_directory, as_ref]
    if not fragment or fragment.startswith("subdirectory="):
        meanings = [as_directory]
    sources: list[Interpretation] = []
    for first, second in product(selections, meanings):
        if not (first.ref and second.ref):
            path = normalize_directory(f"{first.path}/{second.path}")
            source = GitSource(url, first.ref or second.ref, path)
            if not sources:
                source.validate()
            sources.append(Interpretation(source, second.skill_name or first.skill_name))
    yield from sources


def _get_github_host() -> str:
    """`GH_HOST` selects a GitHub Enterprise server, as it does for `gh`."""
    return os.environ.get("GH_HOST", "").strip() or "github.com"
