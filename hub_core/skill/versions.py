"""Release versions, which are SemVer without build metadata."""

from semver import Version

from hub_core.errors import InvalidSkillError

MAX_VERSION_LENGTH = 64
FIRST_VERSION = Version(1, 0, 0)


def parse_version(text: str) -> Version:
    """Parse a version leniently: `v1.10` is 1.10.0."""
    stripped = text.strip().removeprefix("v")
    try:
        if len(stripped) > MAX_VERSION_LENGTH or not stripped.isascii():
            raise ValueError(text)
        version = Version.parse(stripped, optional_minor_and_patch=True)
    except ValueError as error:
        raise InvalidSkillError(
            f"`{text}` is not a semantic version",
            hint="write it as MAJOR.MINOR.PATCH, such as `1.4.0` or `2.0.0-rc.1`",
        ) from error
    if version.build:
        raise InvalidSkillError(
            f"`{text}` has build metadata, which version comparison ignores",
            hint=f"use `{version.replace(build=None)}` or a later number",
        )
    return version
