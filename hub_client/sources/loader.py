"""Loading unsigned skills: from directories, git repositories, downloads and ClawHub."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry, SourceKind
from hub_client.project.scope import InstallScope
from hub_client.project.store import ArchiveStore
from hub_client.sources.arguments import Syntax
from hub_client.sources.clawhub import SKILL_CARD_FILE, ClawHubClient, ClawHubRef
from hub_client.sources.download import DownloadSource, download_tree
from hub_client.sources.git import GitSource, create_no_skill_error, fetch_commit_cached
from hub_client.sources.layout import summarize_skills
from hub_client.sources.local import list_local_skills
from hub_client.sources.locations import LocationKey
from hub_client.sources.models import (
    DiscoveredSkill,
    LoadedSkill,
    SourceListing,
    build_loaded_skill,
)
from hub_client.sources.outside_references import list_bundled_paths
from hub_client.sources.packing import pack_for_install, pack_locked_skill
from hub_client.sources.plugins import load_locked_plugin, load_required_plugin
from hub_client.sources.selection import find_named_skills
from hub_client.sources.source_strings import Interpretation, list_interpretations
from hub_client.sources.tree import (
    SourceNotFoundError,
    SourceTree,
    UnavailableFile,
    join_path,
    list_parents,
)
from hub_client.sources.well_known import (
    IndexedSkill,
    SkillIndex,
    download_indexed_skill,
    find_index,
)
from hub_core.errors import InvalidSkillError, SkillwardError, TrustError
from hub_core.skill.entries import FileEntry
from hub_core.skill.loader import is_skill_file
from hub_core.skill.models import Skill
from hub_core.skill.names import normalize_name, slugify
from hub_core.skill.paths import SKILL_FILE

_HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)


def list_source(
    scope: InstallScope, source: Requirement, syntax: Syntax, *, full_depth: bool = False
) -> SourceListing:
    """`source` is a result of `parse_source`."""
    if source.kind == "registry":
        raise SkillwardError(
            f"`{source.source}` is not a repository, a URL or a directory",
            hint="write a GitHub repository as `owner/repo`, and a directory as `./path`",
        )
    if source.kind == "path":
        uses_layout = syntax == "add"
        return list_local_skills(
            scope, source.source, full_depth=full_depth, uses_layout=uses_layout
        )
    return list_remote_skills(source.source, syntax, full_depth=full_depth)


def list_remote_skills(text: str, syntax: Syntax, *, full_depth: bool = False) -> SourceListing:
    """List the first interpretation of `text` that exists, or raise the first one's error."""
    errors: list[SkillwardError] = []
    is_git_unreachable = False
    for interpretation in list_interpretations(text, syntax):
        if is_git_unreachable and isinstance(interpretation.source, GitSource):
            continue
        try:
            return _list_interpretation(interpretation, full_depth)
        except TrustError:
            raise
        except SkillwardError as error:
            errors.append(error)
            is_git_unreachable = "git" in error.details
    raise errors[0]


def load_requirement(
    scope: InstallScope, requirement: Requirement, declared_name: str = ""
) -> LoadedSkill:
    """Load the current revision of an unpublished skill or plugin."""
    assert requirement.kind != "registry"
    if requirement.plugin:
        return load_required_plugin(scope, requirement.kind, requirement.source, requirement.plugin)
    return load_single_skill(scope, requirement.kind, requirement.source, declared_name)


def load_single_skill(
    scope: InstallScope, kind: SourceKind, location: str, declared_name: str = ""
) -> LoadedSkill:
    """Load a requirement's skill. Its entry keeps `location` as skillward.toml spells it.

    If a git skill is no longer at `location`, it is found by `declared_name`, at a new location.
    """
    try:
        listing = list_stored_source(scope, kind, location)
    except SourceNotFoundError:
        if kind == "git" and (moved := _find_moved_skill(location, declared_name)):
            return moved.load_skill()
        raise
    skills = [skill for skill in listing.skills if not skill.exclusion_reason]
    skills = [skill for skill in listing.skills if not skill.path] or skills or listing.skills
    if len(skills) != 1:
        raise InvalidSkillError(
            f"`{location}` contains {len(skills)} skills; expected 1",
            hint="specify one skill's directory",
        )
    skill = skills[0].load_skill()
    return skill._replace(entry=replace(skill.entry, location=location))


