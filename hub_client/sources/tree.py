"""The file tree of a commit or an archive, with its symlinks and submodules resolved."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hub_core.errors import InvalidSkillError, LimitExceededError, SkillwardError
from hub_core.skill.entries import FileEntry
from hub_core.skill.limits import MAX_FILE_BYTES, MAX_PATH_BYTES
from hub_core.skill.loader import is_skill_file

_MAX_SYMLINK_DEPTH = 8
_MAX_SYMLINKED_ENTRIES = 100_000  # nested symlinks to directories multiply entries exponentially
_UNSEARCHED_DIRECTORIES = ("node_modules", ".git", ".venv", "__pycache__", "__MACOSX")
_SKILLS_DIRECTORY = re.compile(r"(?:^|/)skills(?:/|$)")


class SourceNotFoundError(InvalidSkillError):
    """A source has no such ref, directory or skill."""


class UnavailableFile(NamedTuple):
    path: str
    reason: str


class Submodule(NamedTuple):
    url: str
    # Returns None if the submodule is unavailable.
    fetch_entries: Callable[[], "Iterable[tuple[str, FileEntry | Submodule]] | None"]


Directory = dict[str, "Directory | FileEntry | Submodule"]
Node = Directory | FileEntry | Submodule


class _SymlinkEscapeError(InvalidSkillError):
    pass


class SourceTree:
    def __init__(self, name: str, entries: Iterable[tuple[str, FileEntry | Submodule]]) -> None:
        self.name = name  # the directory name of a skill at the root
        self._root = _build_directory(entries)

    def get_directory_name(self, path: str) -> str:
        return path.rpartition("/")[2] or self.name

    def find_node(self, path: str) -> Node | None:
        try:
            return self._resolve_path(path.split("/"))[1]
        except (SourceNotFoundError, _SymlinkEscapeError):
            return None

    def read_file(self, path: str) -> bytes:
        """A missing or oversized file is empty."""
        node = self.find_node(path)
        return node.read() if isinstance(node, FileEntry) and node.size <= MAX_FILE_BYTES else b""

    def find_skill_directories(self, root: str) -> tuple[list[str], list[UnavailableFile]]:
        """Return each directory at or below `root` with a SKILL.md, and the unsearched submodules.

        Only the submodules in a `skills` directory are fetched.
        """

        def should_enter(path: str, node: Node) -> bool:
            if isinstance(node, Submodule):
                return bool(_SKILLS_DIRECTORY.search(join_path(root, path)))
            return path.rpartition("/")[2] not in _UNSEARCHED_DIRECTORIES

        directories, submodules = set(), []
        for path, item in self._walk_directory(root, should_enter):
            parent, _, name = path.rpartition("/")
            if isinstance(item, Submodule):
                submodules.append(UnavailableFile(join_path(root, path), item.url))
            elif is_skill_file(name):
                directories.add(join_path(root, parent))
        # A submodule inside a skill is reported when that skill is packed.
        submodules = [
            item for item in submodules if directories.isdisjoint(list_parents(item.path))
        ]
        return sorted(directories), submodules

    def list_files(self, root: str) -> tuple[list[FileEntry], list[UnavailableFile]]:
        """List the files under `root`. A symlink that leaves the tree keeps the kind `link`."""
        files, unavailable = [], []
        for path, item in self._walk_directory(root, lambda _path, _node: True):
            if isinstance(item, FileEntry):
                files.append(item._replace(path=path))
            elif isinstance(item, Submodule):
                reason = f"the submodule `{item.url}` is on another host, or could not be fetched"
                unavailable.append(UnavailableFile(path, reason))
            else:
                unavailable.append(UnavailableFile(path, item))
        return files, unavailable

    def _walk_directory(
        self, root: str, should_enter: Callable[[str, Node], bool]
    ) -> Iterator[tuple[str, FileEntry | Submodule | str]]:
        """Yield each path with its file, its unfetched submodule, or its symlink's defect."""
        if not isinstance(directory := self.find_node(root), dict):
            return
        root_parts, symlinked_count = self._resolve_path(root.split("/"))[0], 0
        # A directory with its path prefix, its real path, and the symlinks that led to it.
        pending: list[tuple[str, list[str], Directory, tuple[list[str], ...]]]
        pending = [("", root_parts, directory, ())]
        while pending:
            prefix, parent_parts, directory, symlinks = pending.pop()
            symlinked_count += len(directory) if symlinks else 0
            if symlinked_count > _MAX_SYMLINKED_ENTRIES:
                raise LimitExceededError(
                    f"the source's symlinks expand to more than {_MAX_SYMLINKED_ENTRIES:,} entries"
                )
            for name, node in list(directory.items()):
                path, parts, followed = prefix + name, [*parent_parts, name], symlinks
                target: Node | str = node
                if isinstance(node, FileEntry) and node.kind == "link":
                    followed = (*symlinks, parts)
                if followed is not symlinks or (
                    isinstance(node, Submodule) and should_enter(path, node)
                ):
                    parts, target = self._dereference_node(parts, node)
                if not isinstance(target, dict):
                    yield path, target
                elif followed is not symlinks and any(s[: len(parts)] == parts for s in followed):
                    yield path, "its symlink points to a directory that contains it"
                elif should_enter(path, target):
                    pending.append((f"{path}/", parts, target, followed))

    def _dereference_node(self, parts: list[str], node: Node) -> tuple[list[str], Node | str]:
        try:
            return self._resolve_path(parts)
        except SourceNotFoundError:
            return parts, node if isinstance(node, Submodule) else "its symlink is broken"
        except _SymlinkEscapeError:
            return parts, node

    def _resolve_path(self, parts: Sequence[str]) -> tuple[list[str], Node]:
        """Return the real path and its node, as `realpath` would inside a checkout."""
        remaining, symlink_count = list(reversed(parts)), 0
        real_parts: list[str] = []
        nodes: list[Node] = [self._root]
        while remaining:
            name, parent = remaining.pop(), nodes[-1]
            if name in ("", "."):
                continue
            if name == "..":
                if not real_parts:
                    raise _SymlinkEscapeError(name)
                del real_parts[-1], nodes[-1]
                continue
            if not isinstance(parent, dict) or (node := parent.get(name)) is None:
                raise SourceNotFoundError(name)
            if isinstance(node, Submodule):
                if (entries := node.fetch_entries()) is None:
                    raise SourceNotFoundError(name)
                node = parent[name] = _build_directory(entries)
            if isinstance(node, FileEntry) and node.kind == "link":
                symlink_count += 1
                if symlink_count > _MAX_SYMLINK_DEPTH or node.size > MAX_PATH_BYTES:
                    raise SourceNotFoundError(name)
                target = node.read().decode(errors="surrogateescape")
                if target.startswith("/"):
                    raise _SymlinkEscapeError(name)
                remaining += reversed(target.split("/"))
            else:
                real_parts.append(name)
                nodes.append(node)
        return real_parts, nodes[-1]


def join_path(*parts: str) -> str:
    return "/".join(filter(None, parts))


def list_parents(path: str) -> list[str]:
    """List the ancestors of `path`, starting with the root, which is the empty string."""
    parts = path.split("/") if path else []
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def _build_directory(entries: Iterable[tuple[str, FileEntry | Submodule]]) -> Directory:
    root: Directory = {}
    for path, entry in entries:
        *parents, name = path.split("/")
        directory: Node = root
        for parent in parents:
            if isinstance(directory, dict):
                directory = directory.setdefault(parent, {})
        is_unsafe = not {"", ".", ".."}.isdisjoint((*parents, name))
        if is_unsafe or not isinstance(directory, dict) or name in directory:
            raise SkillwardError(f"the source has an invalid or duplicate path `{path}`")
        directory[name] = entry
    return root
