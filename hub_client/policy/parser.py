"""Parsing a policy file. Unrecognized input is an error, so that a typo cannot relax a rule."""

from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from hub_client.policy import values
from hub_client.policy.rules import Organisation, PolicyRules, RuleException
from hub_core.errors import SkillwardError
from hub_core.skill.names import STARTER_OWNER
from hub_core.text_files import decode_text, reject_no_break_spaces

MAX_FILE_BYTES = 1024 * 1024

_MAX_DEPTH = 4


class _KeySpec(NamedTuple):
    field: str
    parse: Callable[[str], object]
    is_list: bool = False


class _PolicyNodeError(Exception):
    def __init__(self, node: yaml.Node | yaml.Event, problem: str, hint: str | None) -> None:
        self.line = node.start_mark.line + 1 if node.start_mark else 1
        self.problem, self.hint = problem, hint


def read_rules(file: Path, *, is_trusted: bool = False) -> PolicyRules:
    """Only a file that `is_trusted` may have `reviewers` and `organisation`."""
    try:
        text = _read_text(file)
        if not text.strip():  # for example, truncated by a failed copy
            raise SkillwardError(f"the policy `{file}` is empty", hint="restore it, or delete it")
        _check_structure(text)
        root_node = yaml.compose(text, Loader=yaml.BaseLoader)
        return (
            PolicyRules(**dict(_parse_section(root_node, "", is_trusted)))
            if root_node and root_node.value
            else PolicyRules()
        )
    except _PolicyNodeError as error:
        problem = f"invalid policy `{file}`, line {error.line}: {error.problem}"
        raise SkillwardError(problem, hint=error.hint) from None
    except yaml.YAMLError as error:
        position = getattr(error, "problem_mark", None)
        raise SkillwardError(
            f"the policy `{file}` is not valid YAML"
            + (f" on line {position.line + 1}" if position else ""),
            details={"cause": getattr(error, "problem", None) or str(error)},
            hint='indent with spaces, and quote a pattern such as "*.example"',
        ) from error


def _read_text(file: Path) -> str:
    hint = "nothing is enabled until it can be read: replace it with a regular, readable file"
    try:
        if not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            raise SkillwardError(
                f"the policy `{file}` is not a regular file of at most 1 MiB", hint=hint
            )
        text = decode_text(file.read_bytes(), f"the policy `{file}`")
    except OSError as error:
        raise SkillwardError(f"the policy `{file}` cannot be read: {error}", hint=hint) from error
    # YAML would parse a no-break space as part of the adjacent key or value.
    reject_no_break_spaces(text, f"the policy `{file}`")
    return text.replace("\t", " ")


