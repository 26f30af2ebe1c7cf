"""The files that a scan reads: everything that an agent loads from a path."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub_core.skill.entries import create_file_entry
from hub_core.skill.links import LinkResolver
from hub_core.skill.loader import ExcludedFile, FileInventory, SkillLoader
from hub_core.skill.manifest import compute_digest
from hub_core.skill.models import SkillFile, build_manifest
from hub_core.skill.names import slugify
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST
from hub_core.text_files import decode_source

# The plugin manifests of Gemini CLI, Codex, Copilot CLI, Cursor and OpenClaw.
OTHER_MANIFESTS = (
    *("gemini-extension.json", ".codex-plugin/plugin.json", ".plugin/plugin.json"),
    *(".github/plugin/plugin.json", ".cursor-plugin/plugin.json", "openclaw.plugin.json"),
)
COMPONENT_KEYS = (
    *("skills", "commands", "agents", "outputStyles", "workflows"),
    *("hooks", "mcpServers", "lspServers", "monitors", "settings"),
)


class ScanTarget(NamedTuple):
    path: Path  # a skill's directory or zip, a plugin's directory, or a command's Markdown file
    # For a plugin: the components that are declared outside its directory, by manifest key.
    declarations: Mapping[str, object] | None = None
    name: str = ""  # for a plugin without a manifest; defaults to the name of its directory


class ScanInput(NamedTuple):
    inventory: FileInventory
    files: list[SkillFile]  # those of `inventory`, with the manifest that the agent applies

    def compute_cache_key(self) -> str:
        """Unlike the digest, it also covers ignored files, unscanned files and declarations."""
        key, unscanned = build_manifest(self.files).digest, self.inventory.unscanned
        return compute_digest(ascii((key, unscanned)).encode()) if unscanned else key


def load_scan_input(target: ScanTarget) -> ScanInput:
    inventory = _load_inventory(target.path)
    if target.declarations is None:
        return ScanInput(inventory, inventory.files)
    files = {file.path: file for file in inventory.files}
    if manifest := _merge_declarations(files, target.declarations, target.name or target.path.name):
        files[CLAUDE_MANIFEST] = SkillFile(CLAUDE_MANIFEST, manifest)
    return ScanInput(inventory, sorted(files.values()))


def is_command_file(path: Path) -> bool:
    return path.suffix.lower() == ".md" and path.is_file()


def select_declarations(manifest: object) -> dict[str, object]:
    fields = manifest if isinstance(manifest, dict) else {}
    return {key: fields[key] for key in COMPONENT_KEYS if fields.get(key)}


def _load_inventory(path: Path) -> FileInventory:
    if is_command_file(path):
        entry = create_file_entry(SKILL_FILE, str(path), path.stat())
        return SkillLoader(path.stem, lambda _: [entry]).load_inventory()
    if not path.is_dir():
        return SkillLoader.from_path(path).load_inventory()
    resolver = LinkResolver(path)
    inventory = SkillLoader(path.name, resolver.walk).load_inventory()
    # The target is scanned, but it can be a private file, or differ on the next machine.
    external = [
        ExcludedFile(link, "a link to a path outside the skill") for link in resolver.external_links
    ]
    return inventory._replace(unscanned=sorted([*inventory.unscanned, *external]))


def _merge_declarations(
    files: Mapping[str, SkillFile], declarations: Mapping[str, object], name: str
) -> bytes | None:
    """Return the equivalent manifest of Claude Code, or None to keep the plugin's own."""
    sources = [declarations]
    if CLAUDE_MANIFEST in files:
        manifest = _parse_object(files[CLAUDE_MANIFEST])
        if manifest is None or not declarations:
            return None
    else:
        manifest = {"name": slugify(name) or "plugin"}
        for path in filter(files.__contains__, OTHER_MANIFESTS):
            declared = select_declarations(_parse_object(files[path]))
            # Refer to the file, so that a finding in an inline definition has its location.
            inline = (key for key in ("hooks", "mcpServers") if isinstance(declared.get(key), dict))
            sources.append(declared | dict.fromkeys(inline, path))
    for source in sources:
        for key, value in source.items():
            values = [manifest[key], value] if key in manifest else [value]
            manifest[key] = [
                item for part in values for item in (part if isinstance(part, list) else [part])
            ]
    return json.dumps(manifest, indent=2).encode()


def _parse_object(file: SkillFile) -> dict[str, object] | None:
    with suppress(ValueError, RecursionError):
        value = json.loads(decode_source(file.data))
        return value if isinstance(value, dict) else None
    return None
