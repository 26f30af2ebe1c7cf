"""The skills of a source, before and after they are loaded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hub_client.project.lockfile import LockEntry, SourceKind
from hub_client.sources.tree import UnavailableFile
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.loader import PackedSkill
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId, slugify


class LoadedSkill(NamedTuple):
    name: str  # the name of its installation directory
    entry: LockEntry
    packed: PackedSkill
    unavailable: Sequence[UnavailableFile] = ()
    on_disk: Skill | None = None  # a local skill, before its conversion to git's committed form


class DiscoveredSkill(NamedTuple):
    """A skill that is loaded on demand, so that an invalid skill does not fail the others."""

    label: str  # its declared name, or else its directory name
    load_skill: Callable[[], LoadedSkill]
    path: str = ""  # within the source
    description: str = ""
    exclusion_reason: str = ""  # why it is selected only by name; empty for a default skill


class SourceListing(NamedTuple):
    kind: SourceKind
    location: str  # as skillward.toml stores it
    skills: list[DiscoveredSkill]  # in order of precedence
    skill_name: str = ""  # the skill that the source string selects, if any
    unsearched_submodules: Sequence[UnavailableFile] = ()  # each with its URL as the reason
    has_path: Callable[[str], bool] = lambda _: False  # takes a path within the source


def build_loaded_skill(
    packed: PackedSkill,
    kind: SourceKind,
    location: str,
    *,
    version: str = "",
    commit: str | None = None,
    flagged: bool = False,
    unavailable: Sequence[UnavailableFile] = (),
) -> LoadedSkill:
    document = packed.skill.document
    name = slugify(document.name) or slugify(packed.directory_name)
    try:
        dependencies = {str(SkillId.parse(key)): v for key, v in document.dependencies.items()}
    except SkillwardError as error:
        raise InvalidSkillError(
            f"invalid dependency of `{name}`: {error.message}", hint=error.hint
        ) from error
    entry = LockEntry(
        source=kind,
        version=version or document.version[:64],
        location=location,
        commit=commit,
        digest=packed.skill.digest,
        flagged=flagged,
        dependencies=dependencies,
    )
    return LoadedSkill(name, entry, packed, unavailable)
