"""ASGI middleware: body limits, security headers, response spooling and restore locking."""

import tempfile
from contextlib import ExitStack, suppress
from typing import IO

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hub_core.errors import LimitExceededError
from hub_core.schemas.registry import ErrorBody
from hub_core.skill.limits import MAX_ARCHIVE_BYTES, MIB
from hub_server.context import RegistryContext, is_restore_unconfirmed
from hub_server.errors import CLOSED_ERROR, describe_error
from hub_server.storage.blobs import CHUNK_BYTES

_MAX_UPLOAD_BYTES = MAX_ARCHIVE_BYTES * 4 // 3 + MIB  # an archive in base64
_BODY_LIMIT_KEY = "skillward.body_limit"


def allow_upload(scope: Scope, max_bytes: int = _MAX_UPLOAD_BYTES) -> None:
    """Raise the body limit, by default to fit a skill. Call this only after authorization."""
    scope[_BODY_LIMIT_KEY] = max_bytes


class SecurityMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received_bytes = 0

        async def receive_within_limit() -> Message:
            nonlocal received_bytes
            limit = scope.get(_BODY_LIMIT_KEY, MIB)
            if int(Headers(scope=scope).get("content-length", 0)) <= limit:
                message = await receive()
                if (received_bytes := received_bytes + len(message.get("body", b""))) <= limit:
                    return message
            raise LimitExceededError(f"the request body is over the limit of {limit // MIB} MiB")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = _build_response_headers(scope, message)
            await send(message)

        return await self._app(scope, receive_within_limit, send_with_headers)


def _build_response_headers(scope: Scope, response: Message) -> list[tuple[bytes, bytes]]:
    headers = list(response.get("headers", ()))
    cache_control = next((value for name, value in headers if name == b"cache-control"), None)
    other_headers = [
        header
        for header in headers
        if header[0] not in (b"cache-control", b"x-content-type-options")
    ]
    if cache_control is None or response["status"] >= 400:
        cache_control = b"no-store"
    elif any(name in (b"authorization", b"cookie") for name, _ in scope["headers"]):
        cache_control = cache_control.replace(b"public", b"private")
    return [
        *other_headers,
        (b"cache-control", cache_control),
        (b"x-content-type-options", b"nosniff"),
    ]


class SpoolingMiddleware:
    """Buffers large bodies in temporary files, so that a slow client holds only one chunk."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        spool: IO[bytes] | None = None

        async def receive_whole_body() -> Message:
            with tempfile.SpooledTemporaryFile(CHUNK_BYTES) as file:
                while (message := await receive()).get("more_body"):
                    file.write(message["body"])
                file.seek(0)
                return {**message, "body": file.read() + message.get("body", b"")}

        async def send_or_spool(message: Message) -> None:
            nonlocal spool
            if len(message.get("body", b"")) > CHUNK_BYTES and not message.get("more_body"):
                with suppress(OSError):  # a full disk must not prevent reads
                    spool = await run_in_threadpool(_write_temporary_file, message["body"])
            if spool is None:
                await send(message)

        # The application keeps the body in memory until it returns, so the file is sent afterwards.
        await self._app(scope, receive_whole_body, send_or_spool)
        if spool is not None:
            with spool:
                while chunk := await run_in_threadpool(spool.read, CHUNK_BYTES):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})


def _write_temporary_file(data: bytes) -> IO[bytes]:
    with ExitStack() as cleanup:
        file = cleanup.enter_context(tempfile.TemporaryFile())
        file.write(data)
        file.seek(0)
        cleanup.pop_all()
    return file


class RestoreMiddleware:
    """Rejects requests until the operator confirms a restore whose later changes are unknown.

    A restore requires stopped servers, so a process that saw the registry open stops checking.
    """

    def __init__(self, app: ASGIApp, context: RegistryContext) -> None:
        self._app, self._context, self._is_open = app, context, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._is_open and scope["type"] == "http" and scope["path"] != "/healthz":
            self._is_open = await run_in_threadpool(self._is_confirmed)
            if not self._is_open:
                status, problem = describe_error(CLOSED_ERROR)
                body = msgspec.json.encode(ErrorBody(problem))
                response = Response(body, status, media_type="application/json")
                return await response(scope, receive, send)
        return await self._app(scope, receive, send)

    def _is_confirmed(self) -> bool:
        with self._context.read() as tx:
            return not is_restore_unconfirmed(tx)
