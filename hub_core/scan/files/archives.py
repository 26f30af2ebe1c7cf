"""In-memory extraction of archives inside a skill. Error messages are hashed into finding ids."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from posixpath import basename, splitext
from typing import IO

from hub_core.errors import InvalidSkillError
from hub_core.scan.file_types import detect_file_type
from hub_core.skill.limits import MAX_FILE_BYTES, MAX_SKILL_BYTES, SizeBudget
from hub_core.skill.models import SkillFile

_MemberStreams = Iterator[tuple[str, IO[bytes], bool]]  # name, content, whether it is executable

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
}
_CORRUPTION_ERRORS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, ValueError, NotImplementedError),
)


def iter_archive_members(archive: SkillFile, budget: SizeBudget) -> Iterator[SkillFile]:
    """Yield each file as `archive!/path`, and raise `InvalidSkillError` at an unreadable one."""
    try:
        for name, stream, is_executable in _open_members(archive):
            path, data = f"{archive.path}!/{name}", stream.read(MAX_FILE_BYTES + 1)
            budget.add_file(path, len(data))
            yield SkillFile(path, data, is_executable)
    except _CORRUPTION_ERRORS as error:
        raise InvalidSkillError("the archive is damaged") from error


def _open_members(archive: SkillFile) -> _MemberStreams:
    data, kind = archive.data, detect_file_type(archive.data).name
    if kind == "zip":
        return _open_zip_members(data)
    if kind in _DECOMPRESSORS:
        data = _DECOMPRESSORS[kind](io.BytesIO(data)).read(MAX_SKILL_BYTES + 1)
    if len(data) > MAX_SKILL_BYTES:
        raise InvalidSkillError("the archive unpacks to more than a skill may hold")
    if detect_file_type(data).name == "tar":
        return _open_tar_members(data)
    return iter([(splitext(basename(archive.path))[0], io.BytesIO(data), False)])


def _open_zip_members(data: bytes) -> _MemberStreams:
    archive = zipfile.ZipFile(io.BytesIO(data))
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise InvalidSkillError("the archive is locked with a password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidSkillError("the archive is compressed with something other than deflate")
        if info.compress_size > 8 and not info.file_size:
            raise InvalidSkillError(f"the archive misstates the size of `{info.filename}`")
        if info.file_size:
            yield info.filename, archive.open(info), bool(info.external_attr >> 16 & 0o100)


def _open_tar_members(data: bytes) -> _MemberStreams:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", ignore_zeros=True) as archive:
        for member in archive:
            if member.issym() or member.islnk():
                if member.linkname.startswith(("/", "~")) or ".." in member.linkname.split("/"):
                    raise InvalidSkillError("the archive holds a link that leads out of it")
            elif stream := archive.extractfile(member):
                yield member.name.removeprefix("./"), stream, bool(member.mode & 0o100)
