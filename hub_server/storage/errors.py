"""Transient failures of the database, the archive store or the disk."""

import errno

from sqlalchemy.exc import InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from hub_server.errors import UnavailableError

# PostgreSQL raises InternalError when it is read-only, or has terminated an idle transaction.
STORAGE_FAILURES = (OperationalError, InterfaceError, InternalError, PoolTimeout, OSError)


def describe_cause(error: Exception) -> str:
    """Return the driver's message for the operator, without the statement and its parameters."""
    return " ".join(str(getattr(error, "orig", error)).split())


def to_unavailable_error(error: Exception) -> UnavailableError:
    """Tell clients which component failed, without revealing its location."""
    if _is_disk_full(getattr(error, "orig", error)):
        return UnavailableError("the registry's disk is full", hint="tell the registry's operator")
    component = "archive store" if isinstance(error, OSError) else "database"
    return UnavailableError(
        f"the registry's {component} is not available",
        hint="try again; if the error persists, tell the registry's operator",
    )


def _is_disk_full(cause: Exception) -> bool:
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(cause, "sqlstate", None) == "53100"
    )
