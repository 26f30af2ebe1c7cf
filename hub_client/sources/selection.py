"""Selecting skills from a source's listing: by name or pattern, and one copy of each."""

from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from hub_client.sources.layout import AGENT_DIRECTORY
from hub_client.sources.models import DiscoveredSkill, SourceListing
from hub_client.sources.tree import SourceNotFoundError
from hub_core.errors import SkillwardError
from hub_core.skill.names import slugify


def list_default_skills(skills: Sequence[DiscoveredSkill]) -> list[DiscoveredSkill]:
    return [skill for skill in skills if not skill.exclusion_reason]


def find_named_skills(skills: Sequence[DiscoveredSkill], name: str) -> list[DiscoveredSkill]:
    """Match a declared name, else a path or directory name. A glob matches only default skills."""
    if "*" in name or "?" in name:
        matches = [
            skill
            for skill in list_default_skills(skills)
            if any(fnmatchcase(text.lower(), name.lower()) for text in _list_names(skill))
        ]
    else:
        path, slug = name.strip().removeprefix("./").rstrip("/"), slugify(name)
        matches = (
            [skill for skill in skills if "/" in name and skill.path == path]
            or [skill for skill in skills if slugify(skill.label) == slug]
            or [skill for skill in skills if slugify(_list_names(skill)[1]) == slug]
        )
    if not matches:
        if name == "*":
            raise SourceNotFoundError(
                "the source has no skill that is selected by default",
                details={skill.label: skill.exclusion_reason for skill in skills},
                hint="select one with `--skill NAME`",
            )
        labels = list(dict.fromkeys(skill.label for skill in skills))
        suggestions = get_close_matches(name, labels, 1)
        raise SourceNotFoundError(
            f"the source has no skill `{name}`",
            details={"skills": ", ".join(labels)},
            hint=f"did you mean `{suggestions[0]}`?" if suggestions else None,
        )
    return list_default_skills(matches) or matches


def select_copies(
    skills: Sequence[DiscoveredSkill],
    agent_directories: Collection[str] = (),
    report: Callable[[str], None] | None = None,
) -> list[DiscoveredSkill]:
    """Keep one skill of each name, and `report` the copies that differ from it.

    Among per-agent copies, the one for the only directory in `agent_directories` is preferred.
    """
    groups: dict[str, dict[str, DiscoveredSkill]] = {}
    for skill in skills:
        groups.setdefault(slugify(skill.label), {})[skill.path] = skill
    selected = []
    for group in groups.values():
        copies = list(group.values())
        preferred = (
            copy for copy in copies if {_get_agent_directory(copy)} == {*agent_directories}
        )
        skill = next(preferred, copies[0]) if _get_agent_directory(copies[0]) else copies[0]
        selected.append(skill)
        if report and len(copies) > 1:
            digest = _compute_digest(skill)
            if paths := [copy.path for copy in copies if _compute_digest(copy) != digest]:
                report(
                    f"`{skill.label}` is taken from `{skill.path or '.'}`, and differs in "
                    f"`{'`, `'.join(paths)}`; `--skill {paths[0]}` selects another copy"
                )
    return selected


def list_selected_skills(listing: SourceListing) -> list[DiscoveredSkill]:
    """Return the skill that the source string names, or else the default skills."""
    if listing.skill_name:
        return select_copies(find_named_skills(listing.skills, listing.skill_name))
    return select_copies(list_default_skills(listing.skills) or listing.skills)


def select_single_skill(listing: SourceListing) -> DiscoveredSkill:
    if len(skills := list_selected_skills(listing)) > 1:
        raise SkillwardError(
            f"`{listing.location}` contains {len(skills)} skills; expected 1",
            details={"skills": ", ".join(skill.label for skill in skills)},
            hint="select one with `--skill NAME`",
        )
    return skills[0]


def _list_names(skill: DiscoveredSkill) -> tuple[str, str]:
    return skill.label, skill.path.rpartition("/")[2] or skill.label


def _get_agent_directory(skill: DiscoveredSkill) -> str:
    match = AGENT_DIRECTORY.fullmatch(skill.path)
    return match[1] if match else ""


def _compute_digest(skill: DiscoveredSkill) -> str:
    try:
        return skill.load_skill().entry.digest
    except SkillwardError:
        return ""
