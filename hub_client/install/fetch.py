"""The fetch stage: obtain each entry's files, and verify everything that the entry claims."""

import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hub_client.install.context import InstallContext
from hub_client.install.file_operations import FileOperationPlanner
from hub_client.install.models import ErrorsByName, FetchedSkill, capture_error
from hub_client.install.plan import FetchedPlan, InstallPlan
from hub_client.install.plugins import map_skill_directories
from hub_client.install.recalls import refresh_recalls
from hub_client.project.checkout import restore_locked_form
from hub_client.project.drift import read_copy
from hub_client.project.lockfile import LockedPlugin, LockEntry, is_starter
from hub_client.registry.client import Registry
from hub_client.resolution.recall_checker import RecallChecker
from hub_client.resolution.recall_refresh import get_recall_root
from hub_client.resolution.registries import get_entry_registry
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.models import LazySkill, Skill
from hub_core.skill.names import SkillId
from hub_core.skill.paths import SKILL_FILE
from hub_core.starter import list_starter_directories, load_starter_skill

if TYPE_CHECKING:
    from hub_core.trust.records import ReleaseRecord
    from hub_core.trust.verify import VerifiedRelease

_LOCK_HINT = "find out who changed the lockfile, and restore it from version control"
_OFFLINE_HINT = "run the command once without `--offline`"

_OwnerPins = dict[tuple[str | None, str], set[str | None]]  # by registry root and owner


def fetch_plan(
    context: InstallContext, plan: InstallPlan, planner: FileOperationPlanner
) -> FetchedPlan:
    errors: ErrorsByName = {}
    # A disabled skill that does not change needs no files.
    entries = {
        name: entry
        for name, entry in plan.pending.items()
        if entry.enabled or entry != context.lock.get(name)
    }
    for name, entry in entries.items():
        with capture_error(errors, name):
            _check_same_registry(context, name, entry)
    entries = {name: entry for name, entry in entries.items() if name not in errors}
    refresh_recalls(context, entries.values())
    checker = RecallChecker(context.refresher)
    skills, unfetched = {}, {}
    for name, entry in entries.items():
        with capture_error(errors, name):
            checker.check_entry(name, entry, context.scope.global_flag)
            if error := context.refresher.get_error(get_recall_root(entry)):
                raise error
            if name in plan.requests and (skill := plan.requests[name].skill):
                context.store.save_skill(skill)
                skills[name] = FetchedSkill(_attach_manifest(name, entry, skill), skill, None)
            elif skill := _open_installed_skill(context, planner, name, entry):
                skills[name] = FetchedSkill(entry, skill, entry.signer)
            else:
                unfetched[name] = entry
    fetched_skills, fetch_errors = fetch_skills(context, unfetched)
    skills, errors = fetched_skills | skills, errors | fetch_errors
    for name, fetched in skills.items():
        with capture_error(errors, name):
            checker.check_entry(
                name, fetched.entry, context.scope.global_flag
            )  # now also by content
            _check_trust_level(context, name, fetched.entry)
    skills = {name: fetched for name, fetched in skills.items() if name not in errors}
    pending = plan.pending | {name: fetched.entry for name, fetched in skills.items()}
    plan = dataclasses.replace(plan, pending=pending).reject(context.build_failures(errors))
    return FetchedPlan(plan, skills)


def fetch_skills(
    context: InstallContext, entries: Mapping[str, LockEntry]
) -> tuple[dict[str, FetchedSkill], ErrorsByName]:
    skills: dict[str, FetchedSkill] = {}
    errors: ErrorsByName = {}
    groups: dict[str, dict[str, LockEntry]] = {}
    for name, entry in entries.items():
        with capture_error(errors, name):
            if skill := _load_without_registry(context, name, entry):
                entry_with_files = _attach_manifest(name, entry, skill)
                skills[name] = FetchedSkill(entry_with_files, skill, entry.signer)
            else:
                groups.setdefault(entry.registry_key, {})[name] = entry
    for group in groups.values():
        try:
            downloaded, download_errors = _download_skills(context, group)
        except SkillwardError as error:
            downloaded, download_errors = {}, dict.fromkeys(group, error)
        skills, errors = skills | downloaded, errors | download_errors
    return skills, errors


def load_local_copy(context: InstallContext, name: str, entry: LockEntry) -> Skill | None:
    """Return the files with the entry's digest, from the store or an agent's directory."""
    if skill := context.store.load_skill(entry.digest):
        return skill
    for directory in context.scope.list_skill_directories(name, entry) if entry.files else ():
        if skill := read_copy(directory, entry.manifest):
            return skill
    return None


