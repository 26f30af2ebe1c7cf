"""HTTP with bounded time and size. Every request of the client uses this transport."""

import os
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.exceptions import ChunkedEncodingError, ProxyError, SSLError
from urllib3.exceptions import HTTPError, InvalidHeader, ReadTimeoutError
from urllib3.util import Retry

from hub_client.http.transport import (
    MAX_PARALLEL_REQUESTS,
    NetworkError,
    Request,
    Response,
    ResponseTooLargeError,
    is_confidential,
)
from hub_core.errors import SkillwardError
from hub_core.urls import is_loopback

TIMEOUT_VARIABLE = "SKILLWARD_TIMEOUT"
_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
_DEFAULT_TIMEOUT_SECONDS = 30
_UPLOAD_TIMEOUT_MULTIPLIER = 4  # the registry scans an upload before it responds
_MIN_BYTES_PER_SECOND = 8 * 1024
_BACKOFF_SECONDS = (0.1, 0.3, 0.9)
_MAX_RETRY_AFTER_SECONDS = 60
_MAX_REDIRECTS = 5
_MAX_ERROR_BODY_BYTES = 256 * 1024
_REDIRECT_STATUSES = (301, 302, 303, 307, 308)
_UNPROCESSED_STATUSES = (429, 503)  # safe to retry for any method
_SERVER_ERROR_STATUSES = (500, 502, 504)


class HttpTransport:
    is_local = False

    def __init__(self, url: str, ca_file: str = "") -> None:
        self.url = url
        self._timeout = _read_timeout_setting()
        self._ca_bundle = ca_file or next(filter(None, map(os.environ.get, _CA_VARIABLES)), "")
        # The adapter is requests' connection pool without its cookies, redirects and `.netrc`.
        self._adapter = HTTPAdapter(pool_maxsize=MAX_PARALLEL_REQUESTS)

    def send_request(self, request: Request) -> Response:
        url = f"{self.url}/{request.path}"
        if request.token and not is_confidential(url):
            raise SkillwardError(
                f"a token is not sent to `{self.url}`, because plain HTTP is unencrypted",
                hint="put the registry behind HTTPS, and add it with that URL",
            )
        for _ in range(_MAX_REDIRECTS + 1):
            response, body = self._send_with_retries(url, request)
            if response.status_code not in _REDIRECT_STATUSES:
                return Response(response.status_code, body)
            url = _resolve_redirect(url, response.headers.get("Location", ""), request.method)
            request = request._replace(token=None)
        raise NetworkError(f"`{self.url}` redirects more than {_MAX_REDIRECTS} times")

    def get_read_timeout(self, request: Request) -> float:
        return self._timeout * (_UPLOAD_TIMEOUT_MULTIPLIER if request.method == "PUT" else 1)

    def _send_with_retries(self, url: str, request: Request) -> tuple[requests.Response, bytes]:
        # urllib3's `Retry` does not fit: it cannot retry a streamed body that is truncated, and
        # it drains the body of a retried response without a size limit.
        is_idempotent = request.method in ("GET", "PUT")
        retry_statuses = _UNPROCESSED_STATUSES + (_SERVER_ERROR_STATUSES if is_idempotent else ())
        backoffs = list(_BACKOFF_SECONDS)
        while True:
            try:
                response, body = self._send_with_deadline(url, request)
            except (OSError, HTTPError, ValueError) as error:
                if not (backoffs and is_idempotent and _is_retryable(error)):
                    raise _build_network_error(url, error) from error
                time.sleep(backoffs.pop(0))
                continue
            if response.status_code not in retry_statuses or not backoffs:
                return response, body
            time.sleep(max(backoffs.pop(0), _parse_retry_after(url, response)))

    def _send_with_deadline(self, url: str, request: Request) -> tuple[requests.Response, bytes]:
        """A socket timeout restarts with each byte, so this thread enforces the total deadline."""
        future: Future[requests.Response] = Future()
        body = bytearray()

        def receive_response() -> None:
            try:
                with self._open_response(url, request) as response:
                    _read_body(url, response, request.limit, body)
                future.set_result(response)
            except Exception as error:
                future.set_exception(error)

        base_deadline = time.monotonic() + 2 * self.get_read_timeout(request)
        thread = threading.Thread(target=receive_response, daemon=True)
        thread.start()
        while not future.done():
            deadline = base_deadline + (len(request.body) + len(body)) / _MIN_BYTES_PER_SECOND
            if deadline <= time.monotonic():
                raise TimeoutError
            thread.join(deadline - time.monotonic())
        return future.result(), bytes(body)

    def _open_response(self, url: str, request: Request) -> requests.Response:
        headers = {"User-Agent": "skillward", "Accept-Encoding": "gzip", **request.headers}
        if request.token:
            headers["Authorization"] = f"Bearer {request.token}"
        prepared_request = requests.PreparedRequest()
        prepared_request.prepare_method(request.method)
        prepared_request.prepare_url(url, None)
        prepared_request.prepare_headers(headers)
        prepared_request.prepare_body(request.body or None, None)
        return self._adapter.send(
            prepared_request,
            stream=True,
            timeout=(self._timeout, self.get_read_timeout(request)),
            verify=self._ca_bundle or True,
            proxies=_get_proxies(_get_origin(url)),
        )


