"""Checks for the Agent Skills specification and for syntax that agents reject."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

import yaml

from hub_client.authoring.lint.diagnostics import Diagnostic, Level, LintTarget
from hub_core.skill.names import slugify

# A full-width colon or a non-ASCII space where YAML requires `: `.
INVALID_SEPARATOR = r"^[\w-]+(\uff1a[ \xa0\u3000]*|:[\xa0\u3000][ \xa0\u3000]*)"

_INVALID_CHARACTER = re.compile(rf"{INVALID_SEPARATOR}|[\x00-\x08\x0b-\x1f\x7f]", re.MULTILINE)
_MAX_COMPATIBILITY = 500
_SPEC_FIELDS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
_VENDOR_FIELDS = {
    "Claude Code": "when_to_use argument-hint arguments disable-model-invocation user-invocable "
    "disallowed-tools model effort context agent background hooks paths shell",
    "OpenClaw": "homepage user-invocable disable-model-invocation command-dispatch command-tool "
    "command-arg-mode",
    "Hermes": "version platforms environments required_environment_variables "
    "required_credential_files prerequisites setup",
    "Cursor": "paths globs disable-model-invocation",
}
_AGENTS_BY_FIELD = {
    key: [agent for agent, keys in _VENDOR_FIELDS.items() if key in keys.split()]
    for key in " ".join(_VENDOR_FIELDS.values()).split()
}
_ALLOWED_BY_SPEC = ("too-large", "non-ascii-name")
_UNSUPPORTED_TOKENS = (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken, yaml.AnchorToken)


def check_compatibility(skill: LintTarget) -> Iterator[Diagnostic]:
    for issue in skill.compatibility_issues:
        breaks_spec = issue.kind not in _ALLOWED_BY_SPEC
        yield Diagnostic(
            issue.kind,
            "error" if breaks_spec else "warning",
            issue.line,
            issue.message,
            issue.fix,
            breaks_spec=breaks_spec,
            refused_by=issue.refused_by,
        )


def check_name(skill: LintTarget) -> Iterator[Diagnostic]:
    name = unicodedata.normalize("NFKC", skill.document.frontmatter.get_text("name"))
    directory = unicodedata.normalize("NFKC", skill.directory_name)
    line = skill.get_line("name")
    if not name:
        return
    if name != name.lower() or not all(part.isalnum() for part in name.split("-")):
        problem = f"`{name}` may contain only lowercase letters, digits and single inner hyphens"
        fix = f"write `name: {slugify(name) or slugify(directory)}`"
        yield Diagnostic("name-format", "error", line, problem, fix, breaks_spec=True)
    if name != directory and slugify(name) != directory:
        problem = f"`name` is `{name}` but the directory is `{directory}`; agents use either"
        fix = "rename one to match the other"
        yield Diagnostic("name-mismatch", "error", line, problem, fix, breaks_spec=True)


def check_fields(skill: LintTarget) -> Iterator[Diagnostic]:
    frontmatter = skill.document.frontmatter
    for key in [key for key in frontmatter.fields if key not in _SPEC_FIELDS][:50]:
        level, rule, problem, fix = _classify_extra_field(key)
        yield Diagnostic(rule, level, skill.get_line(key), problem, fix, breaks_spec=True)
    compatibility = frontmatter.fields.get("compatibility", "")
    if not isinstance(compatibility, str) or len(compatibility) > _MAX_COMPATIBILITY:
        problem = f"`compatibility` must be text of at most {_MAX_COMPATIBILITY} characters"
        line = skill.get_line("compatibility")
        fix = "write it as one short sentence"
        yield Diagnostic("compatibility", "error", line, problem, fix, breaks_spec=True)


def check_yaml_style(skill: LintTarget) -> Iterator[Diagnostic]:
    document = skill.document
    text = document.frontmatter.text
    first_line = document.body_line - text.count("\n") - 1
    if match := _INVALID_CHARACTER.search(text):
        character = (match[1] or match[0]).removeprefix(":")[0]
        name = unicodedata.name(character, "control character").lower()
        problem = f"the {name} (U+{ord(character):04X}) breaks the YAML"
        fix = "write a plain colon and space" if match[1] else "remove it"
        line = first_line + text.count("\n", 0, match.start())
        yield Diagnostic("stray-character", "error", line, problem, fix, breaks_spec=True)
    if "---" in text:
        line = first_line + text.count("\n", 0, text.index("---"))
        problem = "`---` inside a field ends the frontmatter early for some readers"
        fix = "use other punctuation"
        yield Diagnostic("early-end", "warning", line, problem, fix, cut_by=("claude-code",))
    if not any(indicator in text for indicator in "[{&"):
        return
    try:
        tokens = yaml.scan(text, Loader=yaml.CBaseLoader)
        token = next((token for token in tokens if isinstance(token, _UNSUPPORTED_TOKENS)), None)
    except yaml.YAMLError:
        return  # `check_compatibility` reports it
    if token and token.start_mark:
        problem = "the reference validator rejects `[...]`, `{...}` and anchors; agents read them"
        fix = "write lists and mappings as indented lines"
        line = first_line + token.start_mark.line
        yield Diagnostic("flow-style", "note", line, problem, fix, breaks_spec=True)


@cache
def _classify_extra_field(key: str) -> tuple[Level, str, str, str]:
    if agents := _AGENTS_BY_FIELD.get(key):
        problem = f"`{key}` is outside the specification; it is read by {' and '.join(agents)}"
        fix = "keep it only if you need it there: strict validators reject it"
        return (
            "note",
            "vendor-field",
            problem,
            "move it under `metadata`" if key == "version" else fix,
        )
    suggestions = get_close_matches(
        key.lower()[:40], [*_SPEC_FIELDS, *_AGENTS_BY_FIELD], n=1, cutoff=0.85
    )
    fix = f"did you mean `{suggestions[0]}`?" if suggestions else "move it under `metadata`"
    return (
        "warning",
        "unknown-field",
        f"`{key}` is outside the specification, and no agent reads it",
        fix,
    )
