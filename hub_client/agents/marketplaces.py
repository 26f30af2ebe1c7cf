"""Reading the marketplace files that agents keep on disk.

Unlike an install, this accepts invalid entries and paths outside the marketplace, because an agent
may load them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hub_client.agents.json_files import get_object, list_objects, read_json_object
from hub_core.skill.plugin_layout import MARKETPLACE_FILE, join_plugin_root
from hub_core.skill.scan_input import select_declarations

_MARKETPLACE_FILES = (MARKETPLACE_FILE, ".github/plugin/marketplace.json")


class MarketplaceEntry(NamedTuple):
    name: str
    directory: Path | None  # None if the plugin is in another repository
    declarations: dict[str, object]


def read_marketplace(directory: Path) -> Iterator[MarketplaceEntry]:
    for file in _MARKETPLACE_FILES:
        marketplace = read_json_object(directory / file)
        plugin_root = str(get_object(marketplace, "metadata").get("pluginRoot", ""))
        for entry in list_objects(marketplace.get("plugins")):
            source, path = entry.get("source"), None
            if isinstance(source, str) and "\0" not in source:
                path = directory / join_plugin_root(plugin_root, source)
            yield MarketplaceEntry(str(entry.get("name")), path, select_declarations(entry))
