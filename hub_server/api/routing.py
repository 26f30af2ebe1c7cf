"""FastAPI routing for msgspec request and response bodies."""

import asyncio
import contextvars
import functools
import inspect
import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from hub_core.schemas.registry import ErrorBody
from hub_server.api.field_errors import describe_field_error
from hub_server.context import RegistryContext
from hub_server.errors import BadRequestError

JSON = "application/json"
ZIP = "application/zip"
SCHEMAS: dict[str, Any] = {}  # the components that the routes' OpenAPI entries reference

# Generated clients depend on schema names, so these classes keep their published ones.
_SCHEMA_NAMES = {
    "AbuseReportRequest": "Complaint",
    "CapabilityUse": "PowerUse",
    "CapabilityUses": "PowerUses",
    "DailyDownloads": "DayCount",
    "DeviceTokenResponse": "DeviceAnswer",
    "PublishResponse": "Published",
    "SearchHit": "Hit",
    "SearchResponse": "Results",
    "SignatureRequest": "Signing",
    "UnscannedFile": "Unread",
}

T = TypeVar("T")

_upload_pool = ThreadPoolExecutor(32, "upload")


async def _get_context(request: Request) -> RegistryContext:
    context: RegistryContext = request.app.state.context
    return context


CurrentContext = Annotated[RegistryContext, Depends(_get_context)]


class JsonRouter(APIRouter):
    """Decodes the parameter named `body`, and encodes the return value.

    Synchronous handlers run in threads. Declare `body` last, so that the caller is authorized
    before the body is read. A handler that returns a `Response` is not wrapped.
    """

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        signature = inspect.signature(endpoint, eval_str=True)
        return_type = signature.return_annotation
        if return_type is Response:
            return super().add_api_route(path, endpoint, **options)
        status = options.get("status_code") or (204 if return_type is None else 200)
        parameters = dict(signature.parameters)
        if body := parameters.get("body"):
            decoded = Annotated[Any, Depends(_create_body_decoder(body.annotation))]
            parameters["body"] = body.replace(annotation=decoded)

        is_async = inspect.iscoroutinefunction(endpoint)
        call: Any = endpoint if is_async else functools.partial(run_in_threadpool, endpoint)

        @functools.wraps(endpoint)
        async def handle_request(**arguments: Any) -> Response:
            result = await call(**arguments)
            if return_type is None:
                return Response(status_code=status)
            return Response(msgspec.json.encode(result), status, media_type=JSON)

        handle_request.__signature__ = signature.replace(  # type: ignore[attr-defined]
            parameters=list(parameters.values()), return_annotation=Response
        )
        if self.include_in_schema:
            operation = _describe_operation(status, return_type, body.annotation if body else None)
            options |= {"openapi_extra": operation, "responses": _ERROR_RESPONSES}
        options["status_code"] = status
        return super().add_api_route(path, handle_request, **options)


async def run_upload(function: Callable[[], T]) -> T:
    """Run `function` in the upload pool, so that slow scans cannot starve readers."""
    return await asyncio.wrap_future(_upload_pool.submit(contextvars.copy_context().run, function))


def create_download_response(
    chunks: Iterator[bytes], size: int | None, media_type: str = "text/plain; charset=utf-8"
) -> Response:
    """Stream untrusted bytes, with headers that stop browsers from rendering them."""
    headers = {"Content-Disposition": "attachment", "Content-Security-Policy": "sandbox"}
    if size is not None:
        headers["Content-Length"] = str(size)
    return StreamingResponse(chunks, headers=headers, media_type=media_type)


def decode_body(data: bytes | str, data_type: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=data_type)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise describe_field_error(error, data_type) or BadRequestError(
            f"the request body is not valid: {error}",
            hint="`/v1/openapi.json` describes each body",
        ) from error


def _create_body_decoder(data_type: type) -> Callable[..., Any]:
    async def decode_request(request: Request) -> object:
        return decode_body(await request.body(), data_type)

    return decode_request


def _describe_operation(
    status: int, return_type: type | None, body_type: type | None
) -> dict[str, Any]:
    success = {"description": "Success"} | (_describe_content(return_type) if return_type else {})
    request = (
        {"requestBody": {"required": True, **_describe_content(body_type)}} if body_type else {}
    )
    return {"responses": {str(status): success}, **request}


def _describe_content(data_type: type) -> dict[str, Any]:
    schemas = msgspec.json.schema_components(
        [data_type], ref_template="#/components/schemas/{name}"
    )
    text = re.sub(r"\w+", lambda word: _SCHEMA_NAMES.get(word[0], word[0]), json.dumps(schemas))
    (schema,), components = json.loads(text)
    SCHEMAS.update(components)
    return {"content": {JSON: {"schema": schema}}}


_ERROR_RESPONSES = {"4XX": {"description": "Client error", **_describe_content(ErrorBody)}}
