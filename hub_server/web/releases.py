"""Pages of a skill: overview, versions and scan."""

from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from hub_core.errors import ApprovalRequiredError
from hub_core.scan.rules import load_rule_catalog
from hub_core.skill.paths import SKILL_FILE
from hub_server.catalog import statistics
from hub_server.errors import NotFoundError
from hub_server.web import documents
from hub_server.web.document_links import link_release_files
from hub_server.web.forms import Form
from hub_server.web.idempotency import IdempotentRoute
from hub_server.web.release_overview import load_overview
from hub_server.web.release_page import PREFIX, CurrentReleasePage, limit_concurrency
from hub_server.web.rendering import PageNumber, Pager

router = APIRouter(prefix=PREFIX, route_class=IdempotentRoute)

_VERSIONS_PER_PAGE = 50
_CHART_DAYS = 60


@router.get("", dependencies=[limit_concurrency(4)])
def show_overview(view: CurrentReleasePage) -> Response:
    document, document_path, agents, components = None, SKILL_FILE, None, None
    with suppress(ApprovalRequiredError, NotFoundError):  # a recalled release has no files
        document, document_path, agents, components = load_overview(view)
    if prose := documents.render_document(document.body) if document else None:
        prose = link_release_files(prose, view.url, document_path, view.paths)
    with view.context.read() as tx:
        history = statistics.get_download_history(tx, view.caller, view.id, _CHART_DAYS)
    return view.render(
        "overview",
        document=document,
        prose=prose,
        document_path=document_path,
        agents=agents,
        components=components,
        history=history,
    )


@router.get("/versions")
def show_versions(view: CurrentReleasePage, page: PageNumber = 1) -> Response:
    pager = Pager(page, _VERSIONS_PER_PAGE, len(view.skill.releases))
    return view.render("versions", pager=pager)


@router.post("/star")
def set_star(view: CurrentReleasePage, form: Form) -> Response:
    with view.context.write() as tx:
        statistics.set_star(tx, view.caller, view.id, form["starred"] == "yes")
    return RedirectResponse(f"/skills/{view.id}", 303)


@router.get("/scan")
def show_scan(view: CurrentReleasePage) -> Response:
    return view.render("scan", rules=load_rule_catalog())
