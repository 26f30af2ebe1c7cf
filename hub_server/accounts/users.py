"""Users: creation, site roles, bans and the sign-up mode."""

from typing import cast

from sqlalchemy import bindparam, delete, select

from hub_core.schemas.accounts import SignUp, SiteRole
from hub_core.skill.names import STARTER_OWNER, is_registry_name
from hub_server.accounts.authorization import OPERATOR_NAME, Caller
from hub_server.accounts.key_chains import disable_unauthorized_keys
from hub_server.accounts.owners import claim_name, find_owner, get_owner, retire_owner
from hub_server.accounts.tokens import issue_token
from hub_server.context import Transaction
from hub_server.errors import ConflictError, ForbiddenError, NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables import accounts as tables
from hub_server.storage.tables.accounts import OptionRow, UserRow

# Prebuilt, because every publish runs it.
_BAN_QUERY = select(UserRow.banned).filter_by(name=bindparam("name"))


def find_user(tx: Transaction, name: str) -> UserRow | None:
    return tx.get(UserRow, name) if is_registry_name(name) else None


def get_user(tx: Transaction, name: str) -> UserRow:
    if user := find_user(tx, name):
        return user
    raise NotFoundError(f"there is no user `{name}`", hint="check the spelling")


def is_banned(tx: Transaction, name: str) -> bool:
    return bool(tx.scalar(_BAN_QUERY, {"name": name}))


def add_user(tx: Transaction, name: str, *, admin: bool = False) -> str:
    """Create a user as the operator, and return their first token."""
    if name == STARTER_OWNER:
        raise ConflictError(
            f"`{name}` is reserved for the starter skills", hint="choose another name"
        )
    if find_user(tx, name):
        raise ConflictError(
            f"the user `{name}` already exists",
            hint=f"`skillward admin reset-user {name}` gives them a new token",
        )
    # An owner created by the embedded registry has no user yet.
    owner = find_owner(tx, name)
    if owner is None or owner.kind != "user":
        claim_name(tx, name, "user", may_be_reserved=True)
    _insert_user(tx, OPERATOR_NAME, name, "admin" if admin else "user")
    return issue_token(tx, name, "from the operator", sets_password=True).token


def sign_up(tx: Transaction, name: str, *, by_provider: bool) -> UserRow:
    require_sign_up(tx, by_provider=by_provider)
    claim_name(tx, name, "user", may_be_reserved=False)
    return _insert_user(tx, name, name, "user")


def require_sign_up(tx: Transaction, *, by_provider: bool) -> None:
    mode = get_sign_up_mode(tx)
    if mode != "open" and not (by_provider and mode == "provider"):
        scope = " to accounts without the required domain or claim" * (mode == "provider")
        raise ForbiddenError(
            f"sign-up is closed{scope}", hint="ask the registry's operator for an account"
        )


def get_sign_up_mode(tx: Transaction) -> SignUp:
    option = tx.get(OptionRow, "sign-up")
    return cast(SignUp, option.value) if option else "closed"


def set_sign_up_mode(tx: Transaction, mode: SignUp) -> None:
    tx.merge(OptionRow(name="sign-up", value=mode))
    log_event(tx, OPERATOR_NAME, "registry.sign-up", mode)


def reset_user(tx: Transaction, name: str) -> str:
    """Revoke all credentials of a user, and return a new first token."""
    user = get_user(tx, name)
    _delete_credentials(tx, name)
    user.password_hash = user.issuer = user.subject = None
    user.provider_groups = []
    # A stolen token can request a key, which must not be approved later by mistake.
    tx.execute(delete(tables.KeyRow).filter_by(holder=name, state="pending"))
    log_event(tx, OPERATOR_NAME, "user.reset", name, owner=name)
    return issue_token(tx, name, "from the operator", sets_password=True).token


def set_site_role(tx: Transaction, name: str, role: SiteRole) -> None:
    get_user(tx, name).site_role = role
    log_event(tx, OPERATOR_NAME, "user.role", name, owner=name, role=role)


def set_ban_state(
    tx: Transaction, caller: Caller, name: str, banned: bool, reason: str = ""
) -> None:
    """A banned user's tokens, sessions and keys are rejected."""
    actor = caller.require_moderator()
    user = get_user(tx, name)
    if name == actor:
        raise ConflictError("you cannot ban or unban yourself")
    if not can_ban(caller, user):
        raise ForbiddenError(
            f"only an administrator can ban or unban the {user.site_role} `{name}`"
        )
    user.banned = banned
    log_event(tx, actor, "user.ban" if banned else "user.unban", name, owner=name, reason=reason)


def can_ban(caller: Caller, user: UserRow) -> bool:
    has_authority = caller.is_moderator if user.site_role == "user" else caller.is_admin
    return has_authority and user.name != caller.user


def delete_user(tx: Transaction, name: str) -> None:
    user = get_user(tx, name)
    retire_owner(tx, OPERATOR_NAME, get_owner(tx, name))
    _delete_credentials(tx, name)
    for table in (tables.MemberRow, tables.RoleHolderRow):
        tx.execute(delete(table).filter_by(user_name=name))
    tx.delete(user)
    tx.flush()
    disable_unauthorized_keys(tx, name)


def list_users(tx: Transaction) -> list[UserRow]:
    return list(tx.scalars(select(UserRow).order_by(UserRow.name)))


def _insert_user(tx: Transaction, actor: str, name: str, role: SiteRole) -> UserRow:
    user = UserRow(name=name, site_role=role)
    tx.add(user)
    tx.flush()
    log_event(tx, actor, "user.create", name, owner=name, role=role)
    return user


def _delete_credentials(tx: Transaction, name: str) -> None:
    for table in (tables.TokenRow, tables.SessionRow, tables.DeviceRow):
        tx.execute(delete(table).filter_by(user_name=name))
