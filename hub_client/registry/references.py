"""Parsing the `owner/name[@range]` argument of commands that act on a published skill."""

from typing import NamedTuple, Self

from hub_core.errors import SkillwardError
from hub_core.skill.names import SkillId
from hub_core.skill.ranges import parse_range
from hub_core.skill.versions import parse_version
from hub_core.trust.records import ReleaseRecord, SkillRecord


class SkillReference(NamedTuple):
    id: SkillId
    version_range: str  # a version, range or tag; empty for none

    @classmethod
    def parse(cls, text: str) -> Self:
        name, _, version_range = text.strip().removeprefix("@").partition("@")
        return cls(SkillId.parse(name), version_range.strip())

    def require_exact_version(self) -> str:
        """For changes to a release, which may be irreversible and so must not resolve a range."""
        if self.version_range.count(".") < 2:
            raise SkillwardError(
                f"expected an exact version of `{self.id}`, as in `{self.id}@1.0.0`",
                hint=f"`skillward info {self.id}` lists the versions",
            )
        return str(parse_version(self.version_range))

    def select_release(self, record: SkillRecord) -> ReleaseRecord:
        """Return the best matching release: live before others, stable before pre-release."""
        allowed = parse_range(record.tags.get(self.version_range or "latest", self.version_range))
        allows_any = allowed.is_any or allowed.tag == "latest"
        versions = {parse_version(release.version): release for release in record.releases}
        if matches := [version for version in versions if allows_any or allowed.allows(version)]:
            best = max(matches, key=lambda v: (versions[v].state == "live", not v.prerelease, v))
            return versions[best]
        raise SkillwardError(
            f"`{self.id}` has no release that matches `{self.version_range or 'latest'}`",
            details={"versions": ", ".join(map(str, sorted(versions, reverse=True)[:20]))},
        )
