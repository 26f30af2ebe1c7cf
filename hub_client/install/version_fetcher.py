"""Fetching and verifying one version of a skill, without installing it."""

from hub_client.install.context import InstallContext
from hub_client.install.fetch import fetch_skills
from hub_client.install.models import FetchedSkill
from hub_client.install.outdated import collect_version_ranges
from hub_client.install.requests import check_reachable
from hub_client.project.config import Requirement, derive_requirement
from hub_client.project.lockfile import LockEntry
from hub_client.resolution.finder import CandidateFinder, get_entry_key
from hub_client.resolution.provider import VersionConstraint, find_newest_version
from hub_client.sources.arguments import parse_source
from hub_client.sources.hints import suggest_github_prefix
from hub_client.sources.loader import list_source, load_requirement
from hub_client.sources.selection import list_selected_skills, select_single_skill
from hub_core.skill.names import SkillId
from hub_core.skill.ranges import parse_range


class VersionFetcher:
    def __init__(
        self, context: InstallContext, registry_name: str = "", skill_name: str = ""
    ) -> None:
        self._context = context
        self._lock = context.lock
        self._registry_name = registry_name
        self._skill_name = skill_name  # selects from a source that has several skills
        self.finder = CandidateFinder(
            context.lock, context.store, context.refresher, with_yanked=True
        )

    def fetch_installed_version(self, name: str) -> FetchedSkill:
        return self.fetch_entry(name, self._lock.get(name) or self._context.state.held[name].entry)

    def fetch_update(self, name: str) -> FetchedSkill:
        context, entry = self._context, self._lock[name]
        if held := context.state.find_held_update(name, entry):
            return self.fetch_entry(name, held)
        if not entry.is_published:
            return self.fetch_requirement(derive_requirement(entry))
        finder = CandidateFinder(context.lock, context.store, context.refresher)
        candidates = finder.find_candidates(key := get_entry_key(name, entry))
        allowed = find_newest_version(candidates, *collect_version_ranges(context)[name])
        version = find_newest_version(candidates) if allowed in (None, entry.version) else allowed
        return self.fetch_entry(name, finder.get_entry(key, version) if version else entry)

    def fetch_reference(self, text: str, default_skill_name: str = "") -> FetchedSkill:
        scope = self._context.scope
        with suggest_github_prefix("info", text):
            if (source := parse_source(scope, text)).kind == "registry":
                return self.fetch_requirement(source)
            check_reachable(self._context, source)
            listing = list_source(scope, source, "install")
        if not listing.skill_name and len(list_selected_skills(listing)) > 1:
            listing = listing._replace(skill_name=self._skill_name or default_skill_name)
        loaded = select_single_skill(listing).load_skill()
        return FetchedSkill(loaded.entry, loaded.packed.skill, None)

    def fetch_requirement(self, requirement: Requirement) -> FetchedSkill:
        if requirement.kind != "registry":
            loaded = load_requirement(self._context.scope, requirement)
            return FetchedSkill(loaded.entry, loaded.packed.skill, None)
        SkillId.parse(requirement.skill)
        key = self.finder.get_key(Requirement(requirement.source, self._registry_name))
        constraint = VersionConstraint(key, parse_range(requirement.range))
        return self.fetch_entry("", self.finder.find_best_entry(constraint))

    def fetch_entry(self, name: str, entry: LockEntry) -> FetchedSkill:
        skills, errors = fetch_skills(self._context, {name: entry})
        if errors:
            raise errors[name]
        return skills[name]
