"""`install`: building requests from the command's arguments, or from the project's files."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import detect_agents, get_install_root
from hub_client.install.context import InstallContext
from hub_client.install.models import (
    ErrorsByName,
    InstallRequest,
    RequestBatch,
    TargetOptions,
    capture_error,
)
from hub_client.project.config import Requirement, derive_requirement
from hub_client.project.dependency_graph import satisfies_range
from hub_client.project.lockfile import LockEntry, check_directory_name, is_starter
from hub_client.project.scope import InstallScope
from hub_client.resolution.registries import matches_required_registry
from hub_client.sources.arguments import parse_source
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.names import STARTER_OWNER, SkillId, slugify
from hub_core.skill.paths import SKILL_FILE
from hub_core.starter import list_starter_directories

if TYPE_CHECKING:
    from hub_client.sources.models import LoadedSkill

_URL_CREDENTIALS = re.compile(r"(?<=://)[^/]*@|\?[^#]*")  # the user information and the query
# Between them, their directories are read by most agents.
_COMMON_AGENTS = ("claude-code", "codex")

_NamesByLocation = dict[str, list[str]]


def build_install_batch(
    context: InstallContext, sources: Sequence[str], options: TargetOptions
) -> RequestBatch:
    """With no `sources`, the batch restores the project."""
    options = options._replace(agents=[*options.agents, *_list_implied_agents(context, options)])
    dirs = confirmed_dirs = _validate_targets(context.scope, options)
    collections: _NamesByLocation = {}
    if sources:
        requests, errors = _build_source_requests(context, sources, options, collections)
    else:
        requests, errors = _build_restore_requests(context)
        # Naming a directory that the project already uses confirms it, and adds no skill to it.
        in_use = {path for skill in context.config.skills.values() for path in skill.dirs}
        dirs = [path for path in dirs if path not in in_use]
    try:
        requests = [assign_targets(context, request, options.agents, dirs) for request in requests]
    except SkillwardError as error:
        return RequestBatch([], errors | {"": error})
    return RequestBatch(requests, errors, not sources, confirmed_dirs, collections)


def create_latest_request(
    context: InstallContext, name: str, requirement: Requirement
) -> InstallRequest:
    """Request the source's current version, regardless of the lockfile."""
    if requirement.kind == "registry":
        SkillId.parse(requirement.skill)
        return InstallRequest(name, requirement)
    from hub_client.sources.loader import load_requirement

    check_reachable(context, requirement)
    declared_name = (old.name or name) if (old := context.lock.get(name)) else ""
    loaded = load_requirement(context.scope, requirement, declared_name)
    if loaded.entry.location != requirement.source and not requirement.plugin:
        context.reporter.note(f"`{name}` has moved to `{loaded.entry.location}`")
        requirement = replace(requirement, source=loaded.entry.location)
    return _create_loaded_request(context, name, requirement, loaded)


def assign_targets(
    context: InstallContext,
    request: InstallRequest,
    extra_agents: Sequence[str] = (),
    extra_dirs: Sequence[str] = (),
) -> InstallRequest:
    """Add to the skill's own targets. The default is the project's, else the detected agents."""
    if (requirement := request.requirement) is None:
        return request
    has_targets = requirement.agents or requirement.dirs
    current = requirement if has_targets else context.lock.get(request.name) or requirement
    agents, dirs = {*current.agents, *extra_agents}, {*current.dirs, *extra_dirs}
    if not agents and not dirs:
        agents, dirs = set(context.config.agents), set(context.config.dirs)
    if not agents and not dirs:
        agents = {agent.name for agent in detect_agents(context.scope.project)}
    if not agents and not dirs:
        raise SkillwardError(
            "no target agent was detected",
            hint="specify an agent with `--agent`, such as claude-code, codex or cursor",
        )
    requirement = replace(requirement, agents=tuple(sorted(agents)), dirs=tuple(sorted(dirs)))
    return request._replace(requirement=requirement)


def _list_implied_agents(context: InstallContext, options: TargetOptions) -> list[str]:
    """`add` also works on a machine where no agent is detected."""
    if options.syntax != "add":
        return []
    if options.all_agents:
        return [*(agent.name for agent in detect_agents(context.scope.project)), *_COMMON_AGENTS]
    has_targets = any((options.agents, options.dirs, context.config.agents, context.config.dirs))
    if has_targets or detect_agents(context.scope.project):
        return []
    context.reporter.note(
        f"No agent was detected, so the targets are {' and '.join(_COMMON_AGENTS)}; "
        "`--agent` selects others"
    )
    return list(_COMMON_AGENTS)


def _build_restore_requests(context: InstallContext) -> tuple[list[InstallRequest], ErrorsByName]:
    scope, requests, errors = context.scope, [], ErrorsByName()
    if not scope.config_path.exists() and not scope.lock_path.exists():
        raise SkillwardError(
            f"there is nothing to restore: `{scope.base}` has no skillward.toml",
            hint="specify a skill, as in `skillward install starter/pr-review`, "
            "or find one with `skillward search`",
        )
    for name in context.config.skills:
        with capture_error(errors, name):
            requests.append(_create_configured_request(context, name))
    return requests, errors


