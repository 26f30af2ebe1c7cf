"""HTTP bodies for an organisation's reviews and inventory. Times are Unix seconds."""

from typing import Annotated

from msgspec import Meta, Struct

from hub_core.schemas.registry import Status
from hub_core.trust.envelope import Envelope
from hub_core.trust.serialization import Digest

MAX_TEXT_LENGTH = 500
MAX_SECRET_COUNT = 100
MAX_INSTALLATION_COUNT = 10_000
MAX_REPORT_BYTES = 8 * 1024 * 1024
RETENTION_DAYS = 365
RECALLED_STATES = ("quarantined", "revoked", "purged")

Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH, pattern=r"^[^\x00]*$")]


class ReviewList(Struct, frozen=True):
    """`reviews` is empty if the request's `known` equals `version`."""

    version: str
    reviews: list[Envelope]


class Installation(Struct, frozen=True, kw_only=True):
    """A skill that is on disk in one project of a machine."""

    project: Text  # empty for the user scope
    name: Text
    digest: Digest
    content_digest: Digest | None = None
    skill: Text = ""  # `owner/name`, if it was installed from a registry
    version: Text = ""
    managed: bool
    # The names of the variables and files that it reads, never their values.
    secrets: Annotated[list[Text], Meta(max_length=MAX_SECRET_COUNT)] = []

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.project, self.name, self.digest

    @property
    def release_label(self) -> str:
        release = self.version or self.digest.removeprefix("sha256:")[:8]
        return release if self.managed else f"{release} (unmanaged)"


class InventoryReport(Struct, frozen=True, kw_only=True):
    """All of a machine's skills. One that an earlier report had and this one lacks was removed."""

    machine_id: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}$", max_length=32)]
    machine: Text  # the host name
    installations: Annotated[list[Installation], Meta(max_length=MAX_INSTALLATION_COUNT)]
    # Removed since the last report, which may not have had them.
    removed: Annotated[list[Installation], Meta(max_length=MAX_INSTALLATION_COUNT)] = []


class ReportedInstallation(Installation, frozen=True, kw_only=True):
    user: str
    machine: str
    machine_id: str
    first_seen: int
    last_seen: int  # the last report that had it
    removed: int | None  # the first report that did not


class ReleaseDownload(Struct, frozen=True, kw_only=True):
    user: str
    skill: str
    version: str
    first: int
    last: int
    has_report: bool  # whether a machine of this user has reported these files


class ExposedRelease(Struct, frozen=True, kw_only=True):
    skill: str
    version: str
    digest: str
    state: Status
    reason: str


class Exposure(Struct, frozen=True, kw_only=True):
    """Who in the organisation `owner` has or had `subject`, and what it could read."""

    owner: str
    subject: str
    releases: list[ExposedRelease]
    secrets: list[str]
    hosts: list[str]
    gaps: list[str]  # the reasons for which `secrets` and `hosts` may be incomplete
    machine_count: int  # the machines that report to `owner`, affected or not
    installations: list[ReportedInstallation]  # those still installed first
    downloads: list[ReleaseDownload]

    @property
    def installed_count(self) -> int:
        return sum(installation.removed is None for installation in self.installations)

    def list_next_steps(self) -> list[str]:
        steps = []
        if not self.machine_count:
            steps.append(
                f"no machine reports to `{self.owner}`: set `organisation.report-inventory` in "
                "their policy to see installed copies"
            )
        if users := sorted({item.user for item in self.downloads if not item.has_report}):
            steps.append(f"no reported copy matches the download of {', '.join(users)}: ask them")
        if not any(release.state in RECALLED_STATES for release in self.releases):
            if self.installed_count:
                steps.append("to stop it, revoke the release, or add it to `deny.skills`")
            return steps
        if self.installed_count:
            steps.append(
                "`skillward audit --all-projects --quarantine` removes a machine's recalled copies"
            )
        if self.secrets and (self.installations or self.downloads):
            steps.append("rotate the secrets that it could read, even where it has been removed")
        return steps
