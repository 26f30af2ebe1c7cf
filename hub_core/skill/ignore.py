"""The rules that exclude an author's files from a skill."""

import re
from collections.abc import Iterable
from fnmatch import translate

from hub_core.errors import InvalidSkillError
from hub_core.skill.paths import SKILL_FILE
from hub_core.text_files import decode_text

# The first of these that a skill has is its ignore file.
IGNORE_FILES = (".skillwardignore", ".clawhubignore", ".gitignore")
VERSION_CONTROL = (".git", ".hg", ".svn")
_OS_METADATA = (".DS_Store", "__MACOSX", "._*", "Thumbs.db", "desktop.ini", "*:Zone.Identifier")
EXCLUDED_BY_DEFAULT = {
    "version control": VERSION_CONTROL,
    "local secrets": (".env", ".env.*"),
    "cache": ("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".ipynb_checkpoints"),
    "installed packages": ("node_modules", ".venv"),
    "OS metadata": _OS_METADATA,
}
_ENV_SAMPLE_SUFFIXES = (".example", ".sample", ".template", ".dist")

_REASONS = list(EXCLUDED_BY_DEFAULT)
_DEFAULTS = re.compile(
    "|".join(f"({'|'.join(map(translate, names))})" for names in EXCLUDED_BY_DEFAULT.values()),
    re.IGNORECASE,
)


def get_default_exclusion_reason(parts: Iterable[str]) -> str | None:
    """Return why a path with these components is excluded by default, if it is."""
    for part in parts:
        match = _DEFAULTS.match(part)
        if match and not (part.startswith(".env.") and part.endswith(_ENV_SAMPLE_SUFFIXES)):
            return _REASONS[(match.lastindex or 1) - 1]
    return None


class IgnoreRules:
    """The default list, then the author's file in gitignore syntax, where `!` re-includes."""

    def __init__(self, name: str = "", content: bytes = b"") -> None:
        self._name = name
        self._spec = None
        if content:
            from pathspec import GitIgnoreSpec  # slow to import, and most skills have no such file

            lines = decode_text(content, f"`{name}`", InvalidSkillError).splitlines()
            try:
                self._spec = GitIgnoreSpec.from_lines(lines)
            except ValueError as error:
                hint = "write one gitignore pattern per line"
                raise InvalidSkillError(f"`{name}` cannot be read: {error}", hint=hint) from error

    def get_exclusion_reason(self, path: str, *, is_directory: bool = False) -> str | None:
        if path.lower() == SKILL_FILE.lower():
            return None
        default_reason = get_default_exclusion_reason(path.split("/"))
        if self._spec is None or default_reason == "version control":
            return default_reason
        is_ignored = self._spec.check_file(f"{path}/" if is_directory else path).include
        if is_ignored:
            return default_reason or f"listed in {self._name}"
        # Only .skillwardignore overrides the defaults: `!.env` in a .gitignore is about git.
        return None if is_ignored is False and self._name == IGNORE_FILES[0] else default_reason