def list_stored_source(scope: InstallScope, kind: SourceKind, location: str) -> SourceListing:
    """List a `location` from skillward.toml or the lockfile, which has only one interpretation."""
    if kind == "path":
        return list_local_skills(scope, location)
    if kind == "clawhub":
        return _list_clawhub_skill(ClawHubRef.parse(location))
    if kind == "download":
        return _list_download(DownloadSource.parse(location), full_depth=False)
    return _list_repository(GitSource.parse(location), full_depth=False)


def load_locked_skill(scope: InstallScope, entry: LockEntry) -> Skill:
    """Load the revision that `entry` locks. The caller verifies its digest."""
    if entry.plugin and entry.plugin.name:
        return load_locked_plugin(scope, entry, entry.plugin)
    if entry.source == "git":
        source = GitSource.parse(entry.location)
        commit, tree, read_lfs_object = fetch_commit_cached(source.url, entry.commit or "")
        if not (directories := tree.find_skill_directories(source.path)[0]):
            raise create_no_skill_error(source, commit)
        return pack_locked_skill(tree, directories[0], entry.manifest, read_lfs_object)
    if entry.source == "clawhub":
        ref = ClawHubRef.parse(entry.location)._replace(version=entry.version)
        has_card = SKILL_CARD_FILE in entry.manifest.entries
        skill = ClawHubClient().fetch_skill(ref, follow_alias=True, keep_card=has_card).packed.skill
        if skill.digest == entry.digest:
            ArchiveStore().record_verification(entry)
        return skill
    loaded = load_single_skill(scope, entry.source, entry.location)
    return loaded.on_disk or loaded.packed.skill


def is_same_skill(old: LockEntry, new: LockEntry) -> bool:
    """Whether `new` is at the location of `old`, or `old` has moved within its repository."""
    old_key, new_key = LocationKey.from_entry(old), LocationKey.from_entry(new)
    if old.source != "git" or old.plugin or new.plugin or old_key[:2] != new_key[:2]:
        return old.origin == new.origin
    if old_key == new_key:
        return True
    source = GitSource.parse(new.location)
    return not fetch_commit_cached(source.url, source.ref).tree.find_node(old_key.path)


def _list_interpretation(interpretation: Interpretation, full_depth: bool) -> SourceListing:
    source, skill_name, anchor = interpretation
    if isinstance(source, ClawHubRef):
        return _list_clawhub_skill(source)
    if isinstance(source, DownloadSource):
        listing = _list_download(source, full_depth)
    else:
        listing = _list_repository(source, full_depth)
        if anchor and not _has_readme_anchor(fetch_commit_cached(source.url, "").tree, anchor):
            raise SourceNotFoundError(f"the README has no anchor `{anchor}`")
    if skill_name:
        find_named_skills(listing.skills, skill_name)  # raises, so that a ref can be tried
    return listing._replace(skill_name=skill_name)


def _has_readme_anchor(tree: SourceTree, anchor: str) -> bool:
    headings = _HEADING.findall(tree.read_file("README.md").decode(errors="replace"))
    anchors = {normalize_name(slugify(text)) for text in (*headings, "readme", "readme-ov-file")}
    return normalize_name(slugify(anchor)) in anchors


def _list_repository(source: GitSource, full_depth: bool) -> SourceListing:
    commit, tree, read_lfs_object = fetch_commit_cached(source.validate().url, source.ref)

    def load_skill(path: str) -> LoadedSkill:
        packed, unavailable = pack_for_install(tree, path, read_lfs_object)
        location = source._replace(path=path).location
        return build_loaded_skill(packed, "git", location, commit=commit, unavailable=unavailable)

    listing = SourceListing("git", source.location, [])
    listing = _list_tree(listing, tree, source.path, load_skill, full_depth)
    if not listing.skills:
        error = create_no_skill_error(source, commit)
        error.details = {f"submodule {path}": url for path, url in listing.unsearched_submodules}
        raise error
    return listing


