"""Access tokens: each has a scope, may be limited to some owners, and may expire."""

import secrets
from collections.abc import Iterable

from sqlalchemy import func, select

from hub_core.schemas.accounts import (
    DEFAULT_TOKEN_DAYS,
    AccessLevel,
    Identity,
    Membership,
    NewToken,
    TokenInfo,
    TokenRequest,
    satisfies_level,
)
from hub_server.accounts.authentication import hash_secret
from hub_server.accounts.authorization import Caller
from hub_server.context import Transaction
from hub_server.errors import ConflictError, ForbiddenError, NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import KeyRow, TokenRow

DAY = 86400
TOKEN_PREFIX = "skillward-token-v1-"
_MAX_TOKENS = 200


def issue_token(
    tx: Transaction,
    user: str,
    label: str,
    *,
    scope: AccessLevel = "admin",
    owners: Iterable[str] = (),
    expires: int | None = None,
    sets_password: bool = False,
) -> NewToken:
    """Create a token with no authorization check. Only its hash is stored."""
    token = TOKEN_PREFIX + secrets.token_hex(32)
    row = TokenRow(
        id=secrets.token_hex(6),
        digest=hash_secret(token),
        user_name=user,
        label=label,
        scope=scope,
        owners=sorted(set(owners)),
        sets_password=sets_password,
        created=tx.now,
        expires=expires,
    )
    tx.add(row)
    log_event(tx, user, "token.create", row.id, owner=user, scope=scope, label=label)
    return NewToken(token, _describe_token(row))


def create_token(tx: Transaction, caller: Caller, request: TokenRequest) -> NewToken:
    """Create a token whose scope, owners and expiry do not exceed the caller's."""
    user = caller.require_user()
    owners = frozenset(request.owners) or caller.only_owners or frozenset()
    expires = tx.now + (request.days or DEFAULT_TOKEN_DAYS) * DAY
    hint = "create it on the site's settings page instead"
    # Otherwise a leaked CI token could create copies that outlive its revocation.
    if not satisfies_level(caller.scope, "admin"):
        raise ForbiddenError(
            f"a token with the scope `{caller.scope}` cannot create tokens", hint=hint
        )
    if caller.only_owners is not None and not owners <= caller.only_owners:
        raise ForbiddenError(
            "`owners` is not a subset of the owners of the current token", hint=hint
        )
    if caller.expires is not None and expires > caller.expires:
        if request.days:
            raise ForbiddenError(
                f"`days` ({request.days}) exceeds the lifetime of the current token", hint=hint
            )
        expires = caller.expires
    for owner in request.owners:
        if caller.get_access_level(owner) is None:
            raise caller.create_forbidden_error("read", owner)
    if tx.scalars(select(func.count()).where(TokenRow.user_name == user)).one() >= _MAX_TOKENS:
        raise ConflictError(
            f"`{user}` has reached the limit of {_MAX_TOKENS} tokens", hint="revoke unused tokens"
        )
    return issue_token(tx, user, request.label, scope=request.scope, owners=owners, expires=expires)


def list_tokens(tx: Transaction, caller: Caller) -> list[TokenInfo]:
    """A restricted token lists only itself."""
    return [_describe_token(row) for row in _list_manageable_tokens(tx, caller)]


def find_manageable_token(tx: Transaction, caller: Caller, token_id: str) -> TokenRow:
    for row in _list_manageable_tokens(tx, caller):
        if row.id == token_id:
            return row
    raise NotFoundError(f"you have no token `{token_id}`", hint="see `skillward token list`")


def revoke_token(tx: Transaction, caller: Caller, token_id: str) -> None:
    row = find_manageable_token(tx, caller, token_id)
    tx.delete(row)
    log_event(tx, row.user_name, "token.revoke", row.id, owner=row.user_name, label=row.label)


def describe_identity(tx: Transaction, caller: Caller) -> Identity:
    user = caller.require_user()
    owners = {*caller.memberships, *(grant.pattern.partition("/")[0] for grant in caller.grants)}
    if caller.is_operator:
        owners = set(tx.scalars(select(KeyRow.owner).filter_by(holder=user)))
    levels = {owner: caller.get_access_level(owner) for owner in sorted(owners) if "*" not in owner}
    token = tx.get(TokenRow, caller.token_id) if caller.token_id else None
    return Identity(
        user=user,
        site_role=caller.site_role,
        owners=[Membership(owner, level) for owner, level in levels.items() if level],
        token=_describe_token(token) if token else None,
    )


def _list_manageable_tokens(tx: Transaction, caller: Caller) -> list[TokenRow]:
    query = select(TokenRow).filter_by(user_name=caller.require_user())
    if not caller.is_unrestricted:
        query = query.filter_by(id=caller.token_id)
    return list(tx.scalars(query.order_by(TokenRow.created, TokenRow.id)))


def _describe_token(row: TokenRow) -> TokenInfo:
    return TokenInfo(
        id=row.id,
        label=row.label,
        scope=row.scope,
        owners=row.owners or None,
        created=row.created,
        expires=row.expires,
        last_used=row.last_used,
    )
