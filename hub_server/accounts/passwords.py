"""Passwords, hashed with Argon2id.

A function that accepts a password returns a new session cookie. It opens its own transactions,
because hashing is too slow to run inside one.
"""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import update

from hub_server.accounts import users
from hub_server.accounts.authentication import find_token, hash_secret, require_not_banned
from hub_server.accounts.owners import check_name_available
from hub_server.accounts.sessions import end_sessions, start_session
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import ForbiddenError, InvalidFieldError, UnauthenticatedError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import TokenRow, UserRow

MIN_LENGTH = 12
MAX_LENGTH = 256

_WRONG_PASSWORD_MESSAGE = "the name or the password is wrong"
_HASHER = PasswordHasher()
_HASH_SEMAPHORE = threading.Semaphore(4)  # each hash uses 64 MiB


def sign_in(context: RegistryContext, name: str, password: str) -> str:
    stored_hash = _verify_password(context, name, password)
    new_hash = _hash_password(password) if _HASHER.check_needs_rehash(stored_hash) else stored_hash
    with context.write() as tx:
        _get_verified_user(tx, name, stored_hash).password_hash = new_hash
        return start_session(tx, name)


def check_sign_up(context: RegistryContext, name: str, password: str) -> None:
    """Raise if `sign_up` would refuse. This computes no hash, so it needs no rate limit."""
    with context.read() as tx:
        users.require_sign_up(tx, by_provider=False)
        check_name_available(tx, name, may_be_reserved=False)
    validate_password(password, name)


def sign_up(context: RegistryContext, name: str, password: str) -> str:
    password_hash = _hash_password(validate_password(password, name))
    with context.write() as tx:
        users.sign_up(tx, name, by_provider=False).password_hash = password_hash
        return start_session(tx, name)


def set_first_password(context: RegistryContext, token: str, password: str) -> str:
    with context.read() as tx:
        name = _get_invited_user(tx, token).name
    password_hash = _hash_password(validate_password(password, name))
    with context.write() as tx:
        return _store_password(tx, _get_invited_user(tx, token), password_hash)


def change_password(
    context: RegistryContext, name: str, current_password: str, new_password: str
) -> str:
    try:
        stored_hash = _verify_password(context, name, current_password)
    except UnauthenticatedError as error:
        raise UnauthenticatedError("the current password is wrong") from error
    password_hash = _hash_password(validate_password(new_password, name))
    with context.write() as tx:
        return _store_password(tx, _get_verified_user(tx, name, stored_hash), password_hash)


def validate_password(password: str, name: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InvalidFieldError(
            "password", f"a password must have {MIN_LENGTH} to {MAX_LENGTH} characters"
        )
    if len(set(password.lower().replace(name, ""))) < 5:
        raise InvalidFieldError(
            "password",
            "the password has fewer than 5 distinct characters, apart from the user name",
            hint="try a few unrelated words",
        )
    return password


def get_lockout_key(context: RegistryContext, name: str) -> str:
    """Return the rate limit key of a user's password attempts.

    It changes with the password, so a reset ends a lockout in every server process.
    """
    with context.read() as tx:
        user = users.find_user(tx, name)
    return hash_secret(f"{name} {user and user.password_hash}")


def _get_invited_user(tx: Transaction, token: str) -> UserRow:
    row, user = find_token(tx, token.strip())
    # Any other token would gain a session, which has more access and a longer lifetime.
    if not row.sets_password:
        raise ForbiddenError(
            "only a new token from the registry's operator can set a password, and only once",
            hint=f"ask them to run `skillward admin reset-user {user.name}`",
        )
    return user


def _store_password(tx: Transaction, user: UserRow, password_hash: str) -> str:
    user.password_hash = password_hash
    tx.execute(update(TokenRow).filter_by(user_name=user.name).values(sets_password=False))
    end_sessions(tx, user.name)
    log_event(tx, user.name, "user.password", user.name, owner=user.name)
    return start_session(tx, user.name)


def _verify_password(context: RegistryContext, name: str, password: str) -> str:
    with context.read() as tx:
        user = users.find_user(tx, name)
    stored_hash = user.password_hash if user else None
    try:
        with _HASH_SEMAPHORE:
            _HASHER.verify(stored_hash or _get_dummy_hash(), _encode_password(password))
    except VerificationError:
        stored_hash = None
    if stored_hash is None:
        raise UnauthenticatedError(_WRONG_PASSWORD_MESSAGE)
    return stored_hash


def _get_verified_user(tx: Transaction, name: str, verified_hash: str) -> UserRow:
    user = users.find_user(tx, name)
    if user is None or user.password_hash != verified_hash:
        raise UnauthenticatedError(_WRONG_PASSWORD_MESSAGE)
    require_not_banned(user)
    return user


def _hash_password(password: str) -> str:
    with _HASH_SEMAPHORE:
        return _HASHER.hash(_encode_password(password))


def _encode_password(password: str) -> bytes:
    # Input methods differ in Unicode normalization.
    return unicodedata.normalize("NFKC", password[: MAX_LENGTH + 1]).encode(errors="replace")


@cache
def _get_dummy_hash() -> str:
    """Verified when a user has no hash, so that timing does not reveal that."""
    return _HASHER.hash(secrets.token_hex())
