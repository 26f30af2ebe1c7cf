"""Recording failed checks, so that the others continue and the audit is marked incomplete."""

from collections.abc import Iterator
from contextlib import contextmanager

from hub_client.audit.models import SkippedCheck
from hub_core.errors import SkillwardError, TrustError


class SkippedChecks(list[SkippedCheck]):
    def add(self, context: str, error: SkillwardError) -> None:
        message = f"{context}: {error.message}"
        if all(check.message != message for check in self):
            self.append(
                SkippedCheck(message, error.details, error.hint, isinstance(error, TrustError))
            )

    def raise_first_error(self) -> None:
        for check in self:
            error_type = TrustError if check.untrusted else SkillwardError
            raise error_type(check.message, details=check.details, hint=check.hint)

    @contextmanager
    def capture_errors(self, context: str) -> Iterator[None]:
        try:
            yield
        except SkillwardError as error:
            self.add(context, error)
        except OSError as error:
            self.add(context, SkillwardError(str(error), hint="check its permissions"))