def _build_source_requests(
    context: InstallContext,
    sources: Sequence[str],
    options: TargetOptions,
    collections: _NamesByLocation,
) -> tuple[list[InstallRequest], ErrorsByName]:
    if context.scope.project == Path.home().resolve() and not context.lock:
        context.reporter.warn(
            f"the project directory `{context.scope.project}` is the home directory; "
            "`-g` installs for this user"
        )
    requests: dict[str, InstallRequest] = {}
    errors: ErrorsByName = {}
    for source in sources:
        with capture_error(errors, _URL_CREDENTIALS.sub("", source)):
            for request in _iter_requests(context, source.strip(), options, errors, collections):
                with capture_error(errors, request.name):
                    _check_directory_is_free(context, request, requests.get(request.name))
                    requests[request.name] = request._replace(enable=True)
    return list(requests.values()), errors


def _iter_requests(
    context: InstallContext,
    text: str,
    options: TargetOptions,
    errors: ErrorsByName,
    collections: _NamesByLocation,
) -> Iterator[InstallRequest]:
    if text in context.config.skills and not Path(text).exists():
        yield _create_configured_request(context, text)
    elif (source := parse_source(context.scope, text, options.syntax)).kind == "registry":
        yield _create_registry_request(context, source, options)
    else:
        yield from _iter_listed_requests(context, source, options, errors, collections)


def _iter_listed_requests(
    context: InstallContext,
    source: Requirement,
    options: TargetOptions,
    errors: ErrorsByName,
    collections: _NamesByLocation,
) -> Iterator[InstallRequest]:
    from hub_client.install import plugin_selection
    from hub_client.install.selection import ReferenceChecker, select_skills
    from hub_client.sources.loader import list_source

    check_reachable(context, source)
    if options.plugin_names:
        for plugin in plugin_selection.select_plugins(context, source, options):
            with capture_error(errors, plugin.label):
                yield _create_listed_request(context, source, options, plugin.load_skill())
        return
    try:
        listing = list_source(context.scope, source, options.syntax, full_depth=options.full_depth)
    except InvalidSkillError as error:
        plugin_selection.add_plugin_hint(context, source, options, error)
        raise
    agents = options.agents or context.config.agents
    agents = agents or [agent.name for agent in detect_agents(context.scope.project)]
    skills, offered_names, is_deferred = select_skills(context, listing, options, agents)
    plugin_selection.report_omitted_components(context, source, options, listing, skills)
    if offered_names:
        collections[listing.location] = offered_names
    references = ReferenceChecker(context, listing, skills)
    for discovered in skills:
        with capture_error(errors, discovered.label):
            loaded = discovered.load_skill()
            siblings = references.check_skill(discovered, loaded)
            request = _create_listed_request(context, source, options, loaded)
            yield request._replace(is_optional=is_deferred, sibling_names=siblings)


def _create_listed_request(
    context: InstallContext, source: Requirement, options: TargetOptions, loaded: "LoadedSkill"
) -> InstallRequest:
    derived = derive_requirement(loaded.entry)
    installed = context.names_by_origin.get(loaded.entry.origin)
    name = _parse_alias(options) or installed or check_directory_name(loaded.name)
    requirement = context.config.skills.get(name, source)
    requirement = replace(requirement, source=derived.source, plugin=derived.plugin)
    return _create_loaded_request(context, name, requirement, loaded)


def _create_configured_request(context: InstallContext, name: str) -> InstallRequest:
    requirement, entry = context.config.skills[name], context.lock.get(name)
    if entry and _is_satisfied(context, requirement, entry):
        return InstallRequest(name, requirement, entry)
    if context.options.frozen:
        locked = f"{entry.label} from another source or range" if entry else "no such skill"
        raise SkillwardError(
            f"skillward.toml requires `{requirement.source}`, and skillward.lock has {locked}",
            hint="run `skillward install` without `--frozen`, and commit the lockfile",
        )
    return create_latest_request(context, name, requirement)


