"""A Claude Code marketplace: a list of plugins, each with its source and optional components."""

import posixpath
from typing import Any, NamedTuple

import msgspec

from hub_core.errors import InvalidSkillError
from hub_core.skill.plugin import parse_json
from hub_core.skill.plugin_layout import (
    CLAUDE_FILES,
    CLAUDE_SETTINGS,
    MARKETPLACE_FILE,
    join_plugin_root,
)

_COMPONENT_KEYS = ("skills", *CLAUDE_FILES, *CLAUDE_SETTINGS)
_METADATA_KEYS = ("name", "version", "description", "license", "author", "dependencies")


class RemoteSource(msgspec.Struct, frozen=True):
    kind: str = msgspec.field(name="source")
    url: str = ""
    repo: str = ""
    path: str = ""
    ref: str = ""
    sha: str = ""
    sha256: str = ""


class _Metadata(msgspec.Struct):
    plugin_root: str = msgspec.field(name="pluginRoot", default="")


class _MarketplaceFile(msgspec.Struct):
    name: str
    plugins: list[dict[str, Any]]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)
    renames: dict[str, str | None] = {}


class MarketplaceEntry(NamedTuple):
    """Its fields are validated on use, so that an invalid entry fails only its own install."""

    name: str
    fields: dict[str, Any]
    plugin_root: str = ""

    @property
    def description(self) -> str:
        return str(self.fields.get("description", ""))

    def parse_source(self) -> str | RemoteSource:
        """A string is a directory relative to the marketplace's root, which is the empty string."""
        try:
            source: str | RemoteSource = msgspec.convert(
                self.fields.get("source"), str | RemoteSource
            )
        except msgspec.ValidationError as error:
            raise InvalidSkillError(f"invalid `source` of plugin `{self.name}`: {error}") from error
        if isinstance(source, RemoteSource):
            return source
        path = posixpath.normpath(join_plugin_root(self.plugin_root, source))
        if path.partition("/")[0] in ("", ".."):
            raise InvalidSkillError(
                f"`source` of plugin `{self.name}` is `{source}`, which is outside the marketplace"
            )
        return "" if path == "." else path

    def merge_manifest(self, manifest: dict[str, Any] | None) -> dict[str, Any]:
        """Add this entry's components to the plugin's own `manifest`, or stand in for it."""
        components = {key: self.fields[key] for key in _COMPONENT_KEYS if self.fields.get(key)}
        if manifest is None:
            manifest = {key: self.fields[key] for key in _METADATA_KEYS if key in self.fields}
        return manifest | {
            key: _merge_values(manifest[key], value) if manifest.get(key) else value
            for key, value in components.items()
        }


class Marketplace(NamedTuple):
    name: str
    entries: list[MarketplaceEntry]
    renames: dict[str, str | None]  # the current name by a former one; None for a removed plugin


def parse_marketplace(data: bytes) -> Marketplace:
    file = parse_json(data, MARKETPLACE_FILE, _MarketplaceFile)
    entries = [
        MarketplaceEntry(fields["name"], fields, file.metadata.plugin_root)
        for fields in file.plugins
        if isinstance(fields.get("name"), str)
    ]
    return Marketplace(file.name, entries, file.renames)


def _merge_values(own: object, added: object) -> object:
    if own == added:
        return own
    if isinstance(own, dict) and isinstance(added, dict) and own.keys().isdisjoint(added):
        return own | added
    own_items, added_items = (v if isinstance(v, list) else [v] for v in (own, added))
    return [*own_items, *(item for item in added_items if item not in own_items)]
