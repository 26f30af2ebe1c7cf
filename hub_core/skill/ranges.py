"""Version constraints: a SemVer range or a tag."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from semver import Version

from hub_core.errors import InvalidSkillError
from hub_core.skill.versions import parse_version

MAX_RANGE_LENGTH = 200

_TAG = re.compile(r"(?!(?:v[0-9]+|x)$)[a-z][a-z0-9-]{0,63}")
_CLAUSE = re.compile(r"[\s,]*(\^|~=|~|[<>!=]=|[<>=])?\s*([^\s,<>=!^~]+)[\s,]*")
_PARTIAL = re.compile(r"v?(?:([0-9]+)(?:\.([0-9]+))?|[*xX])(?:\.[*xX]){0,2}")
_COMPARATORS: dict[str, Callable[[Version, Version], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}

Bounds = tuple[tuple[str, Version], ...]


class VersionRange(NamedTuple):
    """A tag allows no version by itself: the registry resolves it to one."""

    text: str
    alternatives: tuple[Bounds, ...] = ()
    tag: str = ""

    @property
    def is_any(self) -> bool:
        return () in self.alternatives

    def allows(self, version: Version) -> bool:
        """A pre-release matches only if a bound is a pre-release of the same version.

        >>> [parse_range("^1.2").allows(parse_version(v)) for v in ("1.9.0", "2.0.0", "1.3.0-rc.1")]
        [True, False, False]
        """
        return any(
            all(_COMPARATORS[comparator](version, bound) for comparator, bound in bounds)
            and (not version.prerelease or _has_prerelease_bound(bounds, version))
            for bounds in self.alternatives
        )

    def __str__(self) -> str:
        return self.text


def is_tag(text: str) -> bool:
    """Whether `text` can name a tag, which it cannot if it parses as a range."""
    return bool(_TAG.fullmatch(text))


def parse_range(text: str) -> VersionRange:
    """Parse `1.2.3`, `1.2`, `^1.2`, `~1.2`, `~=1.2`, `>=1,<2`, `^1 || ^2`, `*` or a tag."""
    stripped = text.strip() or "*"
    if is_tag(stripped):
        return VersionRange(stripped, tag=stripped)
    try:
        if len(stripped) > MAX_RANGE_LENGTH:
            raise ValueError(stripped)
        return VersionRange(stripped, tuple(map(_parse_clauses, stripped.split("||"))))
    except (InvalidSkillError, ValueError) as error:
        raise InvalidSkillError(
            f"`{stripped[:MAX_RANGE_LENGTH]}` is not a version range or a tag",
            hint="write one like `1.4.0`, `^1.4`, `~1.4.2`, `>=1.2,<2` or `beta`",
        ) from error


def _parse_clauses(text: str) -> Bounds:
    clauses = list(_CLAUSE.finditer(text))
    if not clauses or "".join(clause[0] for clause in clauses) != text:
        raise ValueError(text)
    return tuple(
        bound for clause in clauses for bound in _parse_bounds(clause[1] or "=", clause[2])
    )


def _parse_bounds(comparator: str, text: str) -> Bounds:
    comparator = "=" if comparator == "==" else comparator
    if partial := _PARTIAL.fullmatch(text):
        numbers = [int(part) for part in partial.groups() if part]
        lower = Version(*numbers or [0])
    else:
        lower = parse_version(text)
        numbers = [lower.major, lower.minor, lower.patch]
    if comparator in _COMPARATORS and len(numbers) == 3:
        return ((comparator, lower),)
    if not numbers and comparator in ("=", ">="):
        return ()
    if not numbers or comparator == "!=":
        raise ValueError(text)

    prefix = numbers[: _count_fixed_parts(comparator, numbers)]
    upper = Version(*[*prefix[:-1], prefix[-1] + 1])
    # `-0` is the lowest pre-release, so that `^1` never reaches 2.0.0-rc.1.
    upper_bound = ("<", upper.replace(prerelease="0"))
    one_sided = {
        ">=": (">=", lower),
        ">": (">=", upper),
        "<": ("<", lower.replace(prerelease="0")),
        "<=": upper_bound,
    }
    return (one_sided[comparator],) if comparator in one_sided else ((">=", lower), upper_bound)


def _count_fixed_parts(comparator: str, numbers: list[int]) -> int:
    """Return how many leading version components must be equal."""
    if comparator == "^":
        return next((count for count, number in enumerate(numbers, 1) if number), len(numbers))
    if comparator == "~":
        return 2
    return max(len(numbers) - 1, 1) if comparator == "~=" else len(numbers)


def _has_prerelease_bound(bounds: Bounds, version: Version) -> bool:
    release = version.finalize_version()
    return any(bound.prerelease and bound.finalize_version() == release for _, bound in bounds)
