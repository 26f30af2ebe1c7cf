"""Calling the ASGI application as the operator, without a socket.

`httpx.ASGITransport` does the same, but importing httpx would slow down every such command.
"""

import asyncio
from collections.abc import Mapping
from urllib.parse import unquote

from starlette.types import Message, Scope

from hub_server.app import create_app
from hub_server.bootstrap import open_seeded_registry
from hub_server.catalog.blob_cleanup import delete_next_archive
from hub_server.catalog.rescans import retry_next_scan
from hub_server.index.renewal import prune_superseded_files, renew_batch
from hub_server.settings import ServerSettings


class InProcessApplication:
    def __init__(self, settings: ServerSettings) -> None:
        self._context = open_seeded_registry(settings)
        prune_superseded_files(self._context)
        # There is no scheduler, so run the pending tasks now.
        while delete_next_archive(self._context) or retry_next_scan(self._context):
            pass
        self._app = create_app(self._context, pages=False)

    def send_request(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, dict[str, str], bytes]:
        path, _, query = target.partition("?")
        while path.endswith("/timestamp.json") and renew_batch(self._context):
            pass
        scope = {
            "type": "http",
            "method": method,
            "path": unquote(path),
            "query_string": query.encode(),
            "headers": [(name.lower().encode(), value.encode()) for name, value in headers.items()],
            "server": ("localhost", 80),
            # Authenticates the operator. A request from a socket cannot add keys to its scope.
            "skillward.local": True,
        }
        start, *parts = asyncio.run(self._call_application(scope, body))
        response_headers = {name.decode(): value.decode() for name, value in start["headers"]}
        return (
            start["status"],
            response_headers,
            b"".join(part.get("body", b"") for part in parts),
        )

    async def _call_application(self, scope: Scope, body: bytes) -> list[Message]:
        incoming: asyncio.Queue[Message] = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": body})
        outgoing: list[Message] = []

        async def send(message: Message) -> None:
            outgoing.append(message)

        await self._app(scope, incoming.get, send)
        return outgoing
