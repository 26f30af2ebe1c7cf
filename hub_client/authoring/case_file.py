"""Parsing and validating a skill's `tests/cases.yaml`."""

import re
from typing import Annotated

import msgspec
import yaml
from msgspec import Meta, Struct

from hub_core.errors import InvalidSkillError
from hub_core.skill.models import Skill
from hub_core.skill.paths import check_paths
from hub_core.text_files import decode_text

CASES_FILE = "tests/cases.yaml"
VERSION = 1
_MAX_BYTES = 1_000_000
_MAX_DEPTH = 8

_Argument = Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")]
_Variable = Annotated[str, Meta(pattern=r"\A[A-Za-z_][A-Za-z0-9_]*\Z")]


class ScriptCase(Struct, forbid_unknown_fields=True):
    script: str
    name: str = ""
    args: list[_Argument] = []
    stdin: str = ""
    env: dict[_Variable, _Argument] = {}
    files: dict[str, str] = {}
    exit: int = 0
    stdout: str | list[str] = []
    stderr: str | list[str] = []
    timeout: Annotated[float, Meta(gt=0, le=600)] = 30


class CaseFile(Struct, forbid_unknown_fields=True):
    version: int = VERSION
    selects: list[str] = []
    ignores: list[str] = []
    runs: list[ScriptCase] = []


def read_cases(skill: Skill) -> CaseFile:
    if CASES_FILE not in skill.files:
        return CaseFile()
    try:
        content = _load_yaml(skill.files[CASES_FILE].data)
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, str) and version.isdecimal() and int(version) > VERSION:
            raise InvalidSkillError(
                f"`{CASES_FILE}` has version {version}, and this Skillward reads up to {VERSION}",
                hint="upgrade Skillward",
            )
        cases = msgspec.convert(content, CaseFile, strict=False)
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise InvalidSkillError(
            f"`{CASES_FILE}` cannot be read: {cause}",
            hint="valid keys are `version`, `selects`, `ignores` and `runs`; "
            "see `skillward test --help`",
        ) from error
    for run in cases.runs:
        check_paths(run.files)
    return cases


def _load_yaml(data: bytes) -> object:
    """Load all scalars as strings, so that `007` and `no` reach a script unchanged."""
    if len(data) > _MAX_BYTES:
        raise ValueError(f"the file size exceeds {_MAX_BYTES:,} bytes")
    text = decode_text(data, f"`{CASES_FILE}`", InvalidSkillError)
    if match := re.search(r"(?m)^[ -]*+\w+:\xa0", text):
        line = text.count("\n", 0, match.start()) + 1
        raise ValueError(f"a no-break space follows the key on line {line}")
    _validate_structure(text)
    content = yaml.load(text, yaml.CBaseLoader) or {}
    if not isinstance(content, dict):
        return content
    return {key: value for key, value in content.items() if value != ""}


def _validate_structure(text: str) -> None:
    """Reject duplicate keys (they drop cases), aliases and deep nesting (they are unbounded)."""
    levels: list[tuple[bool, set[str], list[None]]] = []  # (is_mapping, keys, nodes)
    for event in yaml.parse(text, yaml.CBaseLoader):
        location = f"on line {event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.AliasEvent):
            raise ValueError(f"unsupported YAML alias {location}")
        if len(levels) > _MAX_DEPTH:
            raise ValueError(f"nesting depth exceeds {_MAX_DEPTH} {location}")
        if isinstance(event, yaml.NodeEvent) and levels:
            is_mapping, keys, nodes = levels[-1]
            if is_mapping and len(nodes) % 2 == 0 and isinstance(event, yaml.ScalarEvent):
                if event.value in keys:
                    raise ValueError(f"duplicate key `{event.value}` {location}")
                keys.add(event.value)
            nodes.append(None)
        if isinstance(event, yaml.CollectionStartEvent):
            levels.append((isinstance(event, yaml.MappingStartEvent), set(), []))
        elif isinstance(event, yaml.CollectionEndEvent):
            levels.pop()
