"""Calls to one registry: its API, and the static files of its index."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, overload
from urllib.parse import quote, urlencode

import msgspec

from hub_client.http.transport import Request, Response, Transport
from hub_core.errors import ApprovalRequiredError, SkillwardError, TrustError
from hub_core.formatting import truncate_text
from hub_core.skill.limits import MAX_ARCHIVE_BYTES

T = TypeVar("T")

_API_PREFIX = "v1/"
_ARCHIVES_PREFIX = "archives/"


class ApiError(SkillwardError):
    """The registry responded with an error status."""

    status = 0


class ApiNotFoundError(ApiError):
    status = 404


class _RemoteApprovalError(ApiError, ApprovalRequiredError):
    pass


class _RemoteTrustError(ApiError, TrustError):
    pass


_ERROR_TYPES = {
    "not-found": ApiNotFoundError,
    "held": _RemoteApprovalError,
    "trust": _RemoteTrustError,
}


class ApiClient:
    def __init__(
        self,
        name: str,
        transport: Transport,
        get_token: Callable[[], str | None] = lambda: None,
        private_marker: Path | None = None,
        *,
        identifies_downloads: bool = False,
    ) -> None:
        """`private_marker` is created once the registry requires a token for public files too."""
        self._name = name
        self._transport = transport
        self._get_token = get_token
        self._private_marker = private_marker
        self._identifies_downloads = identifies_downloads

    @cached_property
    def _token(self) -> str | None:
        return self._get_token()

    @property
    def may_read_private(self) -> bool:
        return self._transport.is_local or self._token is not None

    def with_token(self, token: str | None) -> "ApiClient":
        return ApiClient(self._name, self._transport, lambda: token)

    def get(self, path: str, result_type: type[T], /, **query: object) -> T:
        return self.call("GET", path, result_type, query=query)

    @overload
    def call(self, method: str, path: str, result_type: type[T], **options: Any) -> T: ...
    @overload
    def call(self, method: str, path: str, result_type: None = None, **options: Any) -> None: ...
    def call(
        self, method: str, path: str, result_type: type[T] | None = None, **options: Any
    ) -> Any:
        """Accept `json=` and `query=`. `path` is relative to `v1/`, unless it starts with /."""
        response = self._transport.send_request(self._build_request(method, path, **options))
        if response.status >= 300:
            raise self._build_error(response)
        if result_type is None or result_type is bytes:
            return result_type and response.body
        try:
            return msgspec.json.decode(response.body, type=result_type)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise SkillwardError(
                f"the response of `{self._name}` cannot be read: {error}",
                hint="check its URL with `skillward registry list`, or upgrade skillward",
            ) from error

    def download(self, path: str, max_bytes: int, *, private: bool = False) -> bytes | None:
        """Return a static file, or None. The public index is requested anonymously, for caches."""
        marker = self._private_marker
        with_token = private or (marker is not None and marker.exists())
        request = Request("GET", path, max_bytes, token=self._token if with_token else None)
        if self._identifies_downloads and path.startswith(_ARCHIVES_PREFIX):
            # The registry records who downloaded it. A public archive does not need the token.
            with suppress(SkillwardError):
                request = request._replace(token=self._token)
        response = self._transport.send_request(request)
        if response.status == 401 and not with_token and self._token:
            response = self._transport.send_request(request._replace(token=self._token))
            if marker and response.status != 401:
                marker.touch()
        # Object stores respond with 403 for a missing file.
        if response.status in (403, 404):
            return None
        if response.status != 200:
            raise self._build_error(response)
        return response.body

    def _build_request(
        self, method: str, path: str, json: object = None, query: Mapping[str, object] | None = None
    ) -> Request:
        target = quote(path[1:] if path.startswith("/") else _API_PREFIX + path)
        if parameters := {key: value for key, value in (query or {}).items() if value is not None}:
            target += f"?{urlencode(parameters, doseq=True, errors='replace')}"
        if json is None:
            return Request(method, target, MAX_ARCHIVE_BYTES, token=self._token)
        try:
            body = msgspec.json.encode(json)
        except UnicodeEncodeError as error:
            raise SkillwardError(
                "an argument cannot be encoded as UTF-8",
                hint="set the terminal's encoding to UTF-8",
            ) from error
        headers = {"Content-Type": "application/json"}
        return Request(method, target, MAX_ARCHIVE_BYTES, body, headers, self._token)

    def build_login_hint(self, *, device: bool = False) -> str:
        """`device` obtains a token with full access, where `login` would reuse the saved one."""
        is_added = "://" not in self._name  # with `registry add`
        command = f"`skillward login {self._name if is_added else 'NAME'}{' --device' * device}`"
        prefix = "" if is_added else f"`skillward registry add NAME {self._name}`, then "
        if self._token and self._token == os.environ.get("SKILLWARD_TOKEN", "").strip():
            return f"replace SKILLWARD_TOKEN, or unset it and run {prefix}{command}"
        return f"run {prefix}{command}"

    def _build_error(self, response: Response) -> ApiError:
        # These modules are slow to import.
        from hub_core.schemas.accounts import WIDER_TOKEN_HINT
        from hub_core.schemas.registry import ErrorBody, Problem

        text = truncate_text(response.body[:2000].decode(errors="replace"), 200)
        problem = Problem(
            "",
            f"`{self._name}` responded with HTTP status {response.status}",
            "try again; if the error persists, check the URL or tell the registry's operator",
            {"response": text} if text else {},
        )
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            problem = msgspec.json.decode(response.body, type=ErrorBody).error
        hint = problem.hint
        if response.status == 401 or hint == WIDER_TOKEN_HINT:
            hint = self.build_login_hint(device=response.status != 401)
        error_type = _ERROR_TYPES.get(problem.kind, ApiError)
        error = error_type(problem.message, details=problem.details, hint=hint)
        error.status = response.status
        return error
