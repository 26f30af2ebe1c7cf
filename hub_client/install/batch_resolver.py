"""Resolving a batch of requests, and isolating those that cannot be satisfied."""

from collections.abc import Sequence

from msgspec.structs import replace

from hub_client.install.context import InstallContext
from hub_client.install.models import ErrorsByName, InstallRequest, capture_error
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.lockfile import LockEntry
from hub_client.resolution.finder import ANY, CandidateFinder, get_entry_key
from hub_client.resolution.provider import (
    Candidate,
    ResolutionError,
    SkillKey,
    VersionConstraint,
)
from hub_client.resolution.resolver import resolve_versions
from hub_core.errors import SkillwardError
from hub_core.skill.ranges import parse_range
from hub_core.skill.versions import parse_version


class BatchResolver:
    def __init__(self, context: InstallContext) -> None:
        self._context = context
        self._finder = CandidateFinder(
            context.lock, context.store, context.refresher, policy=context.policy
        )

    def resolve_requests(
        self, requests: Sequence[InstallRequest]
    ) -> tuple[list[InstallRequest], dict[str, LockEntry], ErrorsByName]:
        """Return the satisfiable requests, the entries that satisfy them, and the errors."""
        accepted: list[InstallRequest] = []
        entries, errors = dict(self._context.lock), self._prefetch_records(requests)
        groups = [[request for request in requests if request.name not in errors]]
        # Bisecting a failed group finds the few unsatisfiable requests of a large batch.
        while groups:
            group = groups.pop()
            try:
                entries = self._solve_requests([*accepted, *group]) if group else entries
                accepted += group
            except SkillwardError as error:
                if len(group) == 1:
                    errors[group[0].name] = error
                else:
                    groups += [group[len(group) // 2 :], group[: len(group) // 2]]
        for key, reason in self._finder.deprecations.items():
            self._context.reporter.warn(f"`{key.skill}` is deprecated: {reason}")
        requested = {request.name for request in accepted}
        for name, entry in entries.items():
            if name in requested or entry != self._context.lock.get(name):
                self._report_skipped_versions(get_entry_key(name, entry), entry, name in requested)
        return accepted, entries, errors

    def _report_skipped_versions(self, key: SkillKey, entry: LockEntry, is_requested: bool) -> None:
        finder, reporter = self._finder, self._context.reporter
        for version, reason in finder.recalled.get(key, {}).items():
            if parse_version(version) > parse_version(entry.version):
                reporter.warn(f"skipped `{entry.skill}` {version}, which was {reason}")
        if not is_requested:
            return
        for version, reason in list(finder.too_new.get(key, {}).items())[-1:]:
            if version != entry.version:
                reporter.note(f"`{entry.skill}` {version} is {reason}")
        if yank_reason := finder.yanked.get((key, entry.version)):
            reporter.warn(f"{entry.label} was {yank_reason}")
        latest = finder.latest.get(key)
        if latest and parse_version(latest) > parse_version(entry.version):
            reporter.note(f"`{entry.skill}` {latest} is newer than its range or tag allows")

    def _prefetch_records(self, requests: Sequence[InstallRequest]) -> ErrorsByName:
        """An unreachable registry is tried once, and fails all of its requests."""
        names_by_registry: dict[str, dict[SkillKey, str]] = {}
        errors: ErrorsByName = {}
        for request in requests:
            if request.entry is None:
                with capture_error(errors, request.name):
                    key = self._get_key(request)
                    names_by_registry.setdefault(key.registry, {})[key] = request.name
        for names in names_by_registry.values():
            try:
                self._finder.prefetch_records(names)
            except SkillwardError as error:
                errors |= dict.fromkeys(names.values(), error)
        return errors

    def _solve_requests(self, requests: list[InstallRequest]) -> dict[str, LockEntry]:
        lock, finder, configured = self._context.lock, self._finder, self._context.config.skills
        requested = {request.name: request for request in requests}
        closure = DependencyGraph(lock).compute_closure([*configured, *requested])
        in_use = {name: lock[name] for name in closure}
        known = {name: entry for name, entry in in_use.items() if name not in requested}
        known |= {request.name: request.entry for request in requests if request.entry}
        preferred = {
            get_entry_key(name, entry): finder.create_candidate(name, entry)
            for name, entry in known.items()
        }
        names = {get_entry_key(name, entry): name for name, entry in (in_use | known).items()}
        constraints: list[VersionConstraint] = []
        fixed: dict[SkillKey, Candidate] = {}
        unchanged_requests = [
            InstallRequest(name, requirement, lock[name])
            for name, requirement in configured.items()
            if name in lock and name not in requested
        ]
        for request in [*unchanged_requests, *requests]:
            key, requirement, entry = self._get_key(request), request.requirement, request.entry
            if names.setdefault(key, request.name) != request.name:
                raise SkillwardError(
                    f"`{key.skill}` is already installed as `{names[key]}`",
                    hint="to change its directory name, first run "
                    f"`skillward remove{self._context.scope.global_flag} {names[key]}`",
                )
            is_pinned = requirement and requirement.pinned
            if entry and (request.is_exact or is_pinned or not entry.is_published):
                fixed[key] = preferred[key]
            if requirement and requirement.kind == "registry":
                version_range = parse_range(requirement.range)
                is_tag_resolved = entry and version_range.tag
                constraints.append(
                    VersionConstraint(key, ANY if is_tag_resolved else version_range)
                )
            elif requirement or entry:
                constraints.append(VersionConstraint(key, ANY))
        try:
            candidates = resolve_versions(
                constraints, finder.find_candidates, preferred=preferred, fixed=fixed
            )
        except ResolutionError as conflict:
            raise finder.explain_conflict(conflict) from conflict

        entries = dict(lock)
        keys_by_name = {name: key for key, name in names.items() if key in candidates}
        for key, candidate in sorted(candidates.items()):
            name = names.get(key) or key.skill.partition("/")[2]
            if (other := keys_by_name.setdefault(name, key)) != key:
                raise SkillwardError(
                    f"`{key.skill}` is required, but directory `{name}` is used by `{other.skill}`",
                    hint="first choose a directory name: "
                    f"`skillward install {key.skill} --as NAME`",
                )
            entry = known.get(name)
            if entry is None or finder.create_candidate(name, entry)[:2] != candidate[:2]:
                requirement = requested[name].requirement if name in requested else None
                tag = parse_range(requirement.range).tag if requirement else ""
                entry = replace(finder.get_entry(key, candidate.version), tag=tag)
            entries[name] = entry
        return entries

    def _get_key(self, request: InstallRequest) -> SkillKey:
        if request.requirement and not request.entry:
            return self._finder.get_key(request.requirement)
        return get_entry_key(request.name, request.entry or self._context.lock[request.name])
