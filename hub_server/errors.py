"""Server errors, and the HTTP status and `kind` with which clients receive each."""

from importlib.util import find_spec

from hub_core.errors import (
    ApprovalRequiredError,
    InvalidSkillError,
    LimitExceededError,
    SkillwardError,
    TrustError,
)
from hub_core.schemas.registry import Problem


class BadRequestError(SkillwardError):
    """The request is invalid."""


class InvalidFieldError(BadRequestError):
    """The value of one request field is invalid. A form shows the error beside that field."""

    def __init__(self, field: str, message: str, *, hint: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.field = field


class UnauthenticatedError(SkillwardError):
    """The credentials are missing or invalid."""


class ForbiddenError(SkillwardError):
    """The caller may read the resource, but may not perform this action."""


class NotFoundError(SkillwardError):
    """The resource does not exist, or is hidden from the caller."""


class ConflictError(SkillwardError):
    """The request conflicts with the registry's current state."""


class RateLimitedError(SkillwardError):
    def __init__(self, message: str, *, retry_after: int, hint: str | None = None) -> None:
        super().__init__(message, hint=hint or f"try again in {retry_after} s")
        self.retry_after = retry_after


class UnavailableError(SkillwardError):
    """The database or the store failed. The same request may work later."""


CLOSED_ERROR = UnavailableError(
    "the registry was restored from a backup, and is closed until its operator confirms access",
    hint="the operator runs `skillward admin confirm-restore`",
)

_STATUSES: dict[type, tuple[int, str]] = {
    UnauthenticatedError: (401, "unauthenticated"),
    ForbiddenError: (403, "forbidden"),
    ApprovalRequiredError: (403, "held"),
    NotFoundError: (404, "not-found"),
    ConflictError: (409, "conflict"),
    LimitExceededError: (413, "limit"),
    InvalidSkillError: (422, "invalid"),
    TrustError: (422, "trust"),
    RateLimitedError: (429, "rate-limited"),
    UnavailableError: (503, "unavailable"),
    SkillwardError: (400, "bad-request"),
}


def describe_error(error: SkillwardError) -> tuple[int, Problem]:
    status, kind = next(_STATUSES[base] for base in type(error).__mro__ if base in _STATUSES)
    return status, Problem(kind, error.message, error.hint, error.details)


def require_extra(extra: str, module: str) -> None:
    if not find_spec(module):
        raise SkillwardError(
            f"this configuration needs the `{extra}` extra, which is not installed",
            hint=f'run `pip install "skillward[{extra}]"`',
        )