def _open_installed_skill(
    context: InstallContext, planner: FileOperationPlanner, name: str, entry: LockEntry
) -> Skill | None:
    """An intact skill with a cached report passes the gate without its archive being read."""

    def load_skill() -> Skill:
        if skill := load_local_copy(context, name, entry):
            return skill
        raise SkillwardError(
            f"the files of `{name}` changed while this command ran", hint="run the command again"
        )

    if entry.is_published and not context.store.was_verified(entry):
        return None
    manifest = planner.find_intact_manifest(name, entry)
    return LazySkill(manifest, load_skill) if manifest and SKILL_FILE in manifest.entries else None


def _check_same_registry(context: InstallContext, name: str, entry: LockEntry) -> None:
    record = context.state.installed.get(name)
    if record is None or (old := record.entry).origin == entry.origin:
        return
    if old.registry_key and old.skill == entry.skill:
        try:
            get_entry_registry(context.registries, entry)
        except SkillwardError as error:
            raise TrustError(
                f"the lockfile now resolves `{entry.skill}` from another registry",
                details={
                    "before": f"{old.location} {old.root}",
                    "now": f"{entry.location} {entry.root}",
                },
                hint=error.hint,
            ) from error
    if context.lock.get(name, old).origin == entry.origin:
        context.reporter.warn(f"`{name}` was {old.label} ({old.level}), and is now {entry.label}")


def _check_trust_level(context: InstallContext, name: str, entry: LockEntry) -> None:
    """Refuse a drop in trust level, whether a registry or an edited lockfile causes it."""
    record = context.state.installed.get(name)
    for old in filter(None, (record.entry if record else None, context.lock.get(name))):
        if old.origin == entry.origin and old.signer and not entry.signer:
            raise TrustError(
                f"{entry.label} is only registry-attested, and {old.version} was publisher-signed",
                hint="ask its publisher to sign the release",
            )


def _attach_manifest(name: str, entry: LockEntry, skill: Skill) -> LockEntry:
    skills = map_skill_directories(name, entry, skill)
    if not entry.files:
        declared_name = "" if skill.document.name == name else skill.document.name
        plugin = None if skills is None else replace(entry.plugin or LockedPlugin(), skills=skills)
        return replace(entry, files=tuple(skill.manifest.lines), name=declared_name, plugin=plugin)
    if (entry.manifest.digest, entry.plugin and entry.plugin.skills) != (skill.digest, skills):
        raise TrustError(f"the files of {entry.label} do not match the lockfile")
    return entry


def _load_without_registry(context: InstallContext, name: str, entry: LockEntry) -> Skill | None:
    """Return None if the entry must be downloaded from its registry."""
    skill = load_local_copy(context, name, entry)
    if skill and (not entry.is_published or context.store.was_verified(entry)):
        return skill
    if entry.source == "builtin":
        return _load_built_in(context, name, entry)
    if context.options.offline and entry.location and entry.source != "path":
        if not skill:
            raise SkillwardError(f"{entry.label} is not in the cache", hint=_OFFLINE_HINT)
        raise TrustError(
            f"the lockfile's signature of {entry.label} has not been verified on this machine",
            hint=_OFFLINE_HINT,
        )
    return None if entry.is_published else _load_from_source(context, entry)


def _load_from_source(context: InstallContext, entry: LockEntry) -> Skill:
    from hub_client.sources.loader import load_locked_skill

    skill = load_locked_skill(context.scope, entry)
    skill = restore_locked_form(skill, entry.manifest) if entry.source == "path" else skill
    if skill.digest != entry.digest:
        raise TrustError(
            f"the digest of `{entry.location}` does not match the lockfile",
            details={"lockfile": entry.digest, "found": skill.digest},
            hint=f"to review and install its current files, run "
            f"`skillward update{context.scope.global_flag}`",
        )
    context.store.save_skill(skill)
    return skill


