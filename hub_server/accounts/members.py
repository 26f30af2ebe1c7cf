"""An organisation's members."""

from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from hub_core.schemas.accounts import AccessLevel, MemberInfo
from hub_server.accounts.authentication import build_caller
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import disable_unauthorized_keys, list_unauthorized_keys
from hub_server.accounts.owners import get_owner, require_manager
from hub_server.accounts.users import get_user
from hub_server.context import Transaction
from hub_server.errors import ConflictError, NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import KeyRow, MemberRow


class MembershipChange(NamedTuple):
    """What a new role, or a removal, would do."""

    previous_role: AccessLevel | None
    barred_keys: list[KeyRow]
    removes_last_admin: bool
    bars_last_admin_key: bool


def list_members(tx: Transaction, caller: Caller, owner: str) -> list[MemberInfo]:
    caller.require_access("read", owner)
    return [MemberInfo(row.user_name, row.role) for row in _list_member_rows(tx, owner)]


def add_member(tx: Transaction, caller: Caller, owner: str, user: str, role: AccessLevel) -> None:
    """Like `set_member`, but never change the role of an existing member."""
    require_manager(caller, owner)
    for row in _list_member_rows(tx, owner):
        if row.user_name == user and row.role != role:
            raise ConflictError(
                f"`{user}` is already a member, with the role `{row.role}`",
                hint="change the role in the list of members instead",
            )
    set_member(tx, caller, owner, user, role)


def set_member(tx: Transaction, caller: Caller, owner: str, user: str, role: AccessLevel) -> None:
    plan_change(tx, caller, owner, user, role)
    tx.merge(MemberRow(owner=owner, user_name=user, role=role))
    log_event(tx, caller.require_user(), "member.set", user, owner=owner, role=role)
    disable_unauthorized_keys(tx, user)


def remove_member(tx: Transaction, caller: Caller, owner: str, user: str) -> None:
    """Remove `user`, and disable their keys. Members may remove themselves."""
    plan_change(tx, caller, owner, user, None)
    tx.delete(tx.get_one(MemberRow, (owner, user)))
    log_event(tx, caller.require_user(), "member.remove", user, owner=owner)
    disable_unauthorized_keys(tx, user)


def plan_change(
    tx: Transaction, caller: Caller, owner: str, user: str, role: AccessLevel | None
) -> MembershipChange:
    """Return the effects of giving `user` the `role` (None removes them), or raise if refused."""
    if not (role is None and user == caller.user and caller.is_unrestricted):
        require_manager(caller, owner)
    roles = {row.user_name: row.role for row in _list_member_rows(tx, owner)}
    if role is None and user not in roles:
        raise NotFoundError(
            f"`{user}` is not a member of `{owner}`", hint=f"see `skillward owner members {owner}`"
        )
    if get_owner(tx, owner).kind == "user":
        raise ConflictError(
            f"`{owner}` is a user, and only an organisation has members",
            hint="create one with `skillward owner create NAME`",
        )
    barred_keys = _list_keys_to_bar(tx, owner, user, role)
    admin_keys = tx.scalars(
        select(KeyRow).filter_by(owner=owner, role="admin", state="active")
    ).all()
    admins = {name for name, current_role in roles.items() if current_role == "admin"}
    change = MembershipChange(
        previous_role=roles.get(user),
        barred_keys=barred_keys,
        removes_last_admin=admins == {user} and role != "admin",
        bars_last_admin_key=bool(admin_keys) and set(admin_keys) <= set(barred_keys),
    )
    # An administrator of the registry may remove another last admin, to recover the organisation.
    if user == caller.user or not caller.is_admin:
        _check_admin_remains(change, owner, user)
    return change


def _check_admin_remains(change: MembershipChange, owner: str, user: str) -> None:
    if change.removes_last_admin:
        raise ConflictError(
            f"`{owner}` would have no admin", hint="give another member the role `admin` first"
        )
    if change.bars_last_admin_key:
        raise ConflictError(
            f"`{user}` has the only admin key of `{owner}`",
            hint="approve another admin's key with it first, or ask an administrator of the "
            "registry who does not hold it",
        )


def _list_keys_to_bar(
    tx: Transaction, owner: str, user: str, role: AccessLevel | None
) -> list[KeyRow]:
    access = build_caller(tx, get_user(tx, user))
    memberships = {name: level for name, level in access.memberships.items() if name != owner}
    if role:
        memberships[owner] = role
    keys = list_unauthorized_keys(tx, user, replace(access, memberships=memberships))
    return [key for key in keys if (key.owner, key.state) == (owner, "active")]


def _list_member_rows(tx: Transaction, owner: str) -> list[MemberRow]:
    members = select(MemberRow).filter_by(owner=get_owner(tx, owner).name)
    return list(tx.scalars(members.order_by(MemberRow.user_name)))
