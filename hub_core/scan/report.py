"""The result of scanning one skill."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from hub_core.errors import SkillwardError

Verdict = Literal["pass", "review", "block"]
FindingLevel = Literal["review", "block"]
CapabilityKind = Literal["network", "env", "file", "exec", "install", "grant", "autorun", "persist"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
UNKNOWN = "?"  # a host or command that is determined at run time
EVERYTHING = "*"  # the whole environment


class Capability(Struct, frozen=True):
    """A resource that the skill accesses, such as a host, a variable or a file."""

    kind: CapabilityKind
    value: str
    file: str
    line: int
    declared: bool = False
    pinned: str = ""  # for a package, the exact version that the skill requires


class Finding(Struct, frozen=True):
    """A match of one rule."""

    id: str
    rule: str
    level: FindingLevel
    file: str
    line: int
    evidence: str
    message: str


class UnscannedFile(Struct, frozen=True):
    file: str
    reason: str


class Report(Struct, frozen=True, kw_only=True):
    path: str = ""
    name: str
    description: str
    digest: str
    verdict: Verdict
    capabilities: tuple[Capability, ...]
    findings: tuple[Finding, ...]
    unread: tuple[UnscannedFile, ...]

    @property
    def failures(self) -> tuple[Finding, ...]:
        """The scan's errors. If there are any, `verdict` and `capabilities` are lower bounds."""
        return tuple(finding for finding in self.findings if finding.rule == "scan-failed")

    def require_finished(self) -> None:
        if self.failures:
            raise SkillwardError(
                f"the scan of `{self.name}` did not finish: {self.failures[0].message}",
                hint="run the command again",
            )


def sort_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (f.level != "block", f.file, f.line, f.id)))


def get_worst_verdict(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=VERDICTS.index, default="pass")
