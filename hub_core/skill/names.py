"""Names of owners and skills, validated once, on input."""

import re
import unicodedata
from typing import NamedTuple, Self

from hub_core.errors import InvalidSkillError

MAX_NAME_LENGTH = 64
NAME_PATTERN = r"[a-z0-9]+(?:-[a-z0-9]+)*"
STARTER_OWNER = "starter"

_NAME = re.compile(NAME_PATTERN)


def slugify(text: str) -> str:
    """Convert a skill's display name to a directory name. Letters of any script are kept.

    >>> slugify("PDF Tools_v2"), slugify("周报")
    ('pdf-tools-v2', '周报')
    """
    folded = unicodedata.normalize("NFKC", text).lower()
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    return "-".join(spaced.split())[:MAX_NAME_LENGTH].rstrip("-")


def is_registry_name(text: str) -> bool:
    return len(text) <= MAX_NAME_LENGTH and bool(_NAME.fullmatch(text))


def check_registry_name(text: str, description: str = "name") -> str:
    if not is_registry_name(text):
        rule = f"use up to {MAX_NAME_LENGTH} of a-z, 0-9 and single inner hyphens"
        suggestion = slugify(text)
        raise InvalidSkillError(
            f"`{text}` is not a valid {description} in a registry",
            hint=f"{rule}, such as `{suggestion}`" if is_registry_name(suggestion) else rule,
        )
    return text


def normalize_name(name: str) -> str:
    """Return a key that is equal for names that differ only in their separators."""
    return name.replace("-", "")


class SkillId(NamedTuple):
    """A skill's name within one registry."""

    owner: str
    name: str

    @classmethod
    def from_parts(cls, owner: str, name: str) -> Self:
        return cls(
            check_registry_name(owner, "owner name"), check_registry_name(name, "skill name")
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        owner, slash, name = text.strip().removeprefix("@").partition("/")
        if not slash:
            raise InvalidSkillError(
                f"`{text}` has no owner prefix",
                hint="write it as `owner/name`; `skillward search` shows the owners",
            )
        return cls.from_parts(owner, name)

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"
