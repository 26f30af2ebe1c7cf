"""Choosing the skills to install from a source, by option or at a prompt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hub_client.agents.definitions import AGENTS
from hub_client.install.context import InstallContext
from hub_client.install.models import TargetOptions
from hub_client.sources.layout import NESTED
from hub_client.sources.models import DiscoveredSkill, LoadedSkill, SourceListing
from hub_client.sources.outside_references import find_outside_references
from hub_client.sources.selection import find_named_skills, list_default_skills, select_copies
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count
from hub_core.skill.names import slugify

_MAX_LISTED_NAMES = 5
# A larger source shows the picker first, which spares a scan of the skills that are not selected.
_MAX_DEFERRED_SKILLS = 25


class Selection(NamedTuple):
    skills: list[DiscoveredSkill]
    collection_names: list[str]  # all default skills, if the source is a collection
    is_deferred: bool  # the user selects among `skills` on the approval screen


def select_skills(
    context: InstallContext, listing: SourceListing, options: TargetOptions, agents: Sequence[str]
) -> Selection:
    names = [*filter(None, [listing.skill_name]), *options.skill_names]
    default_skills = list_default_skills(listing.skills)
    is_collection = "*" in names
    is_deferred = False
    if not names:
        names, is_deferred = _choose_names(context, listing, options)
        is_collection = "*" in names and len(default_skills) > 1 and listing.kind != "path"
    if "*" in names:
        _report_unselected(context, listing, names)
    skills = [skill for name in names for skill in find_named_skills(listing.skills, name)]
    excluded = {
        skill.label
        for name in options.excluded_names
        for skill in find_named_skills(listing.skills, name)
    }
    directories = {(AGENTS[agent].project_directory or "").partition("/")[2] for agent in agents}
    skills = [skill for skill in skills if skill.label not in excluded]
    if not (skills := select_copies(skills, directories, context.reporter.note)):
        raise SkillwardError("`--exclude` matches every selected skill")
    if options.alias and len(skills) > 1:
        raise SkillwardError(f"`--as` requires exactly 1 skill, but {len(skills)} are selected")
    collection_names = [slugify(skill.label) for skill in default_skills if is_collection]
    return Selection(skills, collection_names, is_deferred)


class ReferenceChecker:
    """Warns when a selected skill refers to a part of its source that is not installed."""

    def __init__(
        self, context: InstallContext, listing: SourceListing, selected: Sequence[DiscoveredSkill]
    ) -> None:
        self._reporter = context.reporter
        self._listing = listing
        self._selected: dict[str, list[str]] = {}  # names, by the name of the source's directory
        for skill in selected:
            directory = skill.path.rpartition("/")[2]
            self._selected.setdefault(directory, []).append(slugify(skill.label))
        locked = (re.split(r"[/#]", entry.location)[-1] for entry in context.lock.values())
        self._present = {*context.lock, *self._selected, *locked}

    def check_skill(self, discovered: DiscoveredSkill, loaded: LoadedSkill) -> tuple[str, ...]:
        """Return the names of the selected skills that `loaded` refers to."""
        siblings, files = find_outside_references(
            loaded.packed.skill, discovered.path, self._listing.has_path
        )
        if missing := [name for name in siblings if name not in self._present]:
            self._reporter.warn(
                f"`{loaded.name}` refers to skills of its source that are not installed: "
                f"{format_names(missing)}; select them with `--skill`"
            )
        if files:
            self._reporter.warn(
                f"`{loaded.name}` refers to files outside its directory, which are not installed: "
                f"{format_names(files)}"
            )
        return tuple(name for directory in siblings for name in self._selected.get(directory, ()))


def format_names(names: Sequence[str]) -> str:
    omitted_count = len(names) - _MAX_LISTED_NAMES
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(names[:_MAX_LISTED_NAMES]) + suffix


def _choose_names(
    context: InstallContext, listing: SourceListing, options: TargetOptions
) -> tuple[list[str], bool]:
    """Return the names, and whether the approval screen makes the final selection."""
    skills = select_copies(list_default_skills(listing.skills))
    selects_all = (
        context.options.approval.yes if options.syntax == "add" else listing.kind == "path"
    )
    if len(skills) <= 1 or selects_all:
        return ["*"], False
    labels = [skill.label for skill in skills]
    if context.reporter.can_prompt():
        if len(skills) <= _MAX_DEFERRED_SKILLS and not (
            context.options.approval.yes or options.alias or context.options.signer_roots
        ):
            return ["*"], True
        descriptions = {skill.label: skill.description for skill in skills}
        names = context.reporter.select_skills("Which skills?", descriptions)
        return ["*"] if len(names) == len(descriptions) else names, False
    raise SkillwardError(
        f"the source contains {len(skills)} skills",
        details={"skills": ", ".join(labels)},
        hint="choose with `--skill NAME`, or install them all with `--skill '*'`",
    )


def _report_unselected(context: InstallContext, listing: SourceListing, names: list[str]) -> None:
    selected = {*names, *(skill.label for skill in list_default_skills(listing.skills))}
    has_root_skill = any(not skill.path for skill in listing.skills)
    labels_by_reason: dict[str, dict[str, None]] = {}
    for skill in listing.skills:
        if skill.label not in selected and (skill.exclusion_reason != NESTED or has_root_skill):
            labels_by_reason.setdefault(skill.exclusion_reason, {})[skill.label] = None
    for reason, labels in labels_by_reason.items():
        context.reporter.note(
            f"{format_count(len(labels), 'skill')} not selected ({reason}): "
            f"{format_names(list(labels))}; `--skill NAME` selects one"
        )
    for path, url in listing.unsearched_submodules:
        context.reporter.note(f"The submodule `{path}` was not searched; its URL is `{url}`")
