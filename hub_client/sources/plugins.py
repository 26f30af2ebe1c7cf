"""Loading unsigned plugins from directories, git repositories and downloads."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hub_client.project.checkout import convert_to_committed_form
from hub_client.project.lockfile import LockedPlugin, LockEntry, SourceKind
from hub_client.project.scope import InstallScope
from hub_client.sources.download import (
    DownloadSource,
    create_file_entry,
    download_file,
    download_tree,
    unpack_download,
)
from hub_client.sources.git import GitSource, fetch_commit_cached, normalize_directory
from hub_client.sources.local import list_managed_paths
from hub_client.sources.models import LoadedSkill, build_loaded_skill
from hub_client.sources.plugin_discovery import DiscoveredPlugin, PluginListing
from hub_client.sources.plugin_packing import PluginDirectory
from hub_client.sources.tree import SourceTree, join_path
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.entries import FileEntry, walk_directory
from hub_core.skill.ignore import get_default_exclusion_reason
from hub_core.skill.limits import MAX_ARCHIVE_BYTES
from hub_core.skill.loader import create_not_found_error
from hub_core.skill.marketplace import RemoteSource
from hub_core.skill.models import Skill
from hub_core.skill.names import slugify

_GITHUB_SHORTHAND = re.compile(r"[\w-]+/[\w.-]+")


class PluginSource(NamedTuple):
    """A directory of a source that has been fetched."""

    kind: SourceKind
    location: str  # as skillward.toml stores it
    directory: PluginDirectory
    commit: str | None = None
    local_root: Path | None = None  # of the tree, if `kind` is `path`

    def enter_directory(self, path: str) -> "PluginSource":
        """`path` is relative to the root of the tree. A local location names that root."""
        location = self.location
        if self.kind != "path":
            location = location.partition("#")[0] + (path and f"#{path}")
        elif path:
            location = f"{location}/{path}"
        return self._replace(location=location, directory=self.directory._replace(path=path))


def open_plugin_source(scope: InstallScope, kind: SourceKind, location: str) -> PluginSource:
    """Open a `location` from skillward.toml or the lockfile."""
    if kind == "git":
        return open_remote_source(GitSource.parse(location))
    if kind == "download":
        return open_remote_source(DownloadSource.parse(location))
    if kind != "path":
        raise SkillwardError(f"`{location}` cannot contain plugins", hint="omit `--plugin`")
    root = scope.find_source_path(location)
    tree = _read_local_tree(root, frozenset(list_managed_paths(scope, root)))
    return PluginSource("path", location, PluginDirectory(tree, "", is_local=True), local_root=root)


def open_remote_source(source: GitSource | DownloadSource, commit: str = "") -> PluginSource:
    if isinstance(source, DownloadSource):
        tree = download_tree(source.validate().url)
        return PluginSource("download", source.location, PluginDirectory(tree, source.path))
    commit, tree, read_lfs_object = fetch_commit_cached(source.validate().url, commit or source.ref)
    directory = PluginDirectory(tree, source.path, read_lfs_object)
    return PluginSource("git", source.location, directory, commit)


def load_plugin(source: PluginSource, plugin: DiscoveredPlugin) -> LoadedSkill:
    """The entry's location is that of the plugin's files, which policy rules apply to."""
    entry, is_marketplace_root = None, False
    if isinstance(plugin.origin, str):
        target = source.enter_directory(plugin.origin)
    elif isinstance(declared := (entry := plugin.origin).parse_source(), str):
        target = source.enter_directory(join_path(source.directory.path, declared))
        is_marketplace_root = not declared
    else:
        target = _open_linked_source(source, plugin.name, declared)
    packed, unavailable, manifest = target.directory.pack(
        entry, is_marketplace_root=is_marketplace_root
    )
    if target.local_root:
        directory = target.local_root / target.directory.path
        packed = packed._replace(skill=convert_to_committed_form(packed.skill, directory))
    loaded = build_loaded_skill(
        packed, target.kind, target.location, commit=target.commit, unavailable=unavailable
    )
    locked = LockedPlugin(source=source.location, name=plugin.name, manifest=manifest)
    return loaded._replace(name=slugify(plugin.name), entry=replace(loaded.entry, plugin=locked))


def load_required_plugin(
    scope: InstallScope, kind: SourceKind, location: str, name: str
) -> LoadedSkill:
    """Load a requirement's plugin. Its entry keeps `location` and `name` as they are spelled."""
    source = open_plugin_source(scope, kind, location)._replace(location=location)
    loaded = load_plugin(source, PluginListing(source.directory).find_plugins(name)[0])
    assert loaded.entry.plugin is not None
    return loaded._replace(
        entry=replace(loaded.entry, plugin=replace(loaded.entry.plugin, name=name))
    )


def load_locked_plugin(scope: InstallScope, entry: LockEntry, plugin: LockedPlugin) -> Skill:
    """Load the revision that `entry` locks. The caller verifies its digest."""
    if entry.source == "git":
        source = open_remote_source(GitSource.parse(entry.location), entry.commit or "")
    else:
        source = open_plugin_source(scope, entry.source, entry.location)
    return source.directory.pack_locked(entry.manifest, plugin.manifest)


def _open_linked_source(marketplace: PluginSource, name: str, link: RemoteSource) -> PluginSource:
    if link.kind == "archive":
        download, data = DownloadSource(link.url), download_file(link.url)
        if link.sha256 and hashlib.sha256(data).hexdigest() != link.sha256.lower():
            raise TrustError(f"the archive of `{name}` does not match the marketplace's `sha256`")
        directory = PluginDirectory(unpack_download(name, data), "")
        return PluginSource("download", download.location, directory)
    if link.kind not in ("github", "url", "git-subdir"):
        raise SkillwardError(
            f"plugin `{name}` has a source of type `{link.kind}`, which is not supported",
            hint="obtain its files, and run `skillward add DIRECTORY --plugin NAME`",
        )
    url = link.repo or link.url
    url = f"https://github.com/{url}" if _GITHUB_SHORTHAND.fullmatch(url) else url
    is_local = marketplace.kind == "path" or marketplace.location.startswith("file:")
    if not is_local and url.startswith(("file:", "http:", "git:")):
        raise TrustError(f"the marketplace links `{name}` to a URL that is not HTTPS or SSH")
    return open_remote_source(GitSource(url, link.ref, normalize_directory(link.path)), link.sha)


@cache
def _read_local_tree(root: Path, managed_paths: frozenset[Path]) -> SourceTree:
    if root.is_file():
        with root.open("rb") as file:
            return unpack_download(root.stem, file.read(MAX_ARCHIVE_BYTES + 1))
    if not root.is_dir():
        raise create_not_found_error(root)
    return SourceTree(root.name, ((e.path, e) for e in _iter_local_entries(root, managed_paths)))


def _iter_local_entries(root: Path, managed_paths: frozenset[Path]) -> Iterator[FileEntry]:
    def is_included(path: str) -> bool:
        return root / path not in managed_paths and not get_default_exclusion_reason(
            path.split("/")
        )

    for entry in walk_directory(root, is_included):
        if entry.kind == "link":  # the tree resolves a symlink from the text of its target
            target = os.fsencode((root / entry.path).readlink().as_posix())
            yield create_file_entry(entry.path, target)._replace(kind="link")
        elif entry.kind != "directory" and root / entry.path not in managed_paths:
            yield entry
