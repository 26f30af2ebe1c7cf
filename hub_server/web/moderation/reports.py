"""The form with which a user reports a release."""

from fastapi import APIRouter, Response

from hub_core.errors import SkillwardError
from hub_core.schemas.registry import AbuseReportRequest
from hub_server.catalog.moderation import report_skill
from hub_server.web import forms
from hub_server.web.forms import Form, FormState
from hub_server.web.idempotency import IdempotentRoute
from hub_server.web.release_page import PREFIX, CurrentReleasePage

router = APIRouter(prefix=PREFIX, route_class=IdempotentRoute)


@router.get("/report")
def show_report_form(view: CurrentReleasePage) -> Response:
    view.caller.require_user()
    return view.render("report", form_state=FormState())


@router.post("/report")
def submit_report(view: CurrentReleasePage, form: Form) -> Response:
    view.caller.require_user()
    try:
        report = forms.convert_form(
            AbuseReportRequest, {}, reason=form["reason"], version=view.detail.release.version
        )
        with view.context.write() as tx:
            report_skill(tx, view.caller, view.id, report)
    except SkillwardError as error:
        form_state = FormState(form, error)
        return form_state.set_status(view.render("report", form_state=form_state))
    message = "Thank you. The moderators have your report."
    return forms.redirect_with_flash(view.request, view.url, message)