def _read_body(url: str, response: requests.Response, max_bytes: int, body: bytearray) -> None:
    is_success = response.status_code < 300
    for chunk in response.iter_content(64 * 1024):
        body += chunk
        if is_success and len(body) > max_bytes:
            raise ResponseTooLargeError(f"`{_get_origin(url)}` sent more than {max_bytes:,} bytes")
        if not is_success and len(body) > _MAX_ERROR_BODY_BYTES:
            break


def _read_timeout_setting() -> float:
    text = os.environ.get(TIMEOUT_VARIABLE, "").strip() or str(_DEFAULT_TIMEOUT_SECONDS)
    with suppress(ValueError):
        if 0 < float(text) <= 86400:
            return float(text)
    raise SkillwardError(
        f"{TIMEOUT_VARIABLE} is `{text}`; expected a positive number of seconds, at most 86400",
        hint=f"set {TIMEOUT_VARIABLE}=60, for example",
    )


def _get_origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


@cache
def _get_proxies(origin: str) -> dict[str, str]:
    # A proxy would read the token that plain HTTP may carry to loopback.
    return {} if is_loopback(origin) else requests.utils.get_environ_proxies(origin)


def _resolve_redirect(url: str, location: str, method: str) -> str:
    with suppress(ValueError):
        target = urljoin(url, location)
        schemes = ("https",) if url.startswith("https:") else ("http", "https")
        if method == "GET" and location and urlsplit(target).scheme in schemes:
            return target
    raise NetworkError(
        f"`{_get_origin(url)}` responded with an unsafe redirect of a {method} request: "
        f"only GET redirects to {' or '.join(schemes)} URLs are followed",
        details={"to": location.partition("?")[0]},
        hint="if the server has moved, add it again with its new URL",
    )


def _parse_retry_after(url: str, response: requests.Response) -> float:
    try:
        seconds = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
    if seconds > _MAX_RETRY_AFTER_SECONDS:
        raise NetworkError(
            f"`{_get_origin(url)}` is busy: Retry-After is {seconds:,.0f} seconds, and the "
            f"maximum is {_MAX_RETRY_AFTER_SECONDS}",
            hint="run the command again after that time",
        )
    return seconds


def _find_root_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error


def _is_timeout(error: Exception) -> bool:
    cause = _find_root_cause(error)
    return isinstance(error, requests.Timeout) or isinstance(cause, TimeoutError | ReadTimeoutError)


def _is_retryable(error: Exception) -> bool:
    is_disconnect = isinstance(error, requests.ConnectionError | ChunkedEncodingError)
    return is_disconnect and not isinstance(error, SSLError) and not _is_timeout(error)


def _build_network_error(url: str, error: Exception) -> NetworkError:
    if _is_timeout(error):
        hint = f"try again, or raise {TIMEOUT_VARIABLE} (in seconds)"
        return NetworkError(f"the request to `{_get_origin(url)}` timed out", hint=hint)
    cause = _find_root_cause(error)
    details = {"cause": getattr(cause, "strerror", None) or str(cause)}
    problem, hint = "cannot be reached", "check the URL and your connection, then try again"
    if isinstance(error, SSLError):
        problem = "has a certificate or TLS setup that cannot be trusted"
        hint = "for a private certificate authority, pass its file to `registry add --ca-file`"
    elif isinstance(error, ProxyError):
        problem, hint = "cannot be reached through the proxy", "check HTTPS_PROXY and NO_PROXY"
    elif isinstance(error, ChunkedEncodingError):
        problem = "closed the connection before the response was complete"
    return NetworkError(f"`{_get_origin(url)}` {problem}", details=details, hint=hint)