def _check_structure(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise _PolicyNodeError(event, "the value is nested too deeply", "use lists of scalars")
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise _PolicyNodeError(event, "aliases and tags are not supported", "quote the value")


def _parse_section(node: yaml.Node, prefix: str, is_trusted: bool) -> Iterator[tuple[str, Any]]:
    example = next(key for key in _KEYS if key.startswith(prefix)).removeprefix(prefix)
    for key, name, value in _iter_entries(node, prefix, example):
        if key in _SECTIONS:
            yield from _parse_section(value, f"{key}.", is_trusted)
        elif key in _TRUSTED_KEYS and not is_trusted:
            raise _PolicyNodeError(
                name,
                f"`{key}` is allowed only in the machine's or the user's policy",
                "delete it here; if you trust it, put it in `policy.yaml` in Skillward's home",
            )
        elif key in _BLOCK_PARSERS:
            yield key, _BLOCK_PARSERS[key](value)
        elif key not in _KEYS or "." in name.value:
            known_keys = [*_KEYS, *_SECTIONS, *_BLOCK_PARSERS]
            raise _PolicyNodeError(name, f"`{key}` is not a rule", _suggest_key(key, known_keys))
        elif key == "format":
            _parse_value(key, value, _KEYS[key])
        else:
            yield _KEYS[key].field, _parse_value(key, value, _KEYS[key])


def _iter_entries(
    node: yaml.Node, prefix: str, example: str
) -> Iterator[tuple[str, yaml.Node, yaml.Node]]:
    """Yield each key of a mapping with `prefix` added, and the nodes of its name and value."""
    if not isinstance(node, yaml.MappingNode):
        subject = f"`{prefix[:-1]}`" if prefix else "the file"
        raise _PolicyNodeError(
            node, f"{subject} must be a mapping", f"write lines such as `{example}: ...`"
        )
    seen = set()
    # Check `format` first: a newer format explains any unknown keys.
    for name, value in sorted(node.value, key=lambda pair: pair[0].value != "format"):
        key = prefix + _get_scalar_text(name)
        if key in seen:
            raise _PolicyNodeError(name, f"`{key}` is duplicated", "merge the two entries")
        seen.add(key)
        yield key, name, value


def _parse_record(
    node: yaml.Node, section: str, specs: Mapping[str, _KeySpec], optional: Collection[str]
) -> dict[str, Any]:
    """Parse a mapping with the keys of `specs`. Those whose field is `optional` may be absent."""
    fields = {}
    for key, name, value in _iter_entries(node, f"{section}.", next(iter(specs))):
        if not (spec := specs.get(name.value)):
            raise _PolicyNodeError(name, f"`{key}` is not a key", _suggest_key(name.value, specs))
        fields[spec.field] = _parse_value(key, value, spec)
    for key, spec in specs.items():
        if spec.field not in optional and not fields.get(spec.field):
            raise _PolicyNodeError(node, f"`{section}.{key}` is missing", f"add `{key}: ...`")
    return fields


def _parse_exceptions(node: yaml.Node) -> tuple[RuleException, ...]:
    exceptions = []
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        fields = _parse_record(item, "exceptions", _EXCEPTION_KEYS, RuleException._field_defaults)
        exception = RuleException(**fields)
        if exception.skill.owner not in ("", STARTER_OWNER) and not exception.registry:
            raise _PolicyNodeError(
                item,
                f"`exceptions.registry` is missing: any registry can have `{exception.skill.text}`",
                "add `registry: URL`",
            )
        exceptions.append(exception)
    return tuple(exceptions)


def _parse_reviewers(node: yaml.Node) -> dict[str, str]:
    spec = _KeySpec("", values.parse_public_key, is_list=True)
    return {
        public_key: name.value
        for key, name, value in _iter_entries(node, "reviewers.", "alice")
        for public_key in _parse_value(key, value, spec)
    }


def _parse_organisation(node: yaml.Node) -> Organisation:
    optional = Organisation._field_defaults
    return Organisation(**_parse_record(node, "organisation", _ORGANISATION_KEYS, optional))


def _parse_value(key: str, node: yaml.Node, spec: _KeySpec) -> Any:
    items = node.value if spec.is_list and isinstance(node, yaml.SequenceNode) else [node]
    parsed = []
    for item in items:
        if not (text := _get_scalar_text(item)):
            raise _PolicyNodeError(
                item, f"`{key}` has an empty value", "set a value or delete the line"
            )
        try:
            parsed.append(spec.parse(text))
        except SkillwardError as error:
            raise _PolicyNodeError(item, f"in `{key}`, {error.message}", error.hint) from error
    return tuple(parsed) if spec.is_list else parsed[0]


def _get_scalar_text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _PolicyNodeError(node, "expected a scalar", "quote a value that contains a colon")
    return str(node.value).strip()


def _suggest_key(key: str, known_keys: Collection[str]) -> str:
    misplaced = [known for known in known_keys if known.split(".")[-1] == key.split(".")[-1]]
    if not (matches := misplaced or get_close_matches(key.lower(), known_keys, n=1)):
        return f"the keys are {', '.join(known for known in known_keys if known not in _SECTIONS)}"
    section, _, name = matches[0].rpartition(".")
    return f"did you mean `{name}`" + (f", under `{section}`?" if section else "?")


def _parse_rule_name(text: str) -> str:
    rule_names = [key for key, spec in _KEYS.items() if spec.field]
    if text not in rule_names:
        raise SkillwardError(f"`{text}` is not a rule", hint=f"use {', '.join(rule_names)}")
    return text


_KEYS = {
    "require-signature": _KeySpec("require_signature", values.parse_boolean),
    "minimum-age": _KeySpec("minimum_age", values.parse_duration),
    "allow.registries": _KeySpec("registries", values.parse_registry, is_list=True),
    "allow.owners": _KeySpec("owners", values.parse_owner, is_list=True),
    "allow.tiers": _KeySpec("tiers", values.parse_tier, is_list=True),
    "deny.skills": _KeySpec("skills", values.parse_skill_pattern, is_list=True),
    "deny.hosts": _KeySpec("hosts", values.parse_host, is_list=True),
    "deny.variables": _KeySpec("variables", values.parse_variable, is_list=True),
    "deny.paths": _KeySpec("paths", values.parse_path, is_list=True),
    "waivers.allowed": _KeySpec("waivers", values.parse_boolean),
    "waivers.expire-after": _KeySpec("waiver_duration", values.parse_duration),
    "format": _KeySpec("", values.parse_format),
}
_SECTIONS = ("allow", "deny", "waivers")
_EXCEPTION_KEYS = {
    "skill": _KeySpec("skill", values.parse_exact_skill),
    "registry": _KeySpec("registry", values.parse_registry),
    "rules": _KeySpec("rules", _parse_rule_name, is_list=True),
    "reason": _KeySpec("reason", str),
    "expires": _KeySpec("expires", values.parse_date),
}
_ORGANISATION_KEYS = {
    "name": _KeySpec("name", values.parse_owner),
    "registry": _KeySpec("registry", values.parse_registry),
    "report-inventory": _KeySpec("report_inventory", values.parse_boolean),
}
_BLOCK_PARSERS: dict[str, Callable[[yaml.Node], object]] = {
    "exceptions": _parse_exceptions,
    "reviewers": _parse_reviewers,
    "organisation": _parse_organisation,
}
_TRUSTED_KEYS = ("reviewers", "organisation")
