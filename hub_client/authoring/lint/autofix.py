"""Automatic fixes that preserve a skill's meaning and leave all other bytes unchanged."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import yaml

from hub_client.agents.prerequisites import get_openclaw_metadata_keys, has_bare_metadata
from hub_client.authoring.lint.requirements import IGNORED_NAMES, OPENCLAW_SYSTEMS
from hub_client.authoring.lint.spec import INVALID_SEPARATOR
from hub_client.authoring.scaffold import quote_yaml_scalar
from hub_core.filesystem import write_atomically
from hub_core.skill.compatibility import (
    MAX_DESCRIPTION,
    LenientParseResult,
    get_single_line_field,
    parse_leniently,
)
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.loader import is_skill_file
from hub_core.skill.names import slugify
from hub_core.skill.paths import SKILL_FILE

_ACTIVATION = re.compile(
    r"^#{2,3}[ \t]+(?:Activation(?: Conditions?)?|When to Use|Triggers?)[ \t]*\n+"
    r"((?:[^#\n].*\n?)+)",
    re.MULTILINE | re.IGNORECASE,
)
_LABEL = re.compile(r"^[*_]*Description[*_]*:[*_]* ", re.IGNORECASE)
_BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d+\.)[ \t]+")


class _EditBuffer:
    """SKILL.md as lines that keep their own endings."""

    def __init__(self, data: bytes, directory_name: str) -> None:
        self.lines = data.splitlines(keepends=True)
        self.directory_name = directory_name
        self.newline = b"\r\n" if b"\r\n" in data else b"\n"

    def parse_document(self) -> LenientParseResult:
        return parse_leniently(b"".join(self.lines))

    def insert_lines(self, index: int, *texts: str) -> None:
        self.lines[index:index] = [text.encode() + self.newline for text in texts]

    def replace_group(self, line: int, pattern: str, new: str) -> bool:
        """Replace group 1 of `pattern` with `new`, and return whether it matched."""
        old = self.lines[line - 1].decode()
        if match := re.search(pattern, old):
            self.lines[line - 1] = f"{old[: match.start(1)]}{new}{old[match.end(1) :]}".encode()
        return match is not None

    def set_field(self, line: int, key: str, value: str) -> bool:
        return self.replace_group(line, rf"^{re.escape(key)}:[ \t]*([^\r\n]*)", value)


def fix_skill_file(directory: Path) -> list[str]:
    """Fix a skill's SKILL.md in place, and return a summary of each change."""
    names = [path.name for path in directory.iterdir() if is_skill_file(path.name)]
    file = directory / min(names, default=SKILL_FILE)
    if file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
        return []
    applied = []
    if file.name != SKILL_FILE:
        applied.append(f"renamed `{file.name}` to `{SKILL_FILE}`")
        file = file.rename(directory / SKILL_FILE)
    data, fixes = apply_fixes(file.read_bytes(), directory.resolve().name)
    if fixes:
        write_atomically(file, data)
    return applied + fixes


def apply_fixes(data: bytes, directory_name: str) -> tuple[bytes, list[str]]:
    buffer = _EditBuffer(data, directory_name)
    if {issue.kind for issue in buffer.parse_document().issues} & {
        "encoding",
        "unreadable-frontmatter",
    }:
        return data, []
    applied = [
        summary
        for summary, apply_fix in _FIXES.items()
        if apply_fix(buffer, buffer.parse_document())
    ]
    return b"".join(buffer.lines), applied


