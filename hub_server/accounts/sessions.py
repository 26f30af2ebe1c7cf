"""Browser sessions."""

import secrets

from sqlalchemy import delete

from hub_server.accounts.authentication import hash_secret
from hub_server.context import Transaction
from hub_server.storage.tables.accounts import SessionRow

SESSION_SECONDS = 14 * 86400


def generate_cookie() -> str:
    return secrets.token_urlsafe(32)


def start_session(tx: Transaction, user: str) -> str:
    """Return a new cookie, which prevents session fixation."""
    tx.execute(delete(SessionRow).where(SessionRow.expires <= tx.now))
    cookie = generate_cookie()
    expires = tx.now + SESSION_SECONDS
    tx.add(SessionRow(digest=hash_secret(cookie), user_name=user, expires=expires))
    return cookie


def end_session(tx: Transaction, cookie: str) -> None:
    tx.execute(delete(SessionRow).filter_by(digest=hash_secret(cookie)))


def end_sessions(tx: Transaction, user: str) -> None:
    tx.execute(delete(SessionRow).filter_by(user_name=user))
