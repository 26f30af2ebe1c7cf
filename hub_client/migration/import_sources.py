"""Finding skills to import in a git repository, a directory or a ClawHub-compatible registry."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from hub_client.publish.exclusions import find_credential_reason
from hub_client.publish.prepare import find_sources, pack_source
from hub_client.sources.clawhub import PREFIX, SKILLS_SH_PREFIX, ClawHubClient, ClawHubRef
from hub_client.sources.git import GitSkill, GitSource, fetch_git, is_git_url
from hub_client.sources.licenses import LICENSE_FILE, detect_license
from hub_core.errors import SkillwardError
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.loader import PackedSkill

_AT = " at "  # separates an origin's location from its revision
_WILDCARD = "*"


class UpstreamSkill(NamedTuple):
    packed: PackedSkill
    origin: str
    license: str = ""  # of the repository or registry, for a skill that declares none
    version: str = ""
    flagged: bool = False  # marked as suspicious by its registry


class ImportCandidate(NamedTuple):
    """A skill that is read on demand, so that an invalid skill does not fail the others."""

    name: str  # the directory name or slug
    path: Path  # for messages
    read: Callable[[], UpstreamSkill]
    # Returns the origin without a download, so that an already imported skill is skipped.
    resolve_origin: Callable[[], str] | None = None


def strip_origin_revision(origin: str) -> str:
    """Return the location of `origin`, without its commit or version."""
    return origin if origin.startswith("directory ") else origin.rpartition(_AT)[0]


def find_candidates(text: str, clawhub_url: str | None) -> list[ImportCandidate]:
    if text.startswith((PREFIX, SKILLS_SH_PREFIX)):
        return _find_in_clawhub(ClawHubClient(clawhub_url), text)
    if is_git_url(text):
        return _find_in_git(GitSource.parse(text))
    return _find_in_directory(Path(text).expanduser())


def _find_in_directory(root: Path) -> list[ImportCandidate]:
    children = root.iterdir() if root.is_dir() else ()
    files = (f for f in children if LICENSE_FILE.fullmatch(f.name) and not f.is_symlink())
    license_name = detect_license((f.name, f.read_bytes()) for f in files if f.is_file())

    def read_skill(path: Path) -> UpstreamSkill:
        # Only the name is recorded: the origin is public, and the tree may move between runs.
        return UpstreamSkill(pack_source(path), f"directory {path.resolve().name}", license_name)

    paths = find_sources([root]).paths
    return [ImportCandidate(path.resolve().name, path, partial(read_skill, path)) for path in paths]


def _find_in_git(source: GitSource) -> list[ImportCandidate]:
    commit, skills, root_files = fetch_git(source)
    files = (f for f in root_files if f.kind == "file" and f.size <= MAX_FILE_BYTES)
    license_name = detect_license(
        (f.path, f.read()) for f in files if LICENSE_FILE.fullmatch(f.path)
    )

    def read_skill(skill: GitSkill) -> UpstreamSkill:
        origin = f"{source.url_for_lock}{skill.path and '#'}{skill.path}{_AT}{commit}"
        return UpstreamSkill(skill.pack(find_credential_reason), origin, license_name)

    return [ImportCandidate(s.name, Path(s.path or s.name), partial(read_skill, s)) for s in skills]


def _find_in_clawhub(client: ClawHubClient, text: str) -> list[ImportCandidate]:
    resolve = cache(client.resolve_reference)

    def resolve_origin(ref: ClawHubRef) -> str:
        return f"{client.url} {resolve(ref)}{_AT}{resolve(ref).version}"

    def read_skill(ref: ClawHubRef) -> UpstreamSkill:
        exact_ref, packed, suspicious, license_name = client.fetch_skill(resolve(ref))
        version = "" if exact_ref.is_github_backed else exact_ref.version  # not a commit id
        return UpstreamSkill(packed, resolve_origin(ref), license_name, version, suspicious)

    refs = _expand_wildcard(client, text) if text.endswith(_WILDCARD) else [ClawHubRef.parse(text)]
    return [
        ImportCandidate(r.slug, Path(str(r)), partial(read_skill, r), partial(resolve_origin, r))
        for r in refs
    ]


def _expand_wildcard(client: ClawHubClient, pattern: str) -> list[ClawHubRef]:
    """`clawhub:*` is every skill, and `clawhub:owner/*` every skill of one owner."""
    owner = ClawHubRef.parse(pattern.removesuffix(_WILDCARD) + "any").owner
    if pattern.removeprefix(PREFIX).rpartition("/")[2] != _WILDCARD:
        raise SkillwardError(f"`{pattern}` is not a valid pattern", hint=f"use `{PREFIX}owner/*`")
    refs = client.list_skills(owner)
    if owner and not all(ref.owner for ref in refs):
        raise SkillwardError(
            f"`{client.url}` does not list its skills by owner",
            hint=f"specify each skill as `{PREFIX}{owner}/SLUG`",
        )
    if not (refs := [ref for ref in dict.fromkeys(refs) if owner in ("", ref.owner)]):
        raise SkillwardError(f"`{client.url}` lists no skill for `{pattern}`")
    return sorted(refs)