def _create_registry_request(
    context: InstallContext, source: Requirement, options: TargetOptions
) -> InstallRequest:
    if source.skill in list_starter_directories():
        hint = f"did you mean `{STARTER_OWNER}/{source.skill}`?"
        raise SkillwardError(f"`{source.skill}` has no owner prefix", hint=hint)
    skill_id = SkillId.parse(source.skill)
    skill = str(skill_id)
    installed = {name: context.lock[name] for name in context.graph.list_names(skill)}
    default_name = min(installed) if installed and not options.registry else skill_id.name
    name = _parse_alias(options) or default_name
    requirement = context.config.skills.get(name)
    if requirement is None or (requirement.kind, requirement.skill) != ("registry", skill):
        requirement = Requirement(skill)
    if is_starter(skill):
        requirement = replace(requirement, registry="")
    elif options.registry or not (requirement.registry or name in installed):
        registry = context.registries.select_registry()
        requirement = replace(requirement, registry=registry.url or registry.name)
    if source.range:
        requirement = replace(requirement, source=f"{skill}@{source.range}", pinned=False)
    must_resolve = (source.range and _parse_tag(source)) or name in context.state.recalled
    entry = None if must_resolve else installed.get(name)
    is_kept = entry and _is_satisfied(context, requirement, entry)
    return InstallRequest(name, requirement, entry if is_kept else None)


def _create_loaded_request(
    context: InstallContext, name: str, requirement: Requirement, loaded: "LoadedSkill"
) -> InstallRequest:
    from hub_client.install.selection import format_names

    packed, entry, old = loaded.packed, loaded.entry, context.lock.get(name)
    if packed.renamed_from:
        context.reporter.note(f"`{packed.renamed_from}` of `{name}` is installed as {SKILL_FILE}")
    if paths := [file.path for file in packed.excluded if file.path != ".git/"]:
        context.reporter.note(f"Excluded from `{name}`: {format_names(paths)}")
    for path, reason in loaded.unavailable:
        if old and any(f"{file}/".startswith(f"{path}/") for file in old.manifest.entries):
            raise SkillwardError(f"`{name}` would lose `{path}`: {reason}")
        context.reporter.warn(f"`{name}` is incomplete without `{path}`: {reason}")
    # A new commit that does not change this skill does not rewrite the lockfile.
    fields = ("digest", "location", "version", "flagged")
    is_same = old and all(getattr(old, field) == getattr(entry, field) for field in fields)
    if old and is_same and _is_satisfied(context, requirement, old):
        entry = old
    return InstallRequest(name, requirement, entry, is_exact=True, skill=packed.skill)


def _is_satisfied(context: InstallContext, requirement: Requirement, entry: LockEntry) -> bool:
    if requirement.kind != "registry":
        locked = derive_requirement(entry)
        is_same_kind = bool(requirement.plugin) or entry.source == requirement.kind
        return is_same_kind and (locked.source, locked.plugin) == (
            requirement.source,
            requirement.plugin,
        )
    if entry.skill != requirement.skill or not matches_required_registry(
        context.registries, entry, requirement
    ):
        return False
    if requirement.range[:1].isalpha() and _parse_tag(requirement):
        return entry.tag == requirement.range
    return satisfies_range(requirement.range, entry.version)


def _check_directory_is_free(
    context: InstallContext, request: InstallRequest, earlier: InstallRequest | None
) -> None:
    assert request.requirement is not None
    requirement, old = request.requirement, context.lock.get(request.name)
    if earlier and earlier.requirement and earlier.requirement != requirement:
        occupant = earlier.requirement.source
    elif old is None or (
        old.origin == request.entry.origin or _is_relocated(old, request.entry)
        if request.entry
        else old.skill == requirement.skill
        and matches_required_registry(context.registries, old, requirement)
    ):
        return
    else:
        occupant = " from ".join(filter(None, (old.skill, old.location)))
    owner = requirement.skill.partition("/")[0] if requirement.kind == "registry" else "other"
    raise SkillwardError(
        f"directory `{request.name}` for `{requirement.source}` is already used by `{occupant}`",
        hint=f"keep both by adding `--as {slugify(f'{owner} {request.name}')}`, "
        f"or first run `skillward remove{context.scope.global_flag} {request.name}`",
    )


def _is_relocated(old: LockEntry, new: LockEntry) -> bool:
    from hub_client.sources.loader import is_same_skill

    return is_same_skill(old, new)


def check_reachable(context: InstallContext, requirement: Requirement) -> None:
    if context.options.offline and requirement.kind != "path":
        raise SkillwardError(
            "a remote source cannot be read with `--offline`", hint="omit `--offline`"
        )


def _validate_targets(scope: InstallScope, options: TargetOptions) -> list[str]:
    """Return the custom directories, in the form that skillward.toml stores."""
    for agent in options.agents:
        get_install_root(AGENTS[agent], scope.project)  # raises for an agent that needs `-g`
    dirs = [scope.to_config_path(path.expanduser()) for path in options.dirs]
    if scope.project and (outside := [path for path in dirs if not path.startswith("./")]):
        raise SkillwardError(
            f"`{outside[0]}` is not a directory inside the project",
            hint="add `-g` to install there for this user",
        )
    return dirs


def _parse_alias(options: TargetOptions) -> str | None:
    return options.alias and check_directory_name(unicodedata.normalize("NFC", options.alias))


def _parse_tag(requirement: Requirement) -> str:
    from hub_core.skill.ranges import parse_range

    return parse_range(requirement.range).tag
