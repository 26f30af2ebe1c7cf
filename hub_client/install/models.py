"""The installer's inputs and outputs, and its interface for progress and prompts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from hub_client.install.approval import ApprovalDecision, ApprovalOptions, PendingApprovals
from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry
from hub_client.sources.arguments import Syntax
from hub_core.diff import SkillDiff
from hub_core.errors import SkillwardError
from hub_core.scan.report import Report
from hub_core.skill.models import Skill

Action = Literal[
    "installed",
    "updated",
    "enabled",
    "unchanged",
    "disabled",
    "removed",
    "pinned",
    "unpinned",
    "held",
    "skipped",
    "recalled",
    "failed",
]
ErrorsByName = dict[str, SkillwardError]


class InstallOptions(NamedTuple):
    approval: ApprovalOptions = ApprovalOptions()
    offline: bool = False
    frozen: bool = False
    discard_edits: bool = False
    registry: str | None = None  # the value of `--registry`
    signer_roots: tuple[str, ...] = ()  # the certificates of `--signer-root`, as base64 DER


class TargetOptions(NamedTuple):
    agents: Sequence[str] = ()
    dirs: Sequence[Path] = ()
    alias: str | None = None
    registry: str | None = None
    skill_names: Sequence[str] = ()  # selects from a repository or directory; `*` is all
    excluded_names: Sequence[str] = ()
    syntax: Syntax = "install"
    full_depth: bool = False
    plugin_names: Sequence[str] = ()  # selects whole plugins instead of skills
    all_agents: bool = False  # `--agent '*'`


class InstallRequest(NamedTuple):
    name: str
    requirement: Requirement | None  # None for a skill that is only a dependency
    entry: LockEntry | None = None  # None resolves to the newest matching version
    is_exact: bool = False  # the resolver must not replace `entry`
    enable: bool = False
    skill: Skill | None = None  # the files, if they were already read from the source
    adopted_directories: tuple[Path, ...] = ()  # unmanaged copies that this skill replaces
    check_unchanged: Callable[[], None] | None = None  # raises to abort the commit
    is_optional: bool = False  # the user has not selected it yet, and does so when approving
    sibling_names: tuple[str, ...] = ()  # the other requested skills that its text refers to


class RequestBatch(NamedTuple):
    """The input of the pipeline."""

    requests: Sequence[InstallRequest]
    errors: ErrorsByName  # for the skills that yielded no request
    sync: bool = False  # also remove the skills that the project's files no longer list
    confirmed_dirs: Sequence[str] = ()  # custom directories that the user named
    collections: Mapping[str, Sequence[str]] = {}  # the skill names of each whole source


class FetchedSkill(NamedTuple):
    entry: LockEntry
    skill: Skill
    signer: str | None  # also set for a starter skill, whose entry has no signer


class ApprovalRequest(NamedTuple):
    """What the user is shown before approving a skill."""

    name: str
    entry: LockEntry
    signer: str | None
    report: Report
    old: LockEntry | None
    changes: SkillDiff | None
    skill: Skill
    dependencies: tuple[str, ...]  # the names of its direct and transitive dependencies
    is_installed: bool  # this digest is already enabled on this machine
    is_optional: bool


class ApprovalItem(NamedTuple):
    request: ApprovalRequest
    decision: ApprovalDecision


class ApprovalResponse(NamedTuple):
    """The user's answers, as names of skills."""

    approved: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()  # the answer was no
    deselected: frozenset[str] = frozenset()


class InstallResult(NamedTuple):
    name: str  # empty for an error of the whole command
    action: Action
    entry: LockEntry | None = None
    old: LockEntry | None = None
    report: Report | None = None
    directories: tuple[Path, ...] = ()
    backups: tuple[Path, ...] = ()
    pending: PendingApprovals = PendingApprovals()
    held_dependencies: tuple[str, ...] = ()
    error: SkillwardError | None = None
    still_loaded: tuple[Path, ...] = ()  # existing copies of a held version
    is_unmanaged: bool = False  # a copy that `adopt` left unchanged
    quarantined: tuple[Path, ...] = ()  # copies that were moved out of the agents' directories
    quarantine_id: str | None = None  # the argument of `audit --restore`
    is_resolved: bool = False  # `error` is only a warning: the skill is gone, or was not selected

    @property
    def failure(self) -> SkillwardError | None:
        return None if self.is_resolved else self.error


class Reporter(Protocol):
    def note(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def track_progress(
        self, label: str, total: int
    ) -> AbstractContextManager[Callable[[], None]]: ...

    def can_prompt(self) -> bool: ...

    def select_skills(self, question: str, descriptions: Mapping[str, str]) -> list[str]:
        """Prompt for one or more keys of `descriptions`. Requires `can_prompt`."""

    def request_approvals(
        self, items: Sequence[ApprovalItem], options: ApprovalOptions
    ) -> ApprovalResponse:
        """Show the skills of one command, and prompt if the session is interactive."""


@contextmanager
def capture_error(errors: ErrorsByName, name: str) -> Iterator[None]:
    """Record a failure under `name`, so that the rest of the batch continues."""
    try:
        yield
    except SkillwardError as error:
        errors.setdefault(name, error)
