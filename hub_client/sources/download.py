"""Skills at an HTTP URL: a zip or tar archive, or a single SKILL.md."""

import io
import posixpath
import re
import stat
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from hub_client.http.transport import Request, is_confidential
from hub_client.sources.git import normalize_directory
from hub_client.sources.tree import SourceNotFoundError, SourceTree
from hub_core.errors import InvalidSkillError, LimitExceededError, SkillwardError
from hub_core.skill.entries import FileEntry
from hub_core.skill.ignore import get_default_exclusion_reason
from hub_core.skill.limits import MAX_ARCHIVE_BYTES, MAX_FILES, MIB
from hub_core.skill.paths import SKILL_FILE

DOWNLOAD_PREFIX = "download+"

_MAX_TAR_BYTES = 256 * MIB
_MAX_TAR_ENTRIES = 4 * MAX_FILES
_FRONTMATTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*---")
_SECRET_PARAMETER = re.compile(r"token|key|sig|secret|credential|password|auth|jwt", re.IGNORECASE)


class DownloadSource(NamedTuple):
    url: str
    path: str = ""  # a directory of the archive, or a name in a well-known index

    @classmethod
    def parse(cls, text: str) -> Self:
        url, _, path = text.removeprefix(DOWNLOAD_PREFIX).partition("#")
        return cls(url, normalize_directory(path))

    def validate(self) -> Self:
        try:
            parts = urlsplit(self.url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or "@" in parts.netloc:
            raise SkillwardError(
                "a download URL must be an HTTPS URL without a user name or password",
                hint="download and extract the file yourself, and install from its directory",
            )
        if not is_confidential(self.url):
            raise SkillwardError(
                f"`{self.url_for_lock}` uses plain HTTP, and a download is unsigned",
                hint="use an HTTPS URL",
            )
        return self

    @property
    def url_for_lock(self) -> str:
        """The URL without the query parameters that authorize a download."""
        url, _, query = self.url.partition("?")
        kept = [p for p in query.split("&") if p and not _SECRET_PARAMETER.search(p.split("=")[0])]
        return f"{url}?{'&'.join(kept)}" if kept else url

    @property
    def location(self) -> str:
        return f"{DOWNLOAD_PREFIX}{self.url_for_lock}{self.path and '#'}{self.path}"


def download_file(url: str, max_bytes: int = MAX_ARCHIVE_BYTES) -> bytes:
    from hub_client.http.client import HttpTransport  # `requests` is slow to import

    source = DownloadSource(url).validate()
    scheme, _, address = url.partition("://")
    host, _, path = address.partition("/")
    response = HttpTransport(f"{scheme}://{host}").send_request(Request("GET", path, max_bytes))
    if response.status != 200:
        raise SourceNotFoundError(
            f"the download of `{source.url_for_lock}` failed with HTTP status {response.status}",
            hint="check the URL, and that it requires no sign-in",
        )
    return response.body


@cache
def download_tree(url: str) -> SourceTree:
    file_name = unquote(urlsplit(url).path).removesuffix(f"/{SKILL_FILE}").rpartition("/")[2]
    return unpack_download(file_name.partition(".")[0], download_file(url))


def unpack_download(name: str, data: bytes) -> SourceTree:
    """A single top-level directory is stripped, because its name often contains a version."""
    from hub_core.skill.archive import list_archive  # `zipfile` is slow to import

    if _FRONTMATTER.match(data):
        entries = [create_file_entry(SKILL_FILE, data)]
    else:
        entries = list_archive(data) if data.startswith(b"PK") else list(_iter_tar_entries(data))
    paths = (e.path for e in entries if not get_default_exclusion_reason(e.path.split("/")))
    top_level = {"".join(path.partition("/")[:2]) for path in paths}
    prefix = top_level.pop() if len(top_level) == 1 else ""
    if not prefix.endswith("/") or prefix.startswith((".", "/")):
        return SourceTree(name, ((entry.path, entry) for entry in entries))
    return SourceTree(
        prefix[:-1],
        ((e.path.removeprefix(prefix), e) for e in entries if e.path.startswith(prefix)),
    )


def create_file_entry(path: str, data: bytes, *, executable: bool = False) -> FileEntry:
    return FileEntry(path, "file", len(data), executable, partial(bytes, data))


def _iter_tar_entries(data: bytes) -> Iterator[FileEntry]:
    import bz2
    import gzip
    import lzma
    import tarfile
    import zlib

    stream: io.BufferedIOBase = io.BytesIO(data)
    for magic, open_stream in (
        (b"\x1f\x8b", gzip.open),
        (b"BZh", bz2.open),
        (b"\xfd7z", lzma.open),
    ):
        if data.startswith(magic):
            stream = open_stream(io.BytesIO(data))
    try:
        # Decompressing first also bounds the extended headers, which `tarfile` reads whole.
        content = stream.read(_MAX_TAR_BYTES + 1)
        total_bytes = 0
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            for index, member in enumerate(archive):
                total_bytes += member.size
                if index == _MAX_TAR_ENTRIES or max(len(content), total_bytes) > _MAX_TAR_BYTES:
                    raise LimitExceededError(
                        f"the archive exceeds the limit of {_MAX_TAR_ENTRIES:,} entries "
                        f"or {_MAX_TAR_BYTES // MIB} MiB"
                    )
                path = member.name.removeprefix("./")
                if member.isreg() and (file := archive.extractfile(member)):
                    is_executable = bool(member.mode & stat.S_IXUSR)
                    yield create_file_entry(path, file.read(), executable=is_executable)
                elif not member.isdir():
                    target = member.linkname
                    if member.islnk():  # a hard link's target is relative to the archive's root
                        target = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(path)}")
                    entry = create_file_entry(path, target.encode(errors="surrogateescape"))
                    yield entry._replace(kind="link" if target else "special file")
    except (tarfile.TarError, OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InvalidSkillError(
            "the download is not a SKILL.md, a zip archive or a complete tar archive",
            hint="use the file's direct URL, not the URL of a page that links to it",
        ) from error
