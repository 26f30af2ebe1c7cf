"""The arguments of `scan` that are not local paths. Their skills become temporary archives."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hub_client.account.registries import select_skill_registry
from hub_client.cli.registry_pages import resolve_registry_pages
from hub_client.project.config import Requirement
from hub_client.project.scope import find_scope
from hub_client.registry.references import SkillReference
from hub_client.sources.hints import suggest_github_prefix
from hub_client.sources.layout import NESTED
from hub_client.sources.loader import list_remote_skills
from hub_client.sources.models import LoadedSkill
from hub_client.sources.plugin_lookup import find_plugins
from hub_client.sources.plugins import load_plugin
from hub_client.sources.selection import find_named_skills
from hub_client.sources.tree import SourceNotFoundError
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.archive import write_archive
from hub_core.skill.models import Skill


def write_source_archives(
    sources: Sequence[str], output_directory: Path, errors: list[str]
) -> dict[str, str]:
    """Return each skill's location by its archive's path. `errors` gets what cannot be scanned."""
    locations: dict[str, str] = {}
    for text in sources:
        for name, location, skill in _iter_skills(text, errors):
            path = output_directory / str(len(locations)) / f"{name}.zip"
            path.parent.mkdir()
            path.write_bytes(write_archive(skill))
            locations[str(path)] = location
    return locations


def _iter_skills(text: str, errors: list[str]) -> Iterator[tuple[str, str, Skill]]:
    [source], registry_name = resolve_registry_pages([text], None)
    if Requirement(source).kind == "registry" and "." not in source.partition("/")[0]:
        with suggest_github_prefix("scan", source):
            reference = SkillReference.parse(source)
            index = select_skill_registry(reference.id, registry_name).index
            record = reference.select_release(index.fetch_skill(reference.id))
        [release] = index.download([(reference.id, record)])
        yield release.id.name, f"{release.id}@{release.version}", release.skill
        return
    plugins = list(_load_plugins(source, errors))
    yield from ((item.name, item.entry.location, item.packed.skill) for item in plugins)
    try:
        listing = list_remote_skills(source, "install")
    except SourceNotFoundError:
        if plugins:
            return
        raise
    # A nested skill's files are scanned with the skill that contains it.
    skills = [skill for skill in listing.skills if skill.exclusion_reason != NESTED]
    if listing.skill_name:
        skills = find_named_skills(listing.skills, listing.skill_name)
    for skill in skills:
        try:
            loaded = skill.load_skill()
        except SkillwardError as error:
            if len(skills) == 1:
                raise
            errors.append(f"`{skill.label}` was not scanned: {error.message}")
            continue
        for path, reason in loaded.unavailable:
            errors.append(f"`{path}` of `{loaded.name}` was not scanned: {reason}")
        yield loaded.name, loaded.entry.location, loaded.packed.skill


def _load_plugins(source: str, errors: list[str]) -> Iterator[LoadedSkill]:
    """Yield the plugins that have more than skills. Those in other repositories are not fetched."""
    try:
        opened, plugins = find_plugins(find_scope(False), Requirement(source), "install", ["*"])
    except SourceNotFoundError:
        return
    except InvalidSkillError as error:
        errors.append(f"the plugins of the source were not scanned: {error.message}")
        return
    except SkillwardError:
        return  # listing the source's skills reports it
    for plugin in plugins:
        try:
            if isinstance(plugin.origin, str) or isinstance(plugin.origin.parse_source(), str):
                loaded = load_plugin(opened, plugin)
                content = loaded.packed.skill.plugin
                if content and len(content.components) > len(content.skills):
                    errors += [
                        f"`{path}` of `{loaded.name}` was not scanned: {reason}"
                        for path, reason in loaded.unavailable
                    ]
                    yield loaded
        except SkillwardError as error:
            errors.append(f"plugin `{plugin.name}` was not scanned: {error.message}")
