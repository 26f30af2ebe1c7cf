"""Git's ignore rules for one directory, which also apply without a repository or git itself."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from posixpath import dirname
from typing import NamedTuple

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from hub_client.project.local_git import find_work_tree, query_git
from hub_core.skill.paths import SKILL_FILE


class _IgnoreFile(NamedTuple):
    name: str
    spec: GitIgnoreSpec
    prefix: str = ""  # from the file's directory down to the root, for a file above the root
    directory: str = ""  # from the root down to the file's directory, for one inside it


class GitIgnoreRules:
    """Paths are relative to the root, and a directory's path ends in a slash."""

    def __init__(self, read_file: Callable[[str], bytes], root: Path | None = None) -> None:
        self._read_file = read_file
        self._repository = root and find_work_tree(root)
        self._prefix = ""
        self._outer_files: list[_IgnoreFile] = []
        self._files_by_directory: dict[str, list[_IgnoreFile]] = {}
        if root and self._repository:
            self._prefix = _format_prefix(root, self._repository)
            self._outer_files = _read_outer_files(root, self._repository)
            if self.find_ignore_file(SKILL_FILE):
                # The user named an ignored directory, such as build output.
                self._outer_files = list(map(_drop_root_patterns, self._outer_files))
                self._files_by_directory.clear()

    @classmethod
    def from_directory(cls, root: Path) -> "GitIgnoreRules":
        return cls(lambda path: _read_optional_file(root / path), root.resolve())

    def find_ignore_file(self, path: str) -> str | None:
        """Return the name of the file that ignores `path`. Tracked paths are never ignored."""
        for file in self._list_files(dirname(path.rstrip("/"))):
            relative_path = file.prefix + path.removeprefix(file.directory)
            if file.spec.check_file(relative_path).include:
                return None if self._is_tracked(path) else file.name
            if is_negated(file.spec, relative_path):
                break
        return None

    def _is_tracked(self, path: str) -> bool:
        repository = self._repository
        return repository is not None and self._prefix + path in _list_tracked_paths(repository)

    def _list_files(self, directory: str) -> list[_IgnoreFile]:
        """The ignore files that apply in `directory`, highest precedence first."""
        if directory not in self._files_by_directory:
            files = self._list_files(dirname(directory)) if directory.strip("/") else None
            prefix = directory and f"{directory}/"
            name = f"{prefix}.gitignore"
            content = self._read_file(name)
            local_files = (
                [_IgnoreFile(name, parse_patterns(content), directory=prefix)] if content else []
            )
            self._files_by_directory[directory] = local_files + (files or self._outer_files)
        return self._files_by_directory[directory]


def parse_patterns(content: bytes) -> GitIgnoreSpec:
    """Skip invalid patterns, as git does."""
    patterns: list[GitIgnoreSpecPattern] = []
    for line in content.decode("utf-8-sig", "surrogateescape").splitlines():
        try:
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
        except ValueError:
            continue
    return GitIgnoreSpec(patterns, backend="simple")


def is_negated(spec: GitIgnoreSpec, path: str) -> bool:
    """Whether a `!` pattern matches `path` itself, and not only a parent directory."""
    result, parent = spec.check_file(path), dirname(path.rstrip("/"))
    if result.include is not False:
        return False
    return not parent or spec.check_file(f"{parent}/").index != result.index


def _read_outer_files(root: Path, repository: Path) -> list[_IgnoreFile]:
    parents = [parent for parent in root.parents if parent.is_relative_to(repository)]
    sources = [(parent / ".gitignore", parent) for parent in parents]
    sources += [(path, repository) for path in _find_exclude_files(repository)]
    return [
        _IgnoreFile(str(path), _read_patterns(path), _format_prefix(root, base))
        for path, base in sources
    ]


def _drop_root_patterns(file: _IgnoreFile) -> _IgnoreFile:
    patterns = [pattern for pattern in file.spec.patterns if not pattern.match_file(file.prefix)]
    return file._replace(spec=GitIgnoreSpec(patterns, backend="simple"))


def _format_prefix(directory: Path, base: Path) -> str:
    return "".join(f"{part}/" for part in directory.relative_to(base).parts)


def _read_optional_file(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


@cache
def _read_patterns(path: Path) -> GitIgnoreSpec:
    return parse_patterns(_read_optional_file(path))


@cache
def _find_exclude_files(repository: Path) -> list[Path]:
    local_file = query_git(repository, "rev-parse", "--git-path", "info/exclude").strip()
    global_file = query_git(repository, "config", "--path", "core.excludesFile").strip()
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return [
        repository / (local_file or ".git/info/exclude"),
        repository / (global_file or config_home / "git" / "ignore"),
    ]


@cache
def _list_tracked_paths(repository: Path) -> set[str]:
    """Tracked files and their parent directories."""
    paths = set(query_git(repository, "ls-files", "-z").split("\0"))
    return paths | {path[: i + 1] for path in paths for i, char in enumerate(path) if char == "/"}
