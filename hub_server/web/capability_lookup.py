"""The page that lists the releases that have a capability."""

from typing import Literal, NamedTuple, get_args

from fastapi import APIRouter, Request, Response

from hub_core.scan.report import EVERYTHING, UNKNOWN, CapabilityKind
from hub_core.schemas.search import LookupKind
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext
from hub_server.api.search import SearchText
from hub_server.search.capabilities import count_releases, find_uses
from hub_server.web.rendering import PageNumber, Pager, render_page

router = APIRouter()

_USES_PER_PAGE = 100
_ALL_KINDS: tuple[CapabilityKind, ...] = get_args(CapabilityKind)


class UnresolvedUse(NamedTuple):
    """A capability whose value the scan cannot name, so that it may be the one looked up."""

    kind: LookupKind
    value: str
    description: str


_UNRESOLVED_USES = (
    UnresolvedUse("unread", UNKNOWN, "with code that the scan could not read"),
    UnresolvedUse("network", UNKNOWN, "contacting a host chosen at run time"),
    UnresolvedUse("env", EVERYTHING, "reading the whole environment"),
    UnresolvedUse("env", UNKNOWN, "reading a variable chosen at run time"),
    UnresolvedUse("exec", UNKNOWN, "running a command built at run time"),
)


@router.get("/powers")
def show_capability_uses(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    kind: Literal[LookupKind, ""] = "",
    value: SearchText = "",
    page: PageNumber = 1,
) -> Response:
    """If `kind` has no match for `value`, list the matches of every kind."""
    pager, value = Pager(page, _USES_PER_PAGE), value.strip()
    if not value:
        return render_page(request, "capabilities.html", kind=kind, value=value)
    with context.read() as tx:
        db = tx.connection()
        uses = find_uses(db, caller, [kind] if kind else _ALL_KINDS, value, pager.size, pager.start)
        if is_widened := bool(kind and not uses.total and value not in (UNKNOWN, EVERYTHING)):
            uses = find_uses(db, caller, _ALL_KINDS, value, pager.size, pager.start)
        unresolved_counts = {
            use: count_releases(db, caller, use.kind, use.value)
            for use in _UNRESOLVED_USES
            if (use.kind, use.value) != (kind, value)
            and (is_widened or not kind or use.kind in ("unread", kind))
        }
    return render_page(
        request,
        "capabilities.html",
        kind=kind,
        value=value,
        uses=uses,
        is_widened=is_widened,
        unresolved_counts={use: count for use, count in unresolved_counts.items() if count},
        pager=pager._replace(total=uses.total),
    )
