"""`outdated`: the skills that have a newer version, and the newest that their ranges allow."""

from msgspec import Struct, field

from hub_client.install.context import InstallContext
from hub_client.install.models import ErrorsByName, capture_error
from hub_client.install.recalls import refresh_recalls
from hub_client.project.config import derive_requirement
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.lockfile import LockEntry, strip_selector
from hub_client.resolution.finder import CandidateFinder, get_entry_key
from hub_client.resolution.provider import SkillKey, find_newest_version
from hub_client.resolution.recall_checker import RecallChecker
from hub_client.resolution.recall_refresh import get_recall_root
from hub_core.errors import SkillwardError
from hub_core.skill.ranges import VersionRange, parse_range
from hub_core.skill.versions import parse_version


class OutdatedSkill(Struct, frozen=True):
    name: str
    source: str
    current: str
    allowed: str | None = field(name="wanted")  # the newest version that the ranges allow
    latest: str | None
    notes: list[str]


def find_outdated_skills(context: InstallContext) -> tuple[list[OutdatedSkill], ErrorsByName]:
    lock, refresher = context.lock, context.refresher
    refresh_recalls(context, lock.values())
    finder, checker = CandidateFinder(lock, context.store, refresher), RecallChecker(refresher)
    keys_by_root: dict[str, list[SkillKey]] = {}
    for name, entry in lock.items():
        if entry.is_published and not refresher.get_error(entry.registry_key):
            keys_by_root.setdefault(entry.registry_key, []).append(get_entry_key(name, entry))
    ranges, rows, errors = collect_version_ranges(context), [], ErrorsByName()
    for keys in keys_by_root.values():
        with capture_error(errors, ""):
            finder.prefetch_records(keys)
    for name, entry in sorted(lock.items()):
        with capture_error(errors, name):
            if error := refresher.get_error(get_recall_root(entry)):
                raise error
            recall = checker.find_recall(entry)
            if entry.is_published:
                row = _check_registry(finder, name, entry, ranges[name])
            else:
                try:
                    row = _check_source(context, name, entry)
                except SkillwardError:
                    if not recall:  # a source may stop serving a skill that it recalls
                        raise
                    row = OutdatedSkill(name, entry.location, entry.release, None, None, [])
            if recall:
                row.notes.insert(0, f"{recall.state}: {recall.reason}")
            if row.notes or {row.allowed, row.latest} != {row.current}:
                if name in context.config.skills and context.config.skills[name].pinned:
                    row.notes.append("pinned")
                rows.append(row)
    return rows, errors


def collect_version_ranges(context: InstallContext) -> dict[str, list[VersionRange]]:
    """Return the ranges on each locked skill: the user's, and those of its dependents."""
    graph = DependencyGraph(context.lock)
    ranges: dict[str, list[VersionRange]] = {name: [] for name in context.lock}
    for name, entry in context.lock.items():
        if (requirement := context.config.skills.get(name)) and requirement.kind == "registry":
            ranges[name].append(parse_range(requirement.range))
        for skill, version_range in entry.dependencies.items():
            if provider := graph.find_provider(entry, skill):
                ranges[provider].append(parse_range(version_range))
    return ranges


def _check_registry(
    finder: CandidateFinder, name: str, entry: LockEntry, ranges: list[VersionRange]
) -> OutdatedSkill:
    candidates = finder.find_candidates(key := get_entry_key(name, entry))
    allowed, latest = find_newest_version(candidates, *ranges), find_newest_version(candidates)
    notes = list(filter(None, [finder.yanked.get((key, entry.version))]))
    if reason := finder.deprecations.get(key):
        notes.append(f"deprecated: {reason}")
    if allowed == entry.version and finder.get_entry(key, allowed).digest != entry.digest:
        notes.append("this version of skillward ships other files")
    # A pre-release can be newer than the latest stable version.
    if allowed and latest and parse_version(allowed) > parse_version(latest):
        latest = allowed
    return OutdatedSkill(name, entry.skill, entry.version, allowed, latest, notes)


def _check_source(context: InstallContext, name: str, entry: LockEntry) -> OutdatedSkill:
    from hub_client.sources.clawhub import ClawHubClient, ClawHubRef
    from hub_client.sources.loader import load_requirement

    newest = load_requirement(context.scope, derive_requirement(entry), entry.name or name).entry
    is_changed = newest.digest != entry.digest
    allowed = latest = newest.release if is_changed else entry.release
    notes = ["its files changed"] if is_changed and allowed == entry.release else []
    if newest.location != entry.location:
        notes.append(f"moved to {newest.location}")
    unversioned = strip_selector(entry.source, entry.location)
    if entry.source == "clawhub" and unversioned != entry.location:
        latest = ClawHubClient().resolve_reference(ClawHubRef.parse(unversioned)).version
    return OutdatedSkill(name, entry.location, entry.release, allowed, latest, notes)
