"""Resolves a token or cookie to a `Caller`. Nothing is cached, so changes apply immediately."""

import hashlib
from contextlib import suppress

from sqlalchemy import bindparam, select
from sqlalchemy.exc import OperationalError

from hub_server.accounts.authorization import ANONYMOUS, AccessGrant, Caller
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import ForbiddenError, UnauthenticatedError
from hub_server.storage.tables.accounts import (
    GrantRow,
    MemberRow,
    RoleHolderRow,
    SessionRow,
    TokenRow,
    UserRow,
)

_LAST_USED_PRECISION_SECONDS = 3600

# Prebuilt, because every authenticated request runs these queries.
_TOKEN_QUERY = select(TokenRow, UserRow).join(UserRow).where(TokenRow.digest == bindparam("digest"))
_MEMBERSHIPS_QUERY = select(MemberRow.owner, MemberRow.role).where(
    MemberRow.user_name == bindparam("user")
)
_GRANTS_QUERY = select(GrantRow.pattern, GrantRow.level).where(
    GrantRow.role.in_(select(RoleHolderRow.role).filter_by(user_name=bindparam("user")))
    | GrantRow.role.in_(bindparam("groups", expanding=True))
)


def hash_secret(secret: str) -> str:
    """Secrets are long and random, so a fast hash is sufficient."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def authenticate_token(context: RegistryContext, token: str) -> Caller:
    """Return the caller for `token`, using separate transactions."""
    with context.read() as tx:
        row, user = find_token(tx, token)
        caller = build_caller(tx, user, row)
    if (row.last_used or 0) < tx.now - _LAST_USED_PRECISION_SECONDS:
        # A full disk must not prevent reads.
        with suppress(OperationalError), context.write() as tx:
            if current := tx.get(TokenRow, row.id):
                current.last_used = tx.now
    return caller


def find_token(tx: Transaction, token: str) -> tuple[TokenRow, UserRow]:
    hint = "sign in again with `skillward login`, or ask for a new token"
    result = tx.execute(_TOKEN_QUERY, {"digest": hash_secret(token)}).first()
    if result is None:
        raise UnauthenticatedError("the token is unknown or was revoked", hint=hint)
    row, user = result
    if row.expires is not None and row.expires <= tx.now:
        raise UnauthenticatedError("the token has expired", hint=hint)
    require_not_banned(user)
    return row, user


def authenticate_cookie(context: RegistryContext, cookie: str) -> Caller:
    with context.read() as tx:
        user = tx.scalar(
            select(UserRow)
            .join(SessionRow)
            .where(SessionRow.digest == hash_secret(cookie), SessionRow.expires > tx.now)
        )
        return build_caller(tx, user) if user and not user.banned else ANONYMOUS


def build_caller(tx: Transaction, user: UserRow, token: TokenRow | None = None) -> Caller:
    memberships = dict(tx.execute(_MEMBERSHIPS_QUERY, {"user": user.name}).all())
    grants = tx.execute(_GRANTS_QUERY, {"user": user.name, "groups": user.provider_groups})
    return Caller(
        user=user.name,
        site_role=user.site_role,
        memberships={user.name: "admin", **memberships},
        grants=tuple(AccessGrant(*grant) for grant in grants),
        scope=token.scope if token else "admin",
        only_owners=frozenset(token.owners) if token and token.owners else None,
        token_id=token.id if token else None,
        expires=token.expires if token else None,
    )


def require_not_banned(user: UserRow) -> None:
    if user.banned:
        raise ForbiddenError(
            f"`{user.name}` is banned from this registry", hint="ask the registry's operator"
        )
