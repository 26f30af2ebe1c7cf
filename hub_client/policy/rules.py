"""The content of one policy file."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from hub_core.skill.ranges import VersionRange


class Duration(NamedTuple):
    seconds: int
    text: str


class SkillSelector(NamedTuple):
    """Selects skills by `digest`, or else by `name` with an optional owner and version range."""

    text: str
    digest: str = ""
    owner: str = ""
    name: str = ""
    versions: VersionRange | None = None


class RuleException(NamedTuple):
    """Exempts one skill from `rules` of the same file, through the day `expires` in UTC."""

    skill: SkillSelector
    rules: tuple[str, ...]
    reason: str
    expires: date
    registry: str = ""  # empty for a digest


class Organisation(NamedTuple):
    """The registry owner that distributes reviews and may receive inventory reports."""

    name: str
    registry: str
    report_inventory: bool = False


class PolicyRules(NamedTuple):
    """One file's rules. None means unrestricted."""

    registries: tuple[str, ...] | None = None
    owners: tuple[str, ...] | None = None
    tiers: tuple[str, ...] | None = None
    require_signature: bool = False
    minimum_age: Duration | None = None
    hosts: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    waivers: bool = True
    waiver_duration: Duration | None = None
    skills: tuple[SkillSelector, ...] = ()
    exceptions: tuple[RuleException, ...] = ()
    reviewers: Mapping[str, str] = {}  # names, by public key
    organisation: Organisation | None = None
