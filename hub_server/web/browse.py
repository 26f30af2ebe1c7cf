"""Pages that list skills: home, search and owner."""

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace
from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from hub_core.schemas.search import SearchQuery
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import load_chain
from hub_server.accounts.owners import get_owner
from hub_server.accounts.users import can_ban, find_user
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext
from hub_server.api.search import CurrentQuery
from hub_server.context import Transaction
from hub_server.search.service import search_skills
from hub_server.storage.tables.catalog import SERVED, ReleaseRow, SkillRow
from hub_server.web.client_wheel import get_wheel_name
from hub_server.web.rendering import PageNumber, Pager, render_page

router = APIRouter()

_SKILLS_PER_PAGE = 20
_SECTION_SIZE = 6


@router.get("/")
def show_home(request: Request, context: CurrentContext, caller: CurrentCaller) -> Response:
    with context.read() as tx:
        official = search_skills(tx, caller, SearchQuery(tiers=("official",), limit=9))
        popular = search_skills(tx, caller, SearchQuery(order="downloads", limit=_SECTION_SIZE))
        newest = search_skills(tx, caller, SearchQuery(order="updated", limit=_SECTION_SIZE))
    return render_page(
        request,
        "home.html",
        official=official,
        popular=[hit for hit in popular.results if hit.downloads],
        newest=newest,
    )


@router.get("/search")
def show_search(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    query: CurrentQuery,
    page: PageNumber = 1,
) -> Response:
    pager = Pager(page, _SKILLS_PER_PAGE)
    with context.read() as tx:
        matches = search_skills(tx, caller, replace(query, limit=pager.size, offset=pager.start))
    pager = pager._replace(total=matches.total)
    return render_page(request, "search.html", query=query, matches=matches, pager=pager)


@router.get("/owners/{owner}")
def show_owner(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    owner: str,
    page: PageNumber = 1,
) -> Response:
    pager = Pager(page, _SKILLS_PER_PAGE)
    with context.read() as tx:
        row, user = get_owner(tx, owner), find_user(tx, owner)
        query = SearchQuery(owners=(owner,), order="updated", limit=pager.size, offset=pager.start)
        matches = search_skills(tx, caller, query)
        return render_page(
            request,
            "owner.html",
            owner=row,
            banned=user is not None and user.banned,
            can_ban=user is not None and can_ban(caller, user),
            matches=matches,
            pager=pager._replace(total=matches.total),
            keys=load_chain(tx, owner).keys.values(),
            wheel=get_wheel_name(),
            unserved=_list_unserved_releases(tx, caller, owner),
        )


def _list_unserved_releases(tx: Transaction, caller: Caller, owner: str) -> list[ReleaseRow]:
    """List the unserved releases that the caller may publish. Search omits them."""
    if not caller.is_moderator and caller.get_access_level(owner) in (None, "read"):
        return []
    unserved = tx.scalars(
        select(ReleaseRow)
        .join(SkillRow)
        .options(contains_eager(ReleaseRow.skill))
        .where(SkillRow.owner == owner, ReleaseRow.state.not_in(SERVED))
        .order_by(ReleaseRow.id.desc())
        .limit(100)
    )
    return [
        release
        for release in unserved
        if caller.is_moderator or caller.has_access("publish", owner, release.skill.name)
    ]
