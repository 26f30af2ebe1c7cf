"""A plugin: skills, commands, subagents, hooks and servers that are installed as one unit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from posixpath import basename, splitext
from typing import Any, NamedTuple, TypeVar

import msgspec

from hub_core.errors import InvalidSkillError
from hub_core.skill.names import MAX_NAME_LENGTH, slugify
from hub_core.skill.plugin_layout import (
    CLAUDE_MANIFEST,
    PORTABLE_MANIFEST,
    PORTABLE_SETTINGS,
    ComponentKind,
    PluginLayout,
    SettingsSource,
    is_portable_manifest,
)
from hub_core.text_files import decode_text

T = TypeVar("T")

_PORTABLE_SCHEMAS = tuple(
    f"https://agent-plugins.org/schemas/{version}/plugin.schema.json"
    for version in ("1.0.0", "1.1.0")
)
_PORTABLE_NAME = re.compile(r"(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?")


class PluginMetadata(msgspec.Struct, frozen=True):
    name: str
    version: str = ""
    description: str = ""
    license: str = ""
    schema: str = msgspec.field(name="$schema", default="")
    dependencies: list[str | dict[str, Any]] | dict[str, Any] = []

    @property
    def dependency_names(self) -> list[str]:
        return [
            item if isinstance(item, str) else str(item.get("name")) for item in self.dependencies
        ]


class Component(NamedTuple):
    kind: ComponentKind
    name: str
    path: str  # a skill's directory, or the file that defines another component
    is_portable_only: bool = False  # defined only where Claude Code does not read it


class Plugin(NamedTuple):
    manifest_path: str
    metadata: PluginMetadata
    components: list[Component]

    @property
    def skills(self) -> list[Component]:
        return [component for component in self.components if component.kind == "skill"]


def parse_json(data: bytes, path: str, schema: type[T]) -> T:
    try:
        return msgspec.json.decode(decode_text(data, f"`{path}`", InvalidSkillError), type=schema)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidSkillError(
            f"`{path}` is invalid: {error}", hint="correct the file, or report it to its author"
        ) from error


def read_plugin(files: Mapping[str, bytes], manifest_path: str) -> Plugin:
    metadata = parse_json(files[manifest_path], manifest_path, PluginMetadata)
    _check_metadata(metadata, manifest_path)
    is_claude = manifest_path == CLAUDE_MANIFEST
    manifest = parse_json(files[manifest_path], manifest_path, dict[str, Any]) if is_claude else {}
    layout = PluginLayout(files, manifest)
    components = [
        Component("skill", basename(path), path) for path in layout.list_skill_directories()
    ]
    if is_claude:
        components += [
            Component(kind, splitext(basename(path))[0], path) for kind, path in layout.iter_files()
        ]
        for source in layout.iter_settings():
            components += _read_components(files, source)
    if is_portable_manifest(files.get(PORTABLE_MANIFEST)):
        known = {component[:2] for component in components}
        components += [
            component._replace(is_portable_only=True)
            for path, kind in PORTABLE_SETTINGS.items()
            if path in files
            for component in _read_components(files, SettingsSource(kind, path))
            if component[:2] not in known
        ]
    return Plugin(manifest_path, metadata, components)


def summarize_components(components: Iterable[Component]) -> str:
    """
    >>> summarize_components([Component("skill", "a", "a"), Component("skill", "b", "b")])
    '2 skills'
    """
    counts = Counter(component.kind for component in components)
    return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items())


def _check_metadata(metadata: PluginMetadata, path: str) -> None:
    name = metadata.name
    if path == CLAUDE_MANIFEST:
        is_valid = bool(slugify(name)) and name.isprintable() and " " not in name
    elif metadata.schema in _PORTABLE_SCHEMAS:
        is_valid = bool(_PORTABLE_NAME.fullmatch(name))
    else:
        raise InvalidSkillError(
            f"`$schema` in `{path}` is `{metadata.schema}`, which is not supported",
            hint=f"use `{_PORTABLE_SCHEMAS[0]}`, or upgrade skillward",
        )
    if not is_valid:
        raise InvalidSkillError(
            f"`name` in `{path}` is `{name}`, which is not a valid plugin name",
            hint=f"use up to {MAX_NAME_LENGTH} of a-z, 0-9 and single inner hyphens",
        )


def _read_components(files: Mapping[str, bytes], source: SettingsSource) -> Iterator[Component]:
    """Hooks are named by their event. An unreadable file is one component, named by its path."""
    settings = source.inline
    if not source.key:
        with suppress(InvalidSkillError):
            settings = parse_json(files[source.path], source.path, object)
    for name in _list_names(settings, source):
        yield Component(source.kind, name, source.path)


def _list_names(settings: object, source: SettingsSource) -> list[str]:
    if source.kind == "monitor":
        monitors = settings if isinstance(settings, list) else [settings]
        return [str(item.get("name", "")) if isinstance(item, dict) else "" for item in monitors]
    if not isinstance(settings, dict):
        return [source.path]
    modules = settings.get("modules") if source.kind == "hook" else None
    if isinstance(modules, list):
        return [*_list_names(settings.get("hooks", {}), source), *map(str, modules)]
    entries = settings.get("hooks" if source.kind == "hook" else "mcpServers", settings)
    return list(entries) if isinstance(entries, dict) else [source.path]
