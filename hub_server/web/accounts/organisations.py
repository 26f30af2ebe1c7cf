"""Settings of organisations and their members."""

from fastapi import APIRouter, Request, Response

from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import (
    ACCESS_LEVELS,
    AccessLevel,
    MemberRequest,
    OwnerRequest,
    OwnerSettings,
)
from hub_server.accounts import members, owners
from hub_server.accounts.authorization import Caller
from hub_server.api.routing import CurrentContext
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import ConflictError
from hub_server.web import forms
from hub_server.web.confirmation import Confirmation
from hub_server.web.forms import CheckedForm, FormFields, SessionCaller, render_form
from hub_server.web.idempotency import IdempotentRoute

_PREFIX = "/settings/organisations"

router = APIRouter(prefix=_PREFIX, route_class=IdempotentRoute)


@router.get("")
def show_organisations(request: Request, _: SessionCaller) -> Response:
    return render_form(request, "accounts/organisations")


@router.post("")
def create_organisation(
    request: Request, context: CurrentContext, caller: SessionCaller, form: CheckedForm
) -> Response:
    name = form.normalized_name
    try:
        owner_request = forms.convert_form(OwnerRequest, form, name=name)
        with context.write() as tx:
            owners.create_organisation(tx, caller, owner_request)
    except SkillwardError as error:
        return render_form(request, "accounts/organisations", error, form, "name")
    return forms.redirect_with_flash(request, f"{_PREFIX}/{name}", f"Created `{name}`.")


@router.get("/{owner}")
def show_members(
    request: Request, context: CurrentContext, caller: SessionCaller, owner: str
) -> Response:
    return _render_members(request, context, caller, owner)


@router.post("/{owner}")
def update_organisation(
    request: Request, context: CurrentContext, caller: SessionCaller, owner: str, form: CheckedForm
) -> Response:
    try:
        settings = forms.convert_form(
            OwnerSettings,
            {},
            display_name=form["display_name"].strip(),
            requires_review="review" in form,
        )
        with context.write() as tx:
            owners.update_owner(tx, caller, owner, settings)
    except SkillwardError as error:
        return _render_members(request, context, caller, owner, error, form)
    return forms.redirect_with_flash(request, f"{_PREFIX}/{owner}", "The settings are saved.")


@router.post("/{owner}/members")
def add_member(
    request: Request, context: CurrentContext, caller: SessionCaller, owner: str, form: CheckedForm
) -> Response:
    user = form.normalized_name
    try:
        role = forms.convert_form(MemberRequest, form).role
        with context.write() as tx:
            members.add_member(tx, caller, owner, user, role)
    except SkillwardError as error:
        return _render_members(request, context, caller, owner, error, form, "name")
    message = f"`{user}` is a member, with the role `{role}`."
    return forms.redirect_with_flash(request, f"{_PREFIX}/{owner}", message)


@router.post("/{owner}/members/{user}")
def change_member(
    request: Request,
    context: CurrentContext,
    caller: SessionCaller,
    owner: str,
    user: str,
    form: CheckedForm,
) -> Response:
    """Change the role of `user`, or remove them if the form has the field `remove`."""
    role = None if "remove" in form else forms.convert_form(MemberRequest, form).role
    try:
        with context.write() as tx:
            change = members.plan_change(tx, caller, owner, user, role)
            if change.previous_role is None:
                raise ConflictError(f"`{user}` is no longer a member of `{owner}`")
            confirmation = _build_confirmation(caller, owner, user, role, change)
            if confirmation.effects and not confirmation.is_confirmed(form):
                return confirmation.render(request, form)
            if role:
                members.set_member(tx, caller, owner, user, role)
            else:
                members.remove_member(tx, caller, owner, user)
    except SkillwardError as error:
        return _render_members(request, context, caller, owner, error)
    result = f"has the role `{role}` in" if role else "is no longer a member of"
    path = _PREFIX if (user, role) == (caller.user, None) else f"{_PREFIX}/{owner}"
    return forms.redirect_with_flash(request, path, f"`{user}` {result} `{owner}`.")


def _build_confirmation(
    caller: Caller,
    owner: str,
    user: str,
    role: AccessLevel | None,
    change: members.MembershipChange,
) -> Confirmation:
    """A change that the caller can reverse has no effects listed, and needs no confirmation."""
    is_self, effects = user == caller.user, []
    if role is None:
        effects.append(f"`{user}` loses the role `{change.previous_role}` in `{owner}`.")
    if is_self and change.previous_role != role and not caller.is_admin:
        effects.append(f"Only an admin of `{owner}` can give you your role back.")
    effects += [
        f"The key `{key.id}` ({key.label or key.role}) is barred. This cannot be undone."
        for key in change.barred_keys
    ]
    if change.removes_last_admin:
        effects.append(f"`{owner}` will have no admin until you add one.")
    if change.bars_last_admin_key:
        effects.append(
            f"`{owner}` will have no admin key. Only the operator can then reset its keys, and "
            "each user of its skills must accept the new one."
        )
    if role:
        title, button = f"Change the role of `{user}` to `{role}`?", "Change the role"
    elif is_self:
        title, button = f"Leave `{owner}`?", "Leave"
    else:
        title, button = f"Remove `{user}` from `{owner}`?", "Remove"
    return Confirmation(title, effects, button, f"{_PREFIX}/{owner}")


def _find_removal_error(
    tx: Transaction, caller: Caller, owner: str, user: str
) -> SkillwardError | None:
    try:
        members.plan_change(tx, caller, owner, user, None)
    except ConflictError as error:
        return error
    return None


def _render_members(
    request: Request,
    context: RegistryContext,
    caller: Caller,
    owner: str,
    error: SkillwardError | None = None,
    form: FormFields | None = None,
    field: str = "",
) -> Response:
    can_manage = caller.is_admin or caller.has_access("admin", owner)
    with context.read() as tx:
        member_list = members.list_members(tx, caller, owner)
        admins = [member.user for member in member_list if can_manage and member.role == "admin"]
        return render_form(
            request,
            "accounts/members",
            error,
            form,
            field if can_manage else "",
            members=member_list,
            removal_errors={user: _find_removal_error(tx, caller, owner, user) for user in admins},
            owner=owners.describe_owner(owners.get_owner(tx, owner)),
            can_manage=can_manage,
            levels=ACCESS_LEVELS,
        )
