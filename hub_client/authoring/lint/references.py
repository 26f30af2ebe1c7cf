"""Finding references in SKILL.md to files that the skill does not contain."""

import posixpath
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from hub_client.authoring.lint.diagnostics import Diagnostic, Level, LintTarget

_MAX_DIAGNOSTICS = 50
_PATH = r"([\w./-]++)(?![*{<$\[])"
_LINK = re.compile(r"\]\(\s*(?:<([^>\n]{1,512})>|([^\s()]{1,512}+))(?:\s+\"[^\"\n]{0,200}\")?\s*\)")
_ROOTED = re.compile(rf"\{{(?:baseDir|CLAUDE_SKILL_DIR|HERMES_SKILL_DIR)\}}\"?/{_PATH}")
_MENTIONS = [
    re.compile(
        rf"{directory}/(?:(?<![\w./}}>~-]{directory}/)|(?<=[\s`\"'(]\./{directory}/)){_PATH}"
    )
    for directory in ("scripts", "references", "assets")
]
_FILE_NAME = re.compile(r"[\w./-]*?\w\.[A-Za-z][A-Za-z0-9]*", re.ASCII)
_NOT_A_FILE = re.compile(r"^(?:[#/~]|www\.|\.\./)|[:{}<>$*@]|\.\.\.")
_CODE = re.compile(r"^[ \t>]*+(`{3,}+|~{3,}+)(?s:.*?)(?:^[ \t>]*+\1|\Z)|`[^`\n]++`", re.MULTILINE)


def check_references(skill: LintTarget) -> Iterator[Diagnostic]:
    body = _MarkdownBody(skill.document.body)
    packaged = {_normalize_path(path) for path in skill.paths}
    known = {".", *packaged, *(parent for path in packaged for parent in _list_parents(path))}
    count = 0
    for level, path, offset in body.find_references():
        if (path := _normalize_path(path)) in known or path.startswith(".."):
            continue
        if level == "warning" and (name := _FILE_NAME.match(path)) and name[0] in known:
            continue  # Chinese text follows a file name without a space
        known.add(path)
        line = skill.document.body_line + body.text.count("\n", 0, offset)
        basename = posixpath.basename(path).lower()
        candidates = [other for other in packaged if posixpath.basename(other).lower() == basename]
        fix = (
            f"write `{min(candidates)}`" if candidates else "add the file, or remove the reference"
        )
        yield Diagnostic(
            "missing-file", level, line, f"`{path}` is not among the skill's files", fix
        )
        if (count := count + 1) == _MAX_DIAGNOSTICS:
            break
    if (offset := body.text.find("{baseDir}")) >= 0:
        line = skill.document.body_line + body.text.count("\n", 0, offset)
        problem = "Claude Code does not expand `{baseDir}`"
        yield Diagnostic("base-dir", "note", line, problem, "write paths relative to the skill")


class _MarkdownBody:
    def __init__(self, text: str) -> None:
        self.text = text

    def find_references(self) -> Iterator[tuple[Level, str, int]]:
        """A link or rooted path must be in the skill. A bare path may refer to the project."""
        for match in _ROOTED.finditer(self.text):
            yield "error", match[1].rstrip("."), match.start()
        for match in _LINK.finditer(self.text):
            path = unquote(re.split(r"[#?]", match[1] or match[2])[0])
            is_path = ("/" in path or _FILE_NAME.match(path)) and not _NOT_A_FILE.search(path)
            if is_path and not bisect_right(self._code_boundaries, match.start()) % 2:
                yield "error", path, match.start()
        for pattern in _MENTIONS:
            for match in pattern.finditer(self.text):
                if "." in (path := match[0].rstrip(".")):
                    yield "warning", path, match.start()

    @cached_property
    def _code_boundaries(self) -> list[int]:
        return [boundary for match in _CODE.finditer(self.text) for boundary in match.span()]


def _normalize_path(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path))


def _list_parents(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
