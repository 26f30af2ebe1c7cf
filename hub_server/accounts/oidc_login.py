"""Maps OpenID identities to registry users.

A user is identified only by issuer and subject, never by a matching name or email address.
"""

import hmac

from sqlalchemy import delete, select

from hub_server.accounts import users
from hub_server.accounts.authentication import hash_secret, require_not_banned
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import disable_unauthorized_keys
from hub_server.accounts.oidc import AuthorizationRequest, IdentityClaims
from hub_server.accounts.sessions import start_session
from hub_server.accounts.sign_up_rule import load_rule
from hub_server.context import Transaction
from hub_server.errors import ConflictError, UnauthenticatedError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import OidcAttemptRow, UserRow

_ATTEMPT_TTL_SECONDS = 900
# Replaces the used nonce of an attempt whose claims satisfy the sign-up rule.
_ADMITTED = "admitted"


def save_authorization_request(
    tx: Transaction, cookie: str, request: AuthorizationRequest, destination: str
) -> None:
    browser = hash_secret(cookie)
    is_obsolete = (OidcAttemptRow.expires <= tx.now) | (OidcAttemptRow.browser == browser)
    tx.execute(delete(OidcAttemptRow).where(is_obsolete))
    tx.add(
        OidcAttemptRow(
            browser=browser,
            state=hash_secret(request.state),
            nonce=request.nonce,
            verifier=request.verifier,
            destination=destination,
            expires=tx.now + _ATTEMPT_TTL_SECONDS,
        )
    )


def consume_authorization_request(tx: Transaction, cookie: str, state: str) -> OidcAttemptRow:
    """A request is valid once, and only for the browser that started it."""
    attempt = _get_attempt(tx, cookie)
    if not attempt.state or not hmac.compare_digest(attempt.state, hash_secret(state)):
        raise _create_stale_attempt_error()
    attempt.state = ""
    return attempt


def complete_authorization(
    tx: Transaction, caller: Caller, cookie: str, issuer: str, claims: IdentityClaims
) -> str | None:
    """Return a session cookie, or None for a new identity, which needs `link_identity`."""
    attempt = _get_attempt(tx, cookie)
    user = _find_linked_user(tx, issuer, claims.subject)
    if user is None:
        attempt.subject, attempt.provider_groups = claims.subject, claims.groups or []
        is_admitted = load_rule(tx).accepts_claims(claims.payload)
        attempt.nonce = _ADMITTED if is_admitted else ""
        if not caller.user:
            users.require_sign_up(tx, by_provider=is_admitted)
        return None
    if caller.user not in (None, user.name):
        raise ConflictError(
            f"that provider account is already linked to `{user.name}`, so it was not linked to "
            f"`{caller.user}`",
            hint=f"choose another account at the provider, or sign out to sign in as `{user.name}`",
        )
    require_not_banned(user)
    if claims.groups is None and user.provider_groups:
        # Removing the groups would bar the user's keys; keeping them could extend revoked access.
        raise UnauthenticatedError(
            "the provider refused the userinfo request and the ID token has no groups claim, "
            "so your groups are unknown; your access is unchanged",
            hint="ask the registry's operator to allow the userinfo request at the provider, "
            "or to add the groups claim to the ID token",
        )
    tx.delete(attempt)
    if claims.groups is not None and user.provider_groups != claims.groups:
        user.provider_groups = claims.groups
        disable_unauthorized_keys(tx, user.name)
    return start_session(tx, user.name)


def link_identity(
    tx: Transaction, caller: Caller, cookie: str, issuer: str, name: str
) -> tuple[str, str]:
    """Link the identity to the caller or a new user. Return a cookie and the redirect path."""
    attempt = _get_attempt(tx, cookie)
    if attempt.subject is None or _find_linked_user(tx, issuer, attempt.subject):
        raise _create_stale_attempt_error()
    if caller.user:
        user = users.get_user(tx, caller.require_session())
    else:
        user = users.sign_up(tx, name, by_provider=attempt.nonce == _ADMITTED)
    if user.issuer == issuer:
        raise ConflictError(f"`{user.name}` is already linked to another provider account")
    user.issuer, user.subject = issuer, attempt.subject
    user.provider_groups = attempt.provider_groups
    tx.delete(attempt)
    log_event(tx, user.name, "user.link", user.name, owner=user.name, issuer=issuer)
    return start_session(tx, user.name), attempt.destination


def _find_linked_user(tx: Transaction, issuer: str, subject: str) -> UserRow | None:
    return tx.scalar(select(UserRow).filter_by(issuer=issuer, subject=subject))


def _get_attempt(tx: Transaction, cookie: str) -> OidcAttemptRow:
    attempt = tx.get(OidcAttemptRow, hash_secret(cookie))
    if attempt is None or attempt.expires <= tx.now:
        raise _create_stale_attempt_error()
    return attempt


def _create_stale_attempt_error() -> UnauthenticatedError:
    return UnauthenticatedError(
        "the sign-in attempt has expired, or was started in another browser", hint="sign in again"
    )
