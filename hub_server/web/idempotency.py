"""Makes each form safe to repeat: a repeated submission gets the response of the first.

The `csrf` field contains a nonce, so the path and the body identify one submission of one rendered
form. A form that succeeds redirects, and the redirect is stored in the database, which all server
processes share. It can set a session cookie or carry a new token, so it is encrypted under the
body, which is not stored. Any other response changed nothing, so its form can run again.
"""

import hashlib
from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any, NamedTuple

import anyio
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from sqlalchemy import delete

from hub_server.api import dependencies
from hub_server.context import RegistryContext
from hub_server.storage.tables.accounts import FormSubmissionRow
from hub_server.web.encryption import decrypt_value, encrypt_value

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_RESPONSE_TTL_SECONDS = 3600
_CLAIM_TTL_SECONDS = 60  # how long a crashed process blocks a repeated submission
_POLL_INTERVAL_SECONDS = 0.05


class StoredRedirect(NamedTuple):
    headers: list[tuple[bytes, bytes]]
    # The browser's cookie before and after the form. A second click can carry either.
    cookies: tuple[str, str]


class IdempotentRoute(APIRoute):
    def get_route_handler(self) -> Handler:
        handler = super().get_route_handler()

        async def handle_request(request: Request) -> Response:
            if request.method == "POST" and dependencies.is_same_origin(request):
                return await _submit_once(request, handler)
            return await handler(request)

        return handle_request


class Submission:
    def __init__(self, context: RegistryContext, path: str, body: bytes) -> None:
        self._context = context
        self._secret = path.encode() + b"\0" + body
        self._id = hashlib.sha256(self._secret).hexdigest()

    def load_row(self) -> FormSubmissionRow | None:
        with self._context.read() as tx:
            row = tx.get(FormSubmissionRow, self._id)
            return row if row and row.expires > tx.now else None

    def decrypt_redirect(self, ciphertext: bytes) -> StoredRedirect | None:
        return decrypt_value(self._secret, ciphertext, StoredRedirect)

    def claim(self) -> bool:
        """Return False if another request has claimed this submission."""
        with self._context.write() as tx:
            tx.execute(delete(FormSubmissionRow).where(FormSubmissionRow.expires <= tx.now))
            if tx.get(FormSubmissionRow, self._id):
                return False
            tx.add(FormSubmissionRow(id=self._id, expires=tx.now + _CLAIM_TTL_SECONDS))
            return True

    def finish(self, redirect: StoredRedirect | None) -> None:
        """Store `redirect`, or release the claim if it is None."""
        with self._context.write() as tx:
            if redirect is None:
                tx.execute(delete(FormSubmissionRow).filter_by(id=self._id))
                return
            ciphertext = encrypt_value(self._secret, redirect)
            expires = tx.now + _RESPONSE_TTL_SECONDS
            tx.merge(FormSubmissionRow(id=self._id, expires=expires, response=ciphertext))


async def _submit_once(request: Request, handler: Handler) -> Response:
    submission = Submission(request.app.state.context, request.scope["path"], await request.body())
    cookie = dependencies.get_browser_cookie(request)
    while True:
        row = await run_in_threadpool(submission.load_row)
        if row is None:
            if not await dependencies.has_valid_csrf(request):
                return await handler(request)  # it rejects the request, unless that has a token
            # The claim is a write that precedes authentication, so it is rate limited here.
            address = dependencies.get_client_address(request)
            dependencies.get_rate_limiter(request).count_request(None, address)
            if await run_in_threadpool(submission.claim):
                return await _run_claimed(request, handler, submission)
        elif row.response is None:
            await anyio.sleep(_POLL_INTERVAL_SECONDS)
        elif (redirect := submission.decrypt_redirect(row.response)) and cookie in redirect.cookies:
            response = Response(status_code=HTTPStatus.SEE_OTHER)
            response.raw_headers = redirect.headers
            return response
        else:
            return await handler(request)  # from another browser, so it fails the CSRF check


async def _run_claimed(request: Request, handler: Handler, submission: Submission) -> Response:
    redirect = None
    try:
        response = await handler(request)
        if response.status_code == HTTPStatus.SEE_OTHER:
            before = dependencies.get_browser_cookie(request)
            cookies = before, dependencies.get_latest_cookie(request) or before
            redirect = StoredRedirect(response.raw_headers, cookies)
        return response
    finally:
        await run_in_threadpool(submission.finish, redirect)
