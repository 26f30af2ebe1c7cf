"""Detects the forms of SKILL.md that an agent rejects."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hub_core.errors import InvalidSkillError
from hub_core.skill.document import SkillDocument, parse_document
from hub_core.skill.frontmatter import Frontmatter, ParseWarning
from hub_core.skill.names import MAX_NAME_LENGTH
from hub_core.skill.paths import SKILL_FILE

AGENT_NAMES = (
    "claude-code",
    "openclaw",
    "hermes",
    "codex",
    "gemini",
    "copilot",
    "opencode",
    "cursor",
)
MAX_DESCRIPTION = 1024
OPENCLAW_MAX_BYTES = 256_000

_FRONTMATTER_AGENTS = ("openclaw", "codex", "gemini", "copilot", "opencode")
_STRICT_YAML_AGENTS = ("openclaw", "codex", "copilot", "opencode")
# Cursor cannot be tested offline, so it is listed only for the file name.
REFUSED_BY: dict[str, tuple[str, ...]] = {
    "file-name": AGENT_NAMES,
    "encoding": ("hermes", "codex"),
    "too-large": ("openclaw",),
    "bom": ("codex",),
    "no-frontmatter": _FRONTMATTER_AGENTS,
    "unreadable-frontmatter": _FRONTMATTER_AGENTS,
    "leading-blank": _FRONTMATTER_AGENTS,
    "broken-yaml": _STRICT_YAML_AGENTS,
    "unquoted-value": _STRICT_YAML_AGENTS,
    "duplicate-key": _STRICT_YAML_AGENTS,
    "long-name": ("codex", "copilot"),
    "non-ascii-name": ("copilot",),
    "metadata-text": ("codex",),
    "no-name": ("gemini", "opencode"),
    "no-description": ("openclaw", "codex", "gemini"),
    "long-description": ("copilot",),
}

_INDICATORS = "\"'[{@`*&!|>%"  # YAML gives these a meaning at the start of a value
_FIELD = re.compile(r"([\w-]+):[ \t]++(\S.*)")


class CompatibilityIssue(NamedTuple):
    kind: str
    line: int
    message: str
    fix: str
    tolerated_by: tuple[str, ...] = ()  # agents that repair this instance

    @property
    def refused_by(self) -> tuple[str, ...]:
        return tuple(
            agent for agent in REFUSED_BY.get(self.kind, ()) if agent not in self.tolerated_by
        )


class LenientParseResult(NamedTuple):
    document: SkillDocument
    issues: list[CompatibilityIssue]


def parse_leniently(data: bytes, file_name: str = SKILL_FILE) -> LenientParseResult:
    """Parse any bytes without raising, because some agents load nearly any file."""
    issues = []
    if file_name != SKILL_FILE:
        message = f"the file is named `{file_name}`"
        issues.append(CompatibilityIssue("file-name", 1, message, f"rename it to `{SKILL_FILE}`"))
    if len(data) > OPENCLAW_MAX_BYTES:
        message = f"{SKILL_FILE} is over {OPENCLAW_MAX_BYTES:,} bytes"
        issues.append(CompatibilityIssue("too-large", 1, message, "move detail into `references/`"))
    try:
        document = parse_document(data)
    except InvalidSkillError as error:
        cause = error.__cause__
        line = data.count(b"\n", 0, cause.start) + 1 if isinstance(cause, UnicodeDecodeError) else 0
        kind = "encoding" if line else "unreadable-frontmatter"
        issues.append(CompatibilityIssue(kind, line or 1, error.message, error.hint or ""))
        text = data.decode(errors="replace")
        if line:
            return LenientParseResult(parse_leniently(text.encode()).document, issues)
        return LenientParseResult(SkillDocument(Frontmatter(), False, text, 1), issues)
    return LenientParseResult(document, [*issues, *_find_issues(document)])


def get_single_line_field(frontmatter: Frontmatter, key: str) -> str | None:
    """Return the raw value of the top-level `key`, if it fits on the key's line."""
    lines = re.findall(rf"^{re.escape(key)}:.*(?:\n+[ \t]+\S)?", frontmatter.text, re.MULTILINE)
    match = _FIELD.fullmatch(lines[-1]) if lines else None
    return match[2].rstrip() if match and "\n" not in lines[-1] else None


def _find_issues(document: SkillDocument) -> Iterator[CompatibilityIssue]:
    frontmatter = document.frontmatter
    yield from (_convert_warning(warning, frontmatter) for warning in frontmatter.warnings[:50])
    if not document.has_frontmatter:
        fix = "start the file with `name` and `description` between two `---` lines"
        yield CompatibilityIssue("no-frontmatter", 1, "there is no frontmatter", fix)
        return
    line = frontmatter.key_lines.get(("name",), 1)
    if not (name := frontmatter.get_text("name")):
        yield CompatibilityIssue(
            "no-name", line, "`name` is missing", "set it to the directory name"
        )
    elif len(name) > MAX_NAME_LENGTH:
        message = f"`name` is over {MAX_NAME_LENGTH} characters"
        yield CompatibilityIssue("long-name", line, message, "shorten it")
    elif not name.isascii():
        fix = "use a-z, 0-9 and hyphens"
        yield CompatibilityIssue("non-ascii-name", line, "`name` is not ASCII", fix)
    if frontmatter.get_text("metadata") and not frontmatter.has_invalid_yaml:
        line, fix = frontmatter.key_lines["metadata",], "write it as indented `key: value` lines"
        yield CompatibilityIssue("metadata-text", line, "`metadata` is text, not a mapping", fix)
    line = frontmatter.key_lines.get(("description",), 1)
    if not (length := len(frontmatter.get_text("description"))):
        fix = "say, as text, what the skill does and when to use it"
        yield CompatibilityIssue("no-description", line, "`description` is missing", fix)
    elif length > MAX_DESCRIPTION:
        message = (
            f"the description has {length:,} characters, over the limit of {MAX_DESCRIPTION:,}"
        )
        yield CompatibilityIssue("long-description", line, message, "move detail into the body")


def _convert_warning(warning: ParseWarning, frontmatter: Frontmatter) -> CompatibilityIssue:
    key = warning.message.partition("`")[2].partition("`")[0]
    if warning.kind == "duplicate-key" and key not in ("name", "description", "metadata"):
        return CompatibilityIssue(*warning, tolerated_by=("codex",))  # it parses only those keys
    value = get_single_line_field(frontmatter, key) if warning.kind == "broken-yaml" else None
    if not value or not (value[0] in _INDICATORS or ": " in f"{value} "):
        return CompatibilityIssue(*warning)
    # Three agents quote a one-line value and parse again, each under its own conditions.
    has_colon = value[0] not in _INDICATORS
    repairs = {
        "openclaw": key == "description",
        "codex": has_colon or value[0] in "[{@`",
        "opencode": has_colon,
    }
    cause = "contains a colon" if has_colon else f"starts with {value[0]}"
    message = f"`{key}` {cause} and is not quoted as a whole, so it is not valid YAML"
    tolerated_by = tuple(agent for agent, repaired in repairs.items() if repaired)
    return CompatibilityIssue(
        "unquoted-value", warning.line, message, "put the value in quotes", tolerated_by
    )
