"""The device authorization flow (RFC 8628): a user approves a CLI login in a browser."""

import secrets

from sqlalchemy import delete, select

from hub_core.schemas.accounts import DeviceCode, DeviceRequest, DeviceTokenResponse
from hub_server.accounts.authentication import hash_secret
from hub_server.accounts.authorization import Caller
from hub_server.accounts.tokens import DAY, issue_token
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import DeviceRow

_USER_CODE_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, and no letters that resemble digits
_CODE_TTL_SECONDS = 900
_POLL_INTERVAL_SECONDS = 2
_TOKEN_TTL_DAYS = 365


def start_login(tx: Transaction, request: DeviceRequest, address: str) -> DeviceCode:
    tx.execute(delete(DeviceRow).where(DeviceRow.expires <= tx.now))
    device_code = secrets.token_hex(32)
    letters = "".join(secrets.choice(_USER_CODE_ALPHABET) for _ in range(8))
    tx.add(
        DeviceRow(
            digest=hash_secret(device_code),
            user_code=letters,
            label=request.label,
            address=address,
            scope=request.scope,
            expires=tx.now + _CODE_TTL_SECONDS,
        )
    )
    return DeviceCode(
        device_code=device_code,
        user_code=f"{letters[:4]}-{letters[4:]}",
        # The URL omits the code: having to type it makes phishing harder.
        verification_uri=f"{tx.context.settings.public_url}/device",
        expires_in=_CODE_TTL_SECONDS,
        interval=_POLL_INTERVAL_SECONDS,
    )


def find_login(tx: Transaction, user_code: str) -> DeviceRow:
    letters = "".join(filter(str.isalpha, user_code.upper()))
    is_pending = DeviceRow.approved.is_(None) & (DeviceRow.expires > tx.now)
    if row := tx.scalar(select(DeviceRow).where(is_pending, DeviceRow.user_code == letters)):
        return row
    raise NotFoundError(
        "no pending device login matches the user code",
        hint="check the code, or run `skillward login` again for a new code",
    )


def decide_login(tx: Transaction, caller: Caller, row: DeviceRow, *, approved: bool) -> None:
    row.user_name, row.approved = caller.require_session(), approved
    action = "device.approve" if approved else "device.deny"
    log_event(tx, row.user_name, action, row.label, owner=row.user_name, address=row.address)


def poll_login(context: RegistryContext, device_code: str) -> DeviceTokenResponse:
    """Return the token at most once. Polling a pending login opens no write transaction."""
    digest = hash_secret(device_code)
    with context.read() as tx:
        row = tx.get(DeviceRow, digest)
    if row and row.approved is None and row.expires > tx.now:
        return DeviceTokenResponse("authorization_pending")
    with context.write() as tx:
        row = tx.get(DeviceRow, digest)
        if row is None or row.expires <= tx.now or row.user_name is None:
            return DeviceTokenResponse("expired_token")
        tx.delete(row)
        if not row.approved:
            return DeviceTokenResponse("access_denied")
        expires = tx.now + _TOKEN_TTL_DAYS * DAY
        new_token = issue_token(tx, row.user_name, row.label, scope=row.scope, expires=expires)
        return DeviceTokenResponse("approved", new_token.token)
