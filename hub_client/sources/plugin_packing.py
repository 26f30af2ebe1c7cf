"""Packing one directory of a source tree as a plugin."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from hub_client.sources.download import create_file_entry
from hub_client.sources.packing import (
    LfsReader,
    pack_directory,
    pack_for_install,
    pack_locked_skill,
)
from hub_client.sources.tree import SourceNotFoundError, SourceTree, UnavailableFile, join_path
from hub_core.skill.claude_manifest import convert_portable_manifest, encode_manifest
from hub_core.skill.entries import FileEntry
from hub_core.skill.limits import MIB
from hub_core.skill.loader import ExcludedFile, PackedSkill
from hub_core.skill.manifest import Manifest
from hub_core.skill.marketplace import MarketplaceEntry
from hub_core.skill.models import Skill
from hub_core.skill.plugin import parse_json
from hub_core.skill.plugin_layout import (
    CLAUDE_MANIFEST,
    MARKETPLACE_FILE,
    PORTABLE_MANIFEST,
    PORTABLE_MCP_FILE,
    find_manifest,
    normalize_declared_path,
)

# No agent loads these, and a project's test runner or CI could. Other agents would load the
# skills in `.claude` and `.agents`, which are for the plugin's developers.
_DEVELOPMENT_DIRECTORIES = ("tests", "test", "evals", ".github", ".claude", ".agents")


class PackedPlugin(NamedTuple):
    packed: PackedSkill
    unavailable: list[UnavailableFile]
    generated_manifest: str  # empty if the marketplace adds nothing to the plugin's own


class PluginDirectory(NamedTuple):
    tree: SourceTree
    path: str
    read_lfs_object: LfsReader | None = None
    is_local: bool = False  # its git-ignored files were never distributed

    def read_file(self, path: str) -> bytes | None:
        full_path = join_path(self.path, path)
        exists = isinstance(self.tree.find_node(full_path), FileEntry)
        return self.tree.read_file(full_path) if exists else None

    def pack(self, entry: MarketplaceEntry | None, *, is_marketplace_root: bool) -> PackedPlugin:
        if not isinstance(self.tree.find_node(self.path), dict):
            raise SourceNotFoundError(f"the source has no directory `{self.path}`")
        own = self._read_manifest()
        manifest = entry.merge_manifest(own) if entry else own
        generated = encode_manifest(manifest).decode() if manifest and manifest != own else ""
        files, unavailable = self.tree.list_files(self.path)
        files = [file for file in files if file.path != MARKETPLACE_FILE]
        if is_marketplace_root and entry and entry.fields.get("skills"):
            files = _drop_unlisted_skills(files, entry.fields["skills"])
        files, excluded = _drop_development_files(_replace_manifest(files, generated))
        pack = pack_directory if self.is_local else pack_for_install
        packed, missing = pack(self._build_tree(files), "", self.read_lfs_object)
        prefixes = tuple(file.path for file in excluded)
        unavailable = [file for file in unavailable if not f"{file.path}/".startswith(prefixes)]
        packed = packed._replace(excluded=packed.excluded + excluded)
        return PackedPlugin(packed, unavailable + missing, generated)

    def pack_locked(self, manifest: Manifest, generated_manifest: str) -> Skill:
        """`manifest` selects the files, so a restore does not need the marketplace."""
        files = _replace_manifest(self.tree.list_files(self.path)[0], generated_manifest)
        tree = self._build_tree(file for file in files if file.path in manifest.entries)
        return pack_locked_skill(tree, "", manifest, self.read_lfs_object)

    def _read_manifest(self) -> dict[str, Any] | None:
        path = find_manifest(self.read_file)
        if path == PORTABLE_MANIFEST:
            names = (PORTABLE_MANIFEST, PORTABLE_MCP_FILE)
            return convert_portable_manifest({name: self.read_file(name) or b"" for name in names})
        return parse_json(self.read_file(path) or b"", path, dict[str, Any]) if path else None

    def _build_tree(self, files: Iterable[FileEntry]) -> SourceTree:
        return SourceTree(self.tree.get_directory_name(self.path), ((f.path, f) for f in files))


def _replace_manifest(files: list[FileEntry], text: str) -> list[FileEntry]:
    if not text:
        return files
    others = (file for file in files if file.path != CLAUDE_MANIFEST)
    return [create_file_entry(CLAUDE_MANIFEST, text.encode()), *others]


def _drop_unlisted_skills(files: list[FileEntry], declared: object) -> list[FileEntry]:
    """Plugins that share the marketplace's root each get only the skills that they list."""
    paths = declared if isinstance(declared, list) else [declared]
    listed = [normalize_declared_path(str(path)) for path in paths]
    if "." in listed:
        return files
    kept = tuple(f"{path}/" for path in listed)
    dropped = tuple(
        file.path.removesuffix("SKILL.md")
        for file in files
        if file.path.endswith("/SKILL.md") and not file.path.startswith(kept)
    )
    return [f for f in files if f.path.startswith(kept) or not f.path.startswith(dropped)]


def _drop_development_files(files: list[FileEntry]) -> tuple[list[FileEntry], list[ExcludedFile]]:
    """A directory stays if the manifest declares a path in it, or any file uses one."""
    present = {file.path.partition("/")[0] for file in files if "/" in file.path}
    candidates = [name for name in _DEVELOPMENT_DIRECTORIES if name in present]
    if not candidates:
        return files, []
    pattern = re.compile(
        rb'(?:PLUGIN_ROOT\}?\\?"?|"\.)/(%b)\b' % "|".join(map(re.escape, candidates)).encode()
    )
    used = {
        name.decode()
        for file in files
        if file.path.partition("/")[0] not in candidates
        and file.size <= MIB
        and file.kind == "file"
        for name in pattern.findall(file.read())
    }
    prefixes = tuple(f"{name}/" for name in candidates if name not in used)
    excluded = [ExcludedFile(prefix, "for the plugin's development") for prefix in prefixes]
    return [file for file in files if not file.path.startswith(prefixes)], excluded
