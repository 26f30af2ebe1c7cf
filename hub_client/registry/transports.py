"""Transports to the embedded registry, to a directory and to a static mirror."""

from pathlib import Path
from urllib.parse import urlsplit

from hub_client.http.transport import (
    NetworkError,
    Request,
    Response,
    ResponseTooLargeError,
    Transport,
    is_file_url,
)
from hub_core.errors import SkillwardError


class NoApiError(SkillwardError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"`{name}` is a static mirror, which can only be searched and installed from",
            hint="select the registry that it was exported from",
        )


class EmbeddedTransport:
    is_local = True

    def send_request(self, request: Request) -> Response:
        from hub_client.server_facade import send_embedded_request

        response = send_embedded_request(
            request.method, f"/{request.path}", headers=dict(request.headers), body=request.body
        )
        return Response(response.status, response.body)


class DirectoryTransport:
    is_local = False

    def __init__(self, url: str) -> None:
        from urllib.request import url2pathname

        parts = urlsplit(url)
        host = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
        self._directory = Path(url2pathname(host + parts.path))

    def send_request(self, request: Request) -> Response:
        path = self._directory / request.path
        if not self._directory.is_dir():
            hint = "check the path, and that its disk is mounted"
            raise NetworkError(f"there is no directory `{self._directory}`", hint=hint)
        if ".." in Path(request.path).parts or not path.is_file():
            return Response(404, b"")
        if path.stat().st_size > request.limit:
            raise ResponseTooLargeError(f"`{path}` exceeds the limit of {request.limit:,} bytes")
        return Response(200, path.read_bytes())


class MirrorTransport:
    """A static mirror has an index and archives, and no API."""

    is_local = False

    def __init__(self, name: str, file_transport: Transport) -> None:
        self._name = name
        self._file_transport = file_transport

    def send_request(self, request: Request) -> Response:
        if request.path.startswith("v1/"):
            raise NoApiError(self._name)
        return self._file_transport.send_request(request)


def create_transport(url: str, ca_file: str) -> Transport:
    if is_file_url(url):
        return DirectoryTransport(url)
    from hub_client.http.client import HttpTransport

    return HttpTransport(url, ca_file)
