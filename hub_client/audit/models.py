"""Audit results. `--json` prints these structs, so their field names are public."""

from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import UNSET, Struct, UnsetType

from hub_client.audit.decisions import Decision
from hub_client.policy.violation import Violation
from hub_client.project.drift import FileDifference
from hub_core.scan.report import Capability, Finding, UnscannedFile, Verdict
from hub_core.trust.recalls import Recall

# In descending order of severity, by which skills are ranked.
IssueKind = Literal[
    "recalled",
    "blocked",
    "policy",
    "drift",
    "review",
    "look-alike",
    "shadowed",
    "unverified",
    "unpinned",
]
ISSUE_KINDS: tuple[IssueKind, ...] = get_args(IssueKind)
UnitKind = Literal["skill", "plugin", "command"]
UNIT_KINDS: tuple[UnitKind, ...] = get_args(UnitKind)


class AuditIssue(Struct, frozen=True):
    kind: IssueKind
    message: str
    next_step: str


class SkillOrigin(Struct, frozen=True, kw_only=True):
    """A skill's origin according to a lockfile, and whether this machine verified it."""

    source: str = "unmanaged"
    skill: str = ""
    version: str = ""
    location: str = ""
    level: str = "unsigned"
    signer: str | None = None
    verified: bool = False
    lockfile: str | None = None
    dependencies: dict[str, str] = {}
    noted: str = ""  # the source that another installer recorded for an unmanaged skill

    @property
    def source_summary(self) -> str:
        if self.source == "unmanaged":
            return f"unmanaged; its installer noted {self.noted}" if self.noted else "unmanaged"
        if self.source == "builtin":
            return f"{self.skill} {self.version}, built in"
        release = " ".join(filter(None, (self.skill, self.version)))
        return f"{release} from {self.location or 'the embedded registry'}".strip()

    @property
    def signer_summary(self) -> str:
        description = f"{self.level} by key {self.signer}" if self.signer else self.level
        return (
            description
            if self.verified or self.level == "unsigned"
            else f"{description} (not verified)"
        )


class SkillAuditResult(Struct, kw_only=True):
    name: str
    kind: UnitKind = "skill"
    plugin: str | None = None  # the name of the plugin that provides this skill
    provides: list[str] = []  # the names of a plugin's skills
    plugin_ids: list[str] = []  # of a plugin, in the agents that installed it
    uninstall: list[str] = []  # the commands that remove a plugin from the agents that installed it
    description: str = ""
    license: str = ""
    paths: list[str] = []  # of each identical copy and symlink; empty if the skill is only locked
    agents: list[str] = []  # the agents that load it
    former_agents: list[str] = []  # those that loaded it until this audit removed it
    origin: SkillOrigin
    digest: str
    verdict: Verdict | None = None  # None if there are no files to scan
    capabilities: tuple[Capability, ...] = ()
    findings: tuple[Finding, ...] = ()
    unread: tuple[UnscannedFile, ...] = ()
    accepted: list[str] = []  # ids of the findings accepted or waived on this machine
    accepted_because: dict[str, str] = {}  # the reason for each of `accepted`
    reported_with_plugin: list[str] = []  # ids of the findings that its plugin also has
    decisions: list[Decision] = []  # those of `audit --accept` that apply
    reviews: list[str] = []  # the latest decision of each trusted reviewer
    secrets: list[str] = []
    hosts: list[str] = []
    unpinned: list[str] = []
    drift: list[FileDifference] = []
    shadowed: list[str] = []
    look_alikes: list[str] = []
    violations: list[Violation] = []
    recall: Recall | None = None
    near_copy: Literal[True] | UnsetType = UNSET  # `recall` is of a similar release
    rotate: list[str] = []
    action: Literal["disabled", "quarantined"] | None = None  # the action that this audit took
    kept_in: list[str] = []
    advice: str | None = None  # the next step, for a recalled skill that is managed
    restore: str | None = None  # the command that undoes a quarantine
    concerns: list[AuditIssue] = []
    next_step: str = ""

    def accept_findings(self, reasons: Mapping[str, str]) -> None:
        self.accepted_because |= reasons
        self.accepted = list(self.accepted_because)

    @property
    def unaccepted_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.id not in self.accepted_because]


ListState = Literal["refreshed", "offline", "unreachable"]


class RecallListStatus(Struct, frozen=True):
    """The freshness of one registry's cached recall list."""

    registry: str
    state: ListState
    last_checked: str


class SkippedCheck(Struct, frozen=True):
    """A check that could not be completed."""

    message: str
    details: dict[str, str]
    hint: str | None
    untrusted: bool


class AuditReport(Struct, frozen=True, kw_only=True):
    made: str
    covers: list[str]
    ruleset: str
    complete: bool
    gaps: list[SkippedCheck]
    recall_lists: list[RecallListStatus]
    policies: list[str]
    summary: dict[str, int]  # the count of each kind of unit, and of the units with each issue
    skills: list[SkillAuditResult]  # with the plugins and commands

    @property
    def rows(self) -> list[SkillAuditResult]:
        """A plugin's row stands for those of its skills that have no issue of their own."""
        return [skill for skill in self.skills if skill.concerns or not skill.plugin]
