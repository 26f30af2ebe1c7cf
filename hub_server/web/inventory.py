"""The page on which an organisation's admins see who has a release."""

from typing import Any

from fastapi import APIRouter, Request, Response

from hub_core.errors import InvalidSkillError
from hub_core.schemas.teams import RETENTION_DAYS
from hub_server.accounts.owners import get_owner
from hub_server.api.dependencies import CurrentCaller, flush_download_log
from hub_server.api.routing import CurrentContext
from hub_server.errors import BadRequestError, NotFoundError, describe_error
from hub_server.teams import exposure, overview
from hub_server.web.rendering import PageNumber, Pager, render_page

router = APIRouter()

_PAGE_SIZE = 100


@router.get("/inventory")
def show_inventory(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    owner: str = "",
    skill: str = "",
    page: PageNumber = 1,
) -> Response:
    owner, pager = exposure.select_owner(caller, owner, skill), Pager(page, _PAGE_SIZE)
    shared: dict[str, Any] = {
        "owner": owner,
        "owners": exposure.list_administered_owners(caller),
        "skill": skill,
        "retention_days": RETENTION_DAYS,
    }
    flush_download_log(request)
    with context.read() as tx:
        get_owner(tx, owner)
        status, problem = 200, None
        if skill.strip():
            try:
                result = exposure.find_exposure(tx, caller, owner, skill)
            except (BadRequestError, InvalidSkillError, NotFoundError) as error:
                status, problem = describe_error(error)
            else:
                pager = pager._replace(total=max(len(result.installations), len(result.downloads)))
                return render_page(
                    request, "inventory/exposure.html", result=result, pager=pager, **shared
                )
        return render_page(
            request,
            "inventory/overview.html",
            status,
            problem=problem,
            incidents=overview.list_incidents(tx, caller, owner),
            machines=overview.list_machines(tx, caller, owner, pager.start, pager.size),
            pager=pager._replace(total=exposure.count_machines(tx, owner)),
            registry_url=context.settings.public_url,
            **shared,
        )
