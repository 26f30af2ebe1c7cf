"""Expected errors, each with a message, details and a hint that names one safe next step."""

from collections.abc import Mapping


class SkillwardError(Exception):
    """An expected failure. Its text may contain untrusted input, so escape it for display."""

    def __init__(
        self, message: str, *, details: Mapping[str, str] | None = None, hint: str | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.details = dict(details or {})
        self.hint = hint


class SkillwardWarning(UserWarning):
    """A warning from code that does not print. The command line displays it."""


class InvalidSkillError(SkillwardError):
    """A directory, archive, name or version that violates the skill format."""


class LimitExceededError(InvalidSkillError):
    """Input exceeds a documented limit."""


class ApprovalRequiredError(SkillwardError):
    """The operation was stopped by a scan verdict, a missing approval or a policy."""


class TrustError(SkillwardError):
    """Bytes, signatures or index metadata that cannot be trusted, or a recalled release."""
