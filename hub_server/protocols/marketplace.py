"""A Claude Code marketplace for each owner, without git. A skill is wrapped in a plugin.

A plugin is a zip, which Claude Code accepts only over HTTPS and never from loopback. A registry on
loopback serves an npm package instead. Claude Code verifies the checksum of both.
"""

import base64
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import msgspec
from fastapi import Request, Response

from hub_core.skill.names import SkillId
from hub_core.skill.plugin import parse_json
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST
from hub_core.urls import is_loopback
from hub_server.api.dependencies import CurrentCaller, record_download
from hub_server.api.routing import ZIP, CurrentContext, create_download_response
from hub_server.catalog.contents import FileStream, read_stored_file, stream_files
from hub_server.catalog.download_log import ServedRelease
from hub_server.context import Transaction
from hub_server.errors import NotFoundError
from hub_server.protocols.cleared_releases import (
    ClearedRelease,
    build_page_url,
    cache_per_release,
    describe_releases,
    find_cleared_package,
    list_latest_cleared,
)
from hub_server.protocols.responses import Json, create_plain_text_router, hash_chunks

router = create_plain_text_router()

_PLUGIN = "/owners/{owner}/plugins/{name}"
_ZIP_SYSTEM_UNIX = 3
_GZIP_WBITS = 31


@router.get("/owners/{owner}/marketplace.json")
def get_marketplace(context: CurrentContext, caller: CurrentCaller, owner: str) -> Json:
    with context.read() as tx:
        releases = list_latest_cleared(tx, caller, owner, include_plugins=True)
        plugins = describe_releases(tx, releases, _describe_plugin)
    # The prefix avoids the names that Claude Code reserves.
    return {"name": f"skillward-{owner}", "owner": {"name": owner}, "plugins": plugins}


@router.get(_PLUGIN)
def get_npm_document(context: CurrentContext, caller: CurrentCaller, owner: str, name: str) -> Json:
    with context.read() as tx:
        cleared = find_cleared_package(tx, caller, SkillId(owner, name))
        version = cleared.release.version
        integrity = base64.b64encode(hash_chunks("sha512", _stream_tarball(cleared, tx))).decode()
        dist = {
            "tarball": _build_package_url(tx, cleared, "tgz"),
            "integrity": f"sha512-{integrity}",
        }
    versions = {version: {"name": name, "version": version, "dist": dist}}
    return {"name": name, "dist-tags": {"latest": version}, "versions": versions}


@router.get(_PLUGIN + "/{version}/plugin.{extension}")
def get_package(
    context: CurrentContext,
    caller: CurrentCaller,
    request: Request,
    owner: str,
    name: str,
    version: str,
    extension: str,
) -> Response:
    if extension not in ("zip", "tgz"):
        raise NotFoundError(f"expected `plugin.zip` or `plugin.tgz`, not `plugin.{extension}`")
    with context.read() as tx:
        cleared = find_cleared_package(tx, caller, SkillId(owner, name), version)
        record_download(request, caller, ServedRelease.from_row(cleared.release))
        if extension == "zip":
            return create_download_response(_stream_zip(cleared, tx), None, ZIP)
        return create_download_response(_stream_tarball(cleared, tx), None, "application/gzip")


def _describe_plugin(tx: Transaction, cleared: ClearedRelease) -> Json:
    (owner, name), version, url = (
        cleared.ref,
        cleared.release.version,
        tx.context.settings.public_url,
    )
    if is_loopback(url) or (urlsplit(url).hostname or "").endswith(".localhost"):
        registry = f"{url}/owners/{owner}/plugins"
        source = {"source": "npm", "package": name, "version": version, "registry": registry}
    else:
        sha256 = _compute_zip_checksum(tx, cleared)
        source = {
            "source": "archive",
            "url": _build_package_url(tx, cleared, "zip"),
            "sha256": sha256,
        }
    return {
        "name": name,
        "version": version,
        "description": cleared.summary,
        "homepage": build_page_url(tx, cleared.ref),
        "source": source,
    }


@cache_per_release
def _compute_zip_checksum(tx: Transaction, cleared: ClearedRelease) -> str:
    return hash_chunks("sha256", _stream_zip(cleared, tx)).hex()


def _build_package_url(tx: Transaction, cleared: ClearedRelease, extension: str) -> str:
    (owner, name), url = cleared.ref, tx.context.settings.public_url
    return f"{url}/owners/{owner}/plugins/{name}/{cleared.release.version}/plugin.{extension}"


def _list_plugin_files(
    cleared: ClearedRelease, tx: Transaction, *, is_npm_package: bool = False
) -> list[FileStream]:
    """A skill is nested: at the plugin root, its hooks and servers would be activated."""
    name, files = cleared.ref.name, stream_files(tx, cleared.release)
    # Claude Code detects an update by the manifest's version, so it must be the release's.
    manifest = identity = {"name": name, "version": cleared.release.version}
    if cleared.is_plugin and (stored := read_stored_file(tx, cleared.release, CLAUDE_MANIFEST)):
        manifest = parse_json(stored.data, CLAUDE_MANIFEST, dict[str, Any]) | identity
        files = [file for file in files if file.path != CLAUDE_MANIFEST]
    else:
        files = [file._replace(path=f"skills/{name}/{file.path}") for file in files]
    generated = {CLAUDE_MANIFEST: msgspec.json.encode(manifest)}
    if is_npm_package and all(file.path != "package.json" for file in files):
        generated["package.json"] = msgspec.json.encode(identity)
    streams = [FileStream(path, len(data), False, iter([data])) for path, data in generated.items()]
    return streams + files


def _stream_zip(cleared: ClearedRelease, tx: Transaction) -> Iterator[bytes]:
    return _generate_zip(_list_plugin_files(cleared, tx))


def _stream_tarball(cleared: ClearedRelease, tx: Transaction) -> Iterator[bytes]:
    return _generate_gzip(_generate_tar(_list_plugin_files(cleared, tx, is_npm_package=True)))


class _OutputBuffer(io.RawIOBase):
    """An unseekable file whose contents are removed as they are sent."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(data)
        return len(data)

    def drain_bytes(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _generate_zip(files: list[FileStream]) -> Iterator[bytes]:
    buffer = _OutputBuffer()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            info = zipfile.ZipInfo(file.path)
            info.create_system, info.external_attr = (
                _ZIP_SYSTEM_UNIX,
                (stat.S_IFREG | _get_file_mode(file)) << 16,
            )
            with archive.open(info, "w") as entry:
                for chunk in file.chunks:
                    entry.write(chunk)
                    yield buffer.drain_bytes()
    yield buffer.drain_bytes()


def _generate_tar(files: list[FileStream]) -> Iterator[bytes]:
    for file in files:
        info = tarfile.TarInfo(f"package/{file.path}")
        info.size, info.mode = file.size, _get_file_mode(file)
        yield info.tobuf()
        yield from file.chunks
        yield bytes(-file.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def _generate_gzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # No timestamp or compression, so that every server process produces the same bytes.
    compressor = zlib.compressobj(0, wbits=_GZIP_WBITS)
    yield from filter(None, map(compressor.compress, chunks))
    yield compressor.flush()


def _get_file_mode(file: FileStream) -> int:
    return 0o755 if file.executable else 0o644
