"""Resolves the relative links of a rendered document against the files of its release."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from posixpath import dirname, join, normpath
from urllib.parse import quote, unquote

_LINK_START = re.compile(r'<a href="([^"]*)"')
_ABSOLUTE_URL = re.compile(r"(?:https?://|mailto:|#)", re.IGNORECASE)
# Such as `{baseDir}/`, `${CLAUDE_SKILL_DIR}/`, `$SKILL_DIR/` and `<skill-dir>/`.
_DIRECTORY_PLACEHOLDER = re.compile(r"\A(?:\$?\{+[\w .-]+\}+|\$\w+|<[\w .-]+>)/")
_LINE_FRAGMENT = re.compile(r"#L(\d{1,9})")


def rewrite_links(page: str, resolve_target: Callable[[str], str | None]) -> str:
    """`page` is sanitized HTML. A relative link that resolves to None is disabled."""

    def rewrite_link(match: re.Match[str]) -> str:
        if _ABSOLUTE_URL.match(target := html.unescape(match[1])):
            return match[0]
        if url := resolve_target(target):
            return f'<a href="{html.escape(url)}"'
        return f'<a class="unresolved" title="No such file here: {match[1]}"'

    return _LINK_START.sub(rewrite_link, page)


def link_release_files(page: str, release_url: str, document: str, paths: Iterable[str]) -> str:
    """`document` is the path of the file that `page` shows, and `paths` lists every file."""
    prefixes = sorted(f"{path}/" for path in paths)

    def resolve_target(target: str) -> str | None:
        relative_path = unquote(re.split("[?#]", target)[0])
        path, placeholder_count = _DIRECTORY_PLACEHOLDER.subn("", relative_path.replace("\\", "/"))
        path = normpath(path if placeholder_count else join(dirname(document), path))
        if path == ".":
            return f"{release_url}/files"
        index = bisect_left(prefixes, f"{path}/")
        if index == len(prefixes) or not prefixes[index].startswith(f"{path}/"):
            return None
        line = _LINE_FRAGMENT.search(target)
        return f"{release_url}/files/{quote(path)}" + (f"?line={line[1]}{line[0]}" if line else "")

    return rewrite_links(page, resolve_target)