def _load_built_in(context: InstallContext, name: str, entry: LockEntry) -> Skill:
    flag, requirement = context.scope.global_flag, context.config.skills.get(name)
    if (shipped := _find_starter_skill(entry.skill)) is None:
        raise SkillwardError(
            f"this version of skillward does not include the built-in skill `{entry.skill}`",
            hint=f"upgrade skillward, or run `skillward remove{flag} {name}`",
        )
    skill = restore_locked_form(shipped, entry.manifest)
    if (skill.digest, skill.document.dependencies) == (entry.manifest.digest, entry.dependencies):
        context.store.save_skill(skill)
        context.store.record_verification(entry)
        return skill
    version = skill.document.version
    is_fixed = requirement and (requirement.pinned or requirement.range)
    command = f"install{flag} {entry.skill}@{version}" if is_fixed else f"update{flag} {name}"
    hint = f"to review and install the shipped version, run `skillward {command}`"
    # Another version number means another version of skillward. The same number means an edit.
    if version != entry.version:
        message = f"the lockfile has {entry.label}, and this version of skillward ships {version}"
        raise SkillwardError(message, hint=hint)
    raise TrustError(
        f"the lockfile's digest of {entry.label} does not match the built-in skill",
        details={"lockfile": entry.digest, "built in": skill.digest},
        hint=hint,
    )


def _find_starter_skill(skill: str) -> Skill | None:
    directory = list_starter_directories().get(SkillId.parse(skill).name)
    return load_starter_skill(directory) if directory else None


def _download_skills(
    context: InstallContext, entries: dict[str, LockEntry]
) -> tuple[dict[str, FetchedSkill], ErrorsByName]:
    """All of `entries` belong to one registry."""
    from hub_client.http.concurrency import map_concurrently

    registry = get_entry_registry(
        context.registries, next(iter(entries.values())), allow_unconfigured=True
    )
    skill_ids = {name: SkillId.parse(entry.skill) for name, entry in entries.items()}
    registry.index.fetch_skills(skill_ids.values())
    errors: ErrorsByName = {}
    records: dict[str, ReleaseRecord] = {}
    owner_pins: _OwnerPins = {}
    for locked in context.lock.values():
        owner_pins.setdefault((locked.root, locked.skill.partition("/")[0]), set()).add(locked.keys)
    for name, entry in entries.items():
        with capture_error(errors, name):
            records[name] = _fetch_release_record(registry, entry, owner_pins)
    releases = [(skill_ids[name], record) for name, record in records.items()]
    with context.reporter.track_progress("Downloading", len(releases)) as advance:
        downloads = dict(zip(records, registry.index.try_download(releases, advance), strict=True))

    def store_download(name: str) -> FetchedSkill | None:
        with capture_error(errors, name):
            if isinstance(download := downloads[name], SkillwardError):
                raise download
            return _store_release(context, name, entries[name], download)
        return None

    stored = zip(records, map_concurrently(store_download, list(records)), strict=True)  # I/O-bound
    for name, record in records.items():
        if record.state == "yanked":
            reason = f": {record.reason}" if record.reason else ""
            context.reporter.warn(f"{entries[name].label} was yanked{reason}")
    skills = {name: fetched for name, fetched in stored if fetched}
    return skills, {name: errors[name] for name in entries if name in errors}


def _fetch_release_record(
    registry: Registry, entry: LockEntry, owner_pins: _OwnerPins
) -> "ReleaseRecord":
    skill_id = SkillId.parse(entry.skill)
    if entry.root != registry.root:
        raise TrustError(f"{entry.label} is locked to another machine's embedded registry")
    releases = registry.index.fetch_skill(skill_id).releases
    record = next((release for release in releases if release.version == entry.version), None)
    if not record or (record.digest, record.dependencies) != (entry.digest, entry.dependencies):
        raise TrustError(
            f"the lockfile's digest of {entry.label} does not match registry `{registry.name}`",
            details={"lockfile": entry.digest, "registry": record.digest if record else "none"},
            hint=_LOCK_HINT,
        )
    # A new release must match every pin that the project has for its owner.
    chain = registry.index.fetch_key_chain(skill_id.owner)
    for pin in {entry.keys} if entry.files else owner_pins.get((entry.root, skill_id.owner), ()):
        registry.pins.check_lockfile_pin(chain, pin)
    return record


def _store_release(
    context: InstallContext, name: str, entry: LockEntry, release: "VerifiedRelease"
) -> FetchedSkill:
    skill = release.skill
    if not entry.files:
        entry = replace(entry, signer=release.signer, keys=release.chain_pin)
        shipped = _find_starter_skill(entry.skill) if is_starter(entry.skill) else None
        if shipped and shipped.digest == skill.digest:
            entry = replace(entry, source="builtin", root=None, signer=None, keys=None)
    elif entry.signer != release.signer:
        raise TrustError(
            f"the lockfile's signer of {entry.label} does not match the release's signer",
            details={"lockfile": entry.signer or "none", "signed by": release.signer or "none"},
            hint=_LOCK_HINT,
        )
    context.store.save_skill(skill)
    context.store.record_verification(entry)
    return FetchedSkill(_attach_manifest(name, entry, skill), skill, release.signer)
