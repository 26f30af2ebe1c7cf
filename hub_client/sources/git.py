"""Skills in git repositories, read from git's objects and never checked out.

Line-ending conversion, filters, attributes and hooks therefore do not apply, and a commit has the
same digest on every machine.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, Self
from urllib.parse import unquote

from hub_client.sources.git_repository import GitRepository
from hub_client.sources.packing import LfsReader, pack_directory
from hub_client.sources.tree import SourceNotFoundError, SourceTree, Submodule, list_parents
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.entries import FileEntry
from hub_core.skill.loader import PackedSkill

_SHORTHAND = "github:"
_GITHUB = "https://github.com/"
# The user part cannot start with a dash, nor can the host: ssh would take either as an option.
_URL = re.compile(
    r"(?P<url>(?:(?:https?|ssh|git)://(?:\w[^/\s]*@)?[\w\[][^/@\s]*/|file://"
    r"|\w[\w.-]*@\w[\w.-]*:|\w[\w.-]+:(?!:|//))"
    r"(?:(?<=/)@|[^@\x00-\x1f])+?)(?:(?<!/)@(?P<ref>.*))?"
)
_HOST = re.compile(r"(?:\w+://)?(?:[^/]*@)?([^/:]*)")
_LOOKS_LIKE_GIT = re.compile(r"git\+|github:|(?:https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:")
HTTP_ORIGIN = r"https?://(?:[^/@]*@)?"
# GitHub on any host or behind a proxy, and the `src` pages of Gitea and Bitbucket.
GITHUB_PAGE = re.compile(
    rf"(?P<url>(?:{HTTP_ORIGIN}(?:(?:.+/)?github\.com|[^/]+)/|[\w.-]+@[\w.-]+:)[^/]+/[^/@]+?)"
    r"(?:\.git)?/(?:tree|blob|commit|releases/tag|src/(?:branch|tag|commit)|src)"
    r"/(?P<ref_and_path>.+)(?<!\.git)"
)
_REF = re.compile(r"\w[^\s:~^?*\[\\\x00-\x1f]*")
_URL_USERINFO = re.compile(r"(?<=://)[^/]*@")


class GitSource(NamedTuple):
    url: str
    ref: str = ""  # a branch, tag or commit; empty for the default branch
    path: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `URL[@ref][#path]`, `github:owner/repo`, or the URL of a GitHub page."""
        url, _, path = text.strip().removeprefix("git+").partition("#")
        path = path.removeprefix("subdirectory=")
        if url.startswith(_SHORTHAND):
            url = _GITHUB + url.removeprefix(_SHORTHAND)
        # On other hosts, a repository's own path can look like a page.
        if url.startswith(_GITHUB) and (page := GITHUB_PAGE.fullmatch(url.partition("?")[0])):
            ref, _, path = page["ref_and_path"].partition("/")
            return cls(page["url"], unquote(ref), normalize_directory(unquote(path))).validate()
        return cls(*split_url_and_ref(url), normalize_directory(path)).validate()

    def validate(self) -> Self:
        """Also called right before running git, since a lockfile's fields are untrusted."""
        match = _URL.fullmatch(self.url)
        if not match or match["ref"] is not None:
            raise SkillwardError(
                f"`{self.url_for_lock}` is not a git URL",
                hint="write it as `https://git.example/team/skills.git@REF#PATH`",
            )
        if self.ref and not _REF.fullmatch(self.ref):
            raise SourceNotFoundError(f"`{self.ref}` is not a branch, tag or commit")
        if ".." in self.path.split("/"):
            raise SkillwardError(f"the directory `{self.path}` must not contain `..`")
        return self

    @property
    def url_for_lock(self) -> str:
        """The URL without credentials. Over HTTP, the user name can also be a token."""
        if self.url.startswith("ssh://"):
            return re.sub(r"(?<=://)([^/:@]*):[^/]*@", r"\1@", self.url)
        return self.url if self.url.startswith("file:") else _URL_USERINFO.sub("", self.url)

    @property
    def location(self) -> str:
        """The source as skillward.toml and the lockfile store it."""
        return f"{self.url_for_lock}{self.ref and '@'}{self.ref}{self.path and '#'}{self.path}"


class GitCommit(NamedTuple):
    id: str
    tree: SourceTree
    read_lfs_object: LfsReader


