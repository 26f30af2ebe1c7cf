"""Reporting a failure that must not stop the command."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from hub_core.errors import SkillwardError, SkillwardWarning


@contextmanager
def warn_on_error(consequence: str) -> Iterator[None]:
    try:
        yield
    except (SkillwardError, OSError) as error:
        hint = error.hint if isinstance(error, SkillwardError) else None
        message = "; ".join(filter(None, (f"{consequence}: {error}", hint)))
        warnings.warn(message, SkillwardWarning, stacklevel=1)
