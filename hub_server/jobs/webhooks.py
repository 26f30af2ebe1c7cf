"""Delivering the event log to webhooks: in order, at least once, and signed.

The headers follow the Standard Webhooks specification, so its libraries can verify them.
"""

import base64
import hmac
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

import msgspec
import requests
from msgspec import Struct
from sqlalchemy import func, select

from hub_core.schemas.registry import EventInfo
from hub_server.accounts.authorization import OPERATOR_NAME
from hub_server.context import RegistryContext, Transaction, is_restore_unconfirmed
from hub_server.errors import BadRequestError, ConflictError, NotFoundError
from hub_server.events.log import describe_event, log_event
from hub_server.storage.tables.operations import EventRow, WebhookRow

_SECRET_PREFIX = "whsec_"
_BATCH_SIZE = 20
_TIMEOUT_SECONDS = 10
_LEASE_SECONDS = 2 * _BATCH_SIZE * _TIMEOUT_SECONDS  # excludes other servers during a delivery
_MAX_BACKOFF_SECONDS = 3600
_LAST_EVENT_ID = select(func.coalesce(func.max(EventRow.id), 0))


class WebhookInfo(Struct, frozen=True):
    id: int
    url: str
    unsent: int
    last_error: str


class WebhookManager:
    """Only the operator manages webhooks, because they receive private skills' events."""

    def __init__(self, context: RegistryContext) -> None:
        self._context = context

    def add_webhook(self, url: str) -> str:
        """Add a webhook that receives every later event, and return its secret."""
        host = _extract_host(url)
        secret = _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
        with self._context.write() as tx:
            if tx.scalar(select(WebhookRow.id).filter_by(url=url)):
                raise ConflictError(
                    "a webhook with the same URL already exists", hint="remove it first"
                )
            tx.add(WebhookRow(url=url, secret=secret, delivered=tx.scalars(_LAST_EVENT_ID).one()))
            log_event(tx, OPERATOR_NAME, "webhook.add", host)
        return secret

    def remove_webhook(self, webhook_id: int) -> None:
        with self._context.write() as tx:
            if (webhook := tx.get(WebhookRow, webhook_id)) is None:
                hint = "`skillward admin webhook list` shows their numbers"
                raise NotFoundError(f"there is no webhook {webhook_id}", hint=hint)
            tx.delete(webhook)
            log_event(tx, OPERATOR_NAME, "webhook.remove", _extract_host(webhook.url))

    def list_webhooks(self) -> list[WebhookInfo]:
        with self._context.read() as tx:
            last_id = tx.scalars(_LAST_EVENT_ID).one()
            rows = tx.scalars(select(WebhookRow).order_by(WebhookRow.id))
            return [
                WebhookInfo(row.id, row.url, last_id - row.delivered, row.last_error)
                for row in rows
            ]


def _extract_host(url: str) -> str:
    """Return the only part of `url` that is logged, since the rest is often a secret."""
    with suppress(ValueError):
        parts = urlsplit(requests.Request("POST", url).prepare().url or "")
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.hostname
    raise BadRequestError(f"`{url}` is not an HTTP URL", hint="use the form `https://host/path`")


def deliver_batch(context: RegistryContext) -> bool:
    """Deliver a batch to the webhook that has been due longest. Return whether there was one."""
    with context.read() as tx:
        # After an unconfirmed restore, a webhook may be one that the operator had removed.
        if _find_due_webhook(tx) is None or is_restore_unconfirmed(tx):
            return False
    with context.write() as tx:
        if (webhook := _find_due_webhook(tx)) is None:
            return False
        webhook.due = tx.now + _LEASE_SECONDS
        unsent = select(EventRow).where(EventRow.id > webhook.delivered).order_by(EventRow.id)
        events = [describe_event(row) for row in tx.scalars(unsent.limit(_BATCH_SIZE))]
    delivered, error = webhook.delivered, ""
    with requests.Session() as session:
        for event in events:
            if error := _send_event(session, webhook, event, int(context.clock())):
                break
            delivered = event.id
    with context.write() as tx:
        if row := tx.scalar(select(WebhookRow).filter_by(id=webhook.id, secret=webhook.secret)):
            row.delivered, row.last_error = delivered, error
            row.failures = row.failures + 1 if error else 0
            row.due = tx.now + min(2 ** min(row.failures, 12) - 1, _MAX_BACKOFF_SECONDS)
    return True


def _find_due_webhook(tx: Transaction) -> WebhookRow | None:
    is_behind = WebhookRow.delivered < _LAST_EVENT_ID.scalar_subquery()
    due = select(WebhookRow).where(WebhookRow.due <= tx.now, is_behind)
    return tx.scalar(due.order_by(WebhookRow.due).limit(1))


def _send_event(session: requests.Session, webhook: WebhookRow, event: EventInfo, now: int) -> str:
    """Return an error description, or an empty string on success."""
    body = msgspec.json.encode(event)
    key = base64.b64decode(webhook.secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, b"%d.%d.%b" % (event.id, now, body), "sha256")
    headers = {
        "Content-Type": "application/json",
        "Webhook-Id": str(event.id),
        "Webhook-Timestamp": str(now),
        "Webhook-Signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    try:
        with session.post(
            webhook.url,
            body,
            headers=headers,
            timeout=_TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response:
            return "" if 200 <= response.status_code < 300 else f"HTTP {response.status_code}"
    except requests.RequestException as error:
        return type(error).__name__  # the message would contain the URL