class GitSkill(NamedTuple):
    path: str  # empty for the repository root
    name: str  # the directory name
    commit: GitCommit

    def pack(self, exclude: Callable[[FileEntry], str | None] | None = None) -> PackedSkill:
        """Raise an error unless every file is available."""
        _, tree, read_lfs_object = self.commit
        packed, unavailable = pack_directory(tree, self.path, read_lfs_object, exclude)
        if unavailable:
            raise InvalidSkillError(
                f"`{unavailable[0].path}` is unavailable: {unavailable[0].reason}",
                hint="clone the repository with its submodules and LFS files, and use the clone",
            )
        return packed


class GitSkills(NamedTuple):
    commit: str
    skills: list[GitSkill]
    root_files: list[FileEntry]  # such as the repository's license


def is_git_url(text: str) -> bool:
    return bool(_LOOKS_LIKE_GIT.match(text.strip()))


def split_url_and_ref(text: str) -> tuple[str, str]:
    match = _URL.fullmatch(text)
    return (match["url"].rstrip("/"), match["ref"] or "") if match else (text, "")


def fetch_commit(url: str, ref: str) -> GitCommit:
    source = GitSource(url, ref).validate()
    repository = GitRepository(url, source.url_for_lock)
    commit = repository.fetch_commit(ref)
    name = re.split(r"[/:]", url)[-1].removesuffix(".git")
    tree = SourceTree(name, _iter_tree_entries(repository, url, commit))
    return GitCommit(commit, tree, repository.read_lfs_object)


fetch_commit_cached = cache(fetch_commit)


def fetch_git(source: GitSource) -> GitSkills:
    """Fetch every outermost skill at or below `source.path`."""
    commit = fetch_commit(source.validate().url, source.ref)
    directories = set(commit.tree.find_skill_directories(source.path)[0])
    if not directories:
        raise create_no_skill_error(source, commit.id)
    skills = [
        GitSkill(path, commit.tree.get_directory_name(path), commit)
        for path in sorted(directories)
        if directories.isdisjoint(list_parents(path))
    ]
    root = commit.tree.find_node("")
    assert isinstance(root, dict)
    return GitSkills(commit.id, skills, [n for n in root.values() if isinstance(n, FileEntry)])


def create_no_skill_error(source: GitSource, commit: str) -> SourceNotFoundError:
    location = f"under `{source.path}` " if source.path else ""
    return SourceNotFoundError(
        f"there is no SKILL.md {location}in `{source.url_for_lock}` at {commit[:12]}",
        hint=f"check the ref and the directory; `skillward add {source.url_for_lock} --list` "
        "lists the skills",
    )


def normalize_directory(text: str) -> str:
    parts = [part for part in text.strip().replace("\\", "/").split("/") if part not in ("", ".")]
    return "/".join(parts[:-1] if parts and parts[-1].lower() == "skill.md" else parts)


def _iter_tree_entries(
    repository: GitRepository, url: str, commit: str
) -> Iterator[tuple[str, FileEntry | Submodule]]:
    files, submodule_commits = repository.list_files(commit)
    yield from ((file.path, file) for file in files)
    urls = repository.read_submodule_urls(commit) if submodule_commits else {}
    for path, submodule_commit in submodule_commits.items():
        submodule_url = _resolve_submodule_url(url, urls.get(path, ""))
        fetch_entries = cache(partial(_fetch_submodule, url, submodule_url, submodule_commit))
        yield path, Submodule(GitSource(submodule_url).url_for_lock, fetch_entries)


def _resolve_submodule_url(parent_url: str, url: str) -> str:
    if not url.startswith(("./", "../")):
        return url
    for part in url.split("/"):
        if part == "..":
            parent_url = re.sub(r"/[^/:]*$|(?<=:)[^/:]*$", "", parent_url)
        elif part not in ("", "."):
            parent_url += part if parent_url.endswith(":") else f"/{part}"
    return parent_url


def _fetch_submodule(
    parent_url: str, url: str, commit: str
) -> list[tuple[str, FileEntry | Submodule]] | None:
    """A repository must not make git connect to a host that the user did not name."""
    if _HOST.findall(url)[0] != _HOST.findall(parent_url)[0]:
        return None
    try:
        repository = GitRepository(url, GitSource(url).validate().url_for_lock)
        return list(_iter_tree_entries(repository, url, repository.fetch_commit(commit)))
    except SkillwardError:
        return None
