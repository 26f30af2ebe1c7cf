"""Paths inside a skill. One that is unsafe on any platform is rejected on all of them."""

import re
import unicodedata
from collections.abc import Iterable

from hub_core.errors import InvalidSkillError
from hub_core.formatting import escape_invalid_bytes, is_utf8
from hub_core.skill.limits import MAX_PATH_BYTES

SKILL_FILE = "SKILL.md"
OMS_SIGNATURE_FILE = "skill.oms.sig"
README_FILE = "README.md"

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f-\x9f\\:*?"<>|\u2028-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[0-9]|lpt[0-9]) *(\.|$)")
_HINT = "rename the file, or exclude it"


def fold_path(path: str) -> str:
    """Normalize `path` as a case- and normalization-insensitive file system does."""
    return unicodedata.normalize("NFKC", path).casefold()


def check_encoding(path: str) -> None:
    if not is_utf8(path):
        raise InvalidSkillError(
            f"the path `{escape_invalid_bytes(path)}` is not valid UTF-8",
            hint="rename it in UTF-8; if it is in a zip, unzip that and use the directory",
        )


def check_path(path: str) -> None:
    check_encoding(path)
    if problem := _find_path_problem(path):
        raise InvalidSkillError(f"the path `{path}` {problem}", hint=_HINT)


def check_paths(paths: Iterable[str]) -> None:
    """Reject unsafe paths, and any two that could resolve to the same file or directory."""
    seen_paths: dict[str, tuple[str, bool]] = {}
    for path in paths:
        check_path(path)
        current, is_directory = path, False
        while current:
            previous = seen_paths.get(key := fold_path(current))
            if is_directory and previous == (current, True):
                break
            if previous:
                raise InvalidSkillError(
                    f"`{previous[0]}` and `{current}` would be the same file or directory",
                    hint=_HINT,
                )
            seen_paths[key] = current, is_directory
            current, is_directory = current.rpartition("/")[0], True


def _find_path_problem(path: str) -> str | None:
    if path.startswith("/") or ".." in path.split("/"):
        return "leads outside the skill"
    if forbidden := _FORBIDDEN.search(path):
        return f"contains the character {forbidden[0]!a}, which not every system can store safely"
    if len(path.encode()) > MAX_PATH_BYTES:
        return f"is longer than {MAX_PATH_BYTES} bytes"
    for part in path.split("/"):
        if not part or part.endswith((".", " ")):
            return "has a component that is empty or ends in a dot or a space"
        if len(part.encode()) > 255:
            return "has a component longer than 255 bytes"
        if _DEVICE.match(fold_path(part)):
            return "names a device on Windows"
        if fold_path(part) in (".git", "git~1"):
            return "is inside `.git`, whose configuration can run programs"
    return None