def _drop_bom(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    return bool(buffer.lines) and buffer.replace_group(1, "^(\ufeff)", "")


def _drop_leading_blank(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    if not any(issue.kind == "leading-blank" for issue in parsed.issues):
        return False
    data = b"".join(buffer.lines)
    buffer.lines = data[data.index(b"---") :].splitlines(keepends=True)
    return True


def _add_frontmatter(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    document = parsed.document
    name = slugify(document.name) or slugify(buffer.directory_name)
    # Fields whose `---` delimiters are missing must not become the description.
    has_bare_fields = re.search(r"^(?:name|description):", document.body[:2000], re.MULTILINE)
    if document.has_frontmatter or has_bare_fields or not (name and document.description):
        return False
    description = _LABEL.sub("", document.description)
    if section := _ACTIVATION.search(document.body):
        triggers = "; ".join(_BULLET.sub("", line).strip() for line in section[1].splitlines())
        if len(description) + len(triggers) < MAX_DESCRIPTION - 20 and triggers not in description:
            description += f" When to use: {triggers.replace(':;', ':').replace('.;', ';')}"
    fields = f"name: {quote_yaml_scalar(name)}", f"description: {quote_yaml_scalar(description)}"
    buffer.insert_lines(0, "---", *fields, "---", "")
    return True


def _normalize_separators(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    lines = [issue.line for issue in parsed.issues if issue.kind == "broken-yaml"]
    return sum(buffer.replace_group(line, INVALID_SEPARATOR, ": ") for line in lines) > 0


def _quote_values(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    frontmatter, changed = parsed.document.frontmatter, False
    for issue in parsed.issues:
        key = buffer.lines[issue.line - 1].decode().partition(":")[0] if buffer.lines else ""
        value = get_single_line_field(frontmatter, key) if issue.kind == "unquoted-value" else None
        # Quoting a malformed list or mapping would turn it into a string.
        if value and (value[0] not in "[{" or key in ("description", "argument-hint")):
            changed |= buffer.set_field(issue.line, key, quote_yaml_scalar(value))
    return changed


def _set_name(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    document, directory = parsed.document, buffer.directory_name
    if not document.has_frontmatter or not directory or slugify(directory) != directory:
        return False
    frontmatter = document.frontmatter
    if "name" not in frontmatter.fields:
        if not all(re.match(r"[\w#]", line) for line in frontmatter.text.split("\n")[:1] if line):
            return False  # indented or in braces: a new line would not join that mapping
        buffer.insert_lines(1, f"name: {quote_yaml_scalar(directory)}")
        return True
    declared = get_single_line_field(frontmatter, "name")
    if (
        not declared
        or "#" in declared
        or document.name == directory
        or slugify(document.name) != directory
    ):
        return False
    return buffer.set_field(frontmatter.key_lines["name",], "name", quote_yaml_scalar(directory))


def _rename_metadata_block(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    frontmatter = parsed.document.frontmatter
    old = [name for name in IGNORED_NAMES if frontmatter.get("metadata", name)]
    if len(old) != 1 or frontmatter.get(*get_openclaw_metadata_keys(frontmatter)) is not None:
        return False
    line = frontmatter.key_lines["metadata", old[0]]
    return buffer.replace_group(line, rf"[\s{{,\"']({old[0]})[\"']?\s*:", "openclaw")


def _convert_metadata_to_json(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    frontmatter = parsed.document.frontmatter
    source = get_single_line_field(frontmatter, "metadata") or ""
    if frontmatter.warnings or not frontmatter.get(*get_openclaw_metadata_keys(frontmatter)):
        return False
    # Comments would be lost, and YAML reads `1.10` as 1.1 and `no` as false.
    is_lossy = re.search(r"#|[\s\[,](?:[\d.+-]|(?:yes|no|on|off)\b)", source, re.IGNORECASE)
    if is_lossy or not has_bare_metadata(frontmatter):
        return False
    value = json.dumps(yaml.safe_load(source), ensure_ascii=False)
    return buffer.set_field(frontmatter.key_lines["metadata",], "metadata", value)


def _rename_systems(buffer: _EditBuffer, parsed: LenientParseResult) -> bool:
    frontmatter, changed = parsed.document.frontmatter, False
    keys = (*get_openclaw_metadata_keys(frontmatter), "os")
    for scalar in frontmatter.scalars:
        if scalar.keys == keys and (system := OPENCLAW_SYSTEMS.get(scalar.text.lower())):
            # Only in the list after `os`, or as an item on a line of its own.
            pattern = rf"(?:\bos[\"']?\s*:[^\]}}]*?|^[\s\"'-]*)\b({scalar.text})\b"
            changed |= buffer.replace_group(scalar.line, pattern, system)
    return changed


_FIXES: dict[str, Callable[[_EditBuffer, LenientParseResult], bool]] = {
    "removed the byte order mark": _drop_bom,
    "removed the blank space before the frontmatter": _drop_leading_blank,
    "added frontmatter, taken from the text": _add_frontmatter,
    "put a plain colon and space after each key": _normalize_separators,
    "quoted what was not valid YAML": _quote_values,
    "set `name` to the directory's name": _set_name,
    "renamed OpenClaw's block to `openclaw`": _rename_metadata_block,
    "wrote one-line `metadata` as JSON": _convert_metadata_to_json,
    "named the operating systems as OpenClaw does": _rename_systems,
}
