"""A site's skills index, at `/.well-known/agent-skills/index.json` or its older location."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, urljoin

import msgspec

from hub_client.sources.download import create_file_entry, download_file, unpack_download
from hub_client.sources.tree import SourceNotFoundError, SourceTree
from hub_core.errors import TrustError
from hub_core.skill.limits import MAX_FILE_BYTES, MIB, SizeBudget
from hub_core.skill.manifest import compute_digest
from hub_core.skill.paths import SKILL_FILE, check_paths
from hub_core.urls import is_loopback

_DIRECTORIES = (".well-known/agent-skills", ".well-known/skills")
_INDEX_URL = re.compile(
    r"(.*/\.well-known/(?:agent-)?skills)(?:/index\.json|/([^/.]+)(?:/SKILL\.md)?)?/?"
)
_FILE_SUFFIX = re.compile(r"://.*/[^/?]*\.[a-z]\w*(?:\?|$)")
_MAX_INDEX_BYTES = 16 * MIB


class IndexedSkill(msgspec.Struct):
    """Version 0.1 of the format lists `files`. Version 0.2 has a `url` and a `digest`."""

    name: str
    description: str = ""
    files: list[str] = []
    url: str = ""
    digest: str = ""


class _IndexFile(msgspec.Struct):
    skills: list[IndexedSkill]


class SkillIndex(NamedTuple):
    url: str
    skills: list[IndexedSkill]
    selected_name: str  # the skill that the requested URL names, if any


def list_index_urls(url: str) -> tuple[list[str], str]:
    """Return the possible index URLs at or directly below `url`, and the skill that it names."""
    if match := _INDEX_URL.fullmatch(url):
        return [f"{match[1]}/index.json"], match[2] or ""
    if _FILE_SUFFIX.search(url):
        return [], ""
    base = url.partition("?")[0].rstrip("/")
    return [f"{base}/{directory}/index.json" for directory in _DIRECTORIES], ""


@cache
def find_index(url: str) -> SkillIndex | None:
    index_urls, selected_name = list_index_urls(url)
    for index_url in index_urls:
        # Many sites respond to an unknown path with an HTML page.
        with suppress(SourceNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            index = msgspec.json.decode(download_file(index_url, _MAX_INDEX_BYTES), type=_IndexFile)
            return SkillIndex(index_url, index.skills, selected_name)
    return None


def download_indexed_skill(index: SkillIndex, skill: IndexedSkill) -> SourceTree:
    if skill.url:
        if is_loopback(url := urljoin(index.url, skill.url)) and not is_loopback(index.url):
            raise TrustError(f"`{index.url}` lists a loopback address for `{skill.name}`")
        data = download_file(url)
        if compute_digest(data) != skill.digest:
            raise TrustError(
                f"the download of `{skill.name}` does not match the digest in `{index.url}`",
                details={"expected": skill.digest or "none", "actual": compute_digest(data)},
            )
        return unpack_download(skill.name, data)
    check_paths(paths := skill.files or [SKILL_FILE])
    budget, entries = SizeBudget(), []
    for path in paths:
        data = download_file(urljoin(index.url, quote(f"./{skill.name}/{path}")), MAX_FILE_BYTES)
        budget.add_file(path, len(data))
        entries.append((path, create_file_entry(path, data)))
    return SourceTree(skill.name, entries)
