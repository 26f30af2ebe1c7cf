"""Writing skillward.toml. Edits preserve the user's comments and key order."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from hub_client.project.config import Collection, ProjectConfig, Requirement
from hub_client.project.lockfile import FORMAT
from hub_core.text_files import decode_text

_HEADER = f"""\
# The skills that this project requires. After editing, run `skillward install`.
format = {FORMAT}
"""
_DEFAULT_KEYS = ("registry", "agents", "dirs")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def render_config(path: Path, old: ProjectConfig, new: ProjectConfig) -> bytes:
    """Render the file at `path`, with only the lines that differ rewritten."""
    if not path.exists():
        return _format_config(new).encode()
    text = decode_text(data := path.read_bytes(), f"`{path}`")
    # A file that nobody has edited needs no parser that preserves its style.
    text = _format_config(new) if text == _format_config(old) else _edit_config(text, old, new)
    return (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode()


def _format_config(config: ProjectConfig) -> str:
    defaults = {key: getattr(config, key) for key in _DEFAULT_KEYS if getattr(config, key)}
    skills = {name: _encode_requirement(each, config) for name, each in config.skills.items()}
    sections = {_HEADER: defaults, "\n[skills]\n": skills}
    if config.collections:
        sections["\n[collections]\n"] = msgspec.to_builtins(config.collections)
    return "".join(
        heading + "".join(f"{pair}\n" for pair in _format_pairs(table))
        for heading, table in sections.items()
    )


def _edit_config(text: str, old: ProjectConfig, new: ProjectConfig) -> str:
    import tomlkit.items

    document: Any = tomlkit.parse(text)
    for key in _DEFAULT_KEYS:
        if getattr(new, key) != getattr(old, key):
            document[key] = getattr(new, key)
    table = document.setdefault("skills", tomlkit.table())
    added = {}
    for name in [name for name in table if name not in new.skills]:
        del table[name]
    for name, requirement in new.skills.items():
        if requirement == old.skills.get(name):
            continue
        value = _encode_requirement(requirement, new)
        if (current := table.get(name)) is None:
            added[name] = value
        elif isinstance(current, tomlkit.items.Table):  # it may contain comments
            fields = value if isinstance(value, dict) else {"source": value}
            for key in current.keys() - fields.keys():
                del current[key]
            current.update({k: v for k, v in fields.items() if current.get(k) != v})
        else:
            table[name] = tomlkit.value(_format_value(value))
    if new.collections != old.collections:
        _edit_collections(document, old.collections, new.collections)
    if not added:
        return tomlkit.dumps(document)
    # tomlkit searches the table for each new key's position, so it inserts only a placeholder.
    table[placeholder := os.urandom(16).hex()] = 0
    before, _, after = tomlkit.dumps(document).partition(f"{placeholder} = 0")
    line_prefix = before.rpartition("\n")[2]  # an indent, or `skills.` before a dotted key
    separator = ", " if isinstance(table, tomlkit.items.InlineTable) else f"\n{line_prefix}"
    return before + separator.join(_format_pairs(added)) + after


def _edit_collections(
    document: Any, old: Mapping[str, Collection], new: Mapping[str, Collection]
) -> None:
    import tomlkit

    table = document.setdefault("collections", tomlkit.table())
    for location in old.keys() - new.keys():
        del table[location]
    for location, collection in new.items():
        if collection != old.get(location):
            table[location] = tomlkit.value(_format_value(msgspec.to_builtins(collection)))
    if not new:
        del document["collections"]


def _encode_requirement(requirement: Requirement, defaults: ProjectConfig) -> object:
    """Return the fields that differ from `defaults`, or the source if no other field does."""
    fields: dict[str, object] = msgspec.to_builtins(requirement)
    if (requirement.agents, requirement.dirs) == (defaults.agents, defaults.dirs):
        fields = {key: value for key, value in fields.items() if key not in ("agents", "dirs")}
    if requirement.registry == defaults.registry:
        fields.pop("registry", None)
    return fields if len(fields) > 1 else requirement.source


def _format_pairs(table: Mapping[str, object]) -> list[str]:
    return [
        f"{key if _BARE_KEY.fullmatch(key) else _format_value(key)} = {_format_value(value)}"
        for key, value in table.items()
    ]


def _format_value(value: object) -> str:
    """JSON's strings, arrays and booleans are valid TOML, once the DEL character is escaped."""
    if isinstance(value, dict):
        return "{" + ", ".join(_format_pairs(value)) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