def _list_download(source: DownloadSource, full_depth: bool) -> SourceListing:
    def load_skill(tree: SourceTree, location: str, path: str) -> LoadedSkill:
        packed, unavailable = pack_for_install(tree, path)
        if list(tree.find_node("") or ()) == [SKILL_FILE]:
            paths = list_bundled_paths(tree.read_file(SKILL_FILE))
            unavailable = [UnavailableFile(p, "the download has only SKILL.md") for p in paths]
        return build_loaded_skill(packed, "download", location, unavailable=unavailable)

    def load_indexed_skill(index: SkillIndex, skill: IndexedSkill) -> LoadedSkill:
        location = DownloadSource(index.url, skill.name).location
        return load_skill(download_indexed_skill(index, skill), location, "")

    def load_archived_skill(path: str) -> LoadedSkill:
        return load_skill(download_tree(source.url), source._replace(path=path).location, path)

    if index := find_index(source.validate().url):
        name = source.path or index.selected_name
        skills = [
            DiscoveredSkill(s.name, partial(load_indexed_skill, index, s), s.name, s.description)
            for s in index.skills
            if name in ("", s.name)
        ]
        listing = SourceListing("download", DownloadSource(index.url, name).location, skills)
    else:
        listing, tree = SourceListing("download", source.location, []), download_tree(source.url)
        listing = _list_tree(listing, tree, source.path, load_archived_skill, full_depth)
    if not listing.skills:
        raise SourceNotFoundError(f"there is no skill at `{listing.location}`")
    return listing


def _list_tree(
    listing: SourceListing,
    tree: SourceTree,
    root: str,
    load_skill: Callable[[str], LoadedSkill],
    full_depth: bool,
) -> SourceListing:
    def read_skill_file(directory: str) -> bytes:
        node = tree.find_node(directory)
        names = sorted(filter(is_skill_file, node)) if isinstance(node, dict) else []
        return tree.read_file(join_path(directory, names[0])) if names else b""

    if isinstance(tree.find_node(root), FileEntry):  # a file selects the skill that contains it
        parents = list_parents(root)
        root = next(filter(read_skill_file, reversed(parents)), parents[-1])
    directories, submodules = tree.find_skill_directories(root)
    summaries = summarize_skills(
        [directory.removeprefix(root).lstrip("/") for directory in directories],
        lambda directory: read_skill_file(join_path(root, directory)),
        lambda path: tree.read_file(join_path(root, path)),
        full_depth,
    )
    skills = []
    for directory, name, description, reason in summaries:
        path = join_path(root, directory)
        label = name or tree.get_directory_name(path)
        reason = reason if directory else ""  # the source string names this skill
        skills.append(DiscoveredSkill(label, partial(load_skill, path), path, description, reason))
    return listing._replace(
        skills=skills,
        unsearched_submodules=submodules,
        has_path=lambda path: tree.find_node(path) is not None,
    )


def _find_moved_skill(location: str, declared_name: str) -> DiscoveredSkill | None:
    source = GitSource.parse(location)
    skills = _list_repository(source._replace(path=""), full_depth=False).skills
    matches = [skill for skill in skills if slugify(skill.label) == slugify(declared_name)]
    matches = [skill for skill in matches if not skill.exclusion_reason] or matches
    is_unambiguous = len({skill.load_skill().entry.digest for skill in matches}) == 1
    return matches[0] if is_unambiguous else None


def _list_clawhub_skill(ref: ClawHubRef) -> SourceListing:
    location = f"{ref}@{ref.version}" if ref.version else str(ref)
    skill = DiscoveredSkill(ref.slug, partial(_load_from_clawhub, ref))
    return SourceListing("clawhub", location, [skill])


def _load_from_clawhub(requested: ClawHubRef) -> LoadedSkill:
    ref, packed, suspicious, _ = ClawHubClient().fetch_skill(requested)
    location = f"{ref}@{requested.version}" if requested.version else str(ref)
    skill = build_loaded_skill(packed, "clawhub", location, version=ref.version, flagged=suspicious)
    # The receipt lets a later recall of this version match copies by content.
    ArchiveStore().record_verification(skill.entry)
    return skill
