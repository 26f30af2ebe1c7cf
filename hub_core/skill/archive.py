"""Skill archives: one writer and one reader, for the scanner, the server and the installer.

The writer stores files uncompressed, sorted and without timestamps, so that a skill has the same
bytes under any zlib. The reader accepts only zips that all unzip programs interpret alike.
"""

import io
import stat
import struct
import zipfile
import zlib
from functools import partial

from hub_core.errors import InvalidSkillError, LimitExceededError
from hub_core.formatting import escape_invalid_bytes
from hub_core.skill.entries import FileEntry, get_entry_kind, load_files
from hub_core.skill.limits import MAX_ARCHIVE_BYTES, MAX_FILES, MIB
from hub_core.skill.models import Skill

_UNIX = 3
_ENCRYPTED, _SIZES_FOLLOW_DATA, _PATCH, _UTF8_NAME = 0x41, 0x8, 0x20, 0x800
_COMPARED_FLAGS = _ENCRYPTED | _SIZES_FOLLOW_DATA | _PATCH | _UTF8_NAME
_ZIP64_SIZE = 0xFFFFFFFF
_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_END_RECORD = struct.Struct("<4s6xHIIH")
_DESCRIPTOR_SIZES = (12, 16, 20, 24)
# Finder adds an entry for each file and directory, and those are dropped only later.
_MAX_ENTRIES = 4 * MAX_FILES
_HINT = "recreate the archive with `skillward pack`"


def write_archive(skill: Skill) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in skill.files.values():
            info = zipfile.ZipInfo(file.path)
            info.create_system = _UNIX
            info.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(info, file.data)
    return buffer.getvalue()


def read_archive(data: bytes) -> Skill:
    """Read a release's archive exactly: nothing is dropped, renamed or unwrapped."""
    return Skill(load_files(list_archive(data)))


def list_archive(data: bytes) -> list[FileEntry]:
    """List a zip's entries other than directories. Their paths are not yet checked."""
    if len(data) > MAX_ARCHIVE_BYTES:
        raise LimitExceededError(f"the archive exceeds the limit of {MAX_ARCHIVE_BYTES // MIB} MiB")
    directory_start = _check_end_record(data)
    try:
        infos = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except UnicodeDecodeError as error:
        name = error.object.decode(errors="backslashreplace")
        raise _create_archive_error(f"the entry name `{name}` is not valid UTF-8") from error
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise _create_archive_error(str(error)) from error
    infos.sort(key=lambda info: info.header_offset)
    offsets = [*(info.header_offset for info in infos), directory_start]
    if offsets[0] != 0:
        raise _create_archive_error("it has data before its first file")

    entries: dict[str, FileEntry] = {}
    for info, end in zip(infos, offsets[1:], strict=True):
        path, compressed = _read_header(data, info, end)
        if path in entries:
            raise _create_archive_error(f"it contains `{path}` twice")
        mode = info.external_attr >> 16 if info.create_system == _UNIX else 0
        kind = get_entry_kind(mode) if stat.S_IFMT(mode) else "file"
        if not (path.endswith("/") and info.file_size == 0):
            read = partial(_decompress_entry, path, info, compressed)
            entries[path] = FileEntry(path, kind, info.file_size, bool(mode & stat.S_IXUSR), read)
    return list(entries.values())


def _check_end_record(data: bytes) -> int:
    """Return where the central directory starts, before `zipfile` spends memory on it."""
    offset = data.rfind(b"PK\x05\x06", -(_END_RECORD.size + 0xFFFF))
    if offset < 0 or offset + _END_RECORD.size > len(data):
        raise _create_archive_error("it is not a zip file, or it is truncated")
    _, count, directory_size, directory_start, comment_size = _END_RECORD.unpack_from(data, offset)
    if offset + _END_RECORD.size + comment_size != len(data):
        raise _create_archive_error("it has data after its end")
    if max(count, data.count(b"PK\x01\x02", max(offset - directory_size, 0))) > _MAX_ENTRIES:
        raise LimitExceededError(f"the archive exceeds the limit of {MAX_FILES:,} files")
    return int(directory_start)


def _read_header(data: bytes, info: zipfile.ZipInfo, end: int) -> tuple[str, memoryview]:
    """Check that an entry's two headers agree, and return its path and compressed bytes."""
    name_offset = info.header_offset + _LOCAL_HEADER.size
    if name_offset > min(end, len(data)):
        raise _create_archive_error(f"`{info.filename}` overlaps the next entry")
    magic, flags, method, crc, compressed_size, size, name_size, extra_size = (
        _LOCAL_HEADER.unpack_from(data, info.header_offset)
    )
    name = data[name_offset : name_offset + name_size]
    central_name = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
    sizes_agree = flags & _SIZES_FOLLOW_DATA or (
        crc == info.CRC
        and compressed_size in (info.compress_size, _ZIP64_SIZE)
        and size in (info.file_size, _ZIP64_SIZE)
    )
    flags_agree = not (flags ^ info.flag_bits) & _COMPARED_FLAGS
    expected = (b"PK\x03\x04", central_name, info.compress_type)
    if (magic, name, method) != expected or not (flags_agree and sizes_agree):
        raise _create_archive_error(f"the two headers of `{info.filename}` disagree")
    if flags & _ENCRYPTED:
        raise _create_archive_error(f"`{info.filename}` is password-protected")
    if flags & _PATCH:
        raise _create_archive_error(f"`{info.filename}` is a patch, not a file")
    start = name_offset + name_size + extra_size
    gap = end - start - info.compress_size
    if gap not in (_DESCRIPTOR_SIZES if flags & _SIZES_FOLLOW_DATA else (0,)):
        raise _create_archive_error(f"`{info.filename}` overlaps or has data after its content")
    # Finder and `zip` write UTF-8 names without setting the flag that says so.
    path = name.decode(errors="surrogateescape")
    return path, memoryview(data)[start : start + info.compress_size]


def _decompress_entry(path: str, info: zipfile.ZipInfo, compressed: memoryview) -> bytes:
    if info.compress_type == zipfile.ZIP_STORED:
        content, is_complete = bytes(compressed), True
    elif info.compress_type == zipfile.ZIP_DEFLATED:
        # `zipfile` would silently truncate a stream that exceeds its declared size.
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        try:
            content = inflater.decompress(compressed, info.file_size + 1)
        except zlib.error as error:
            raise _create_archive_error(f"`{path}` cannot be decompressed") from error
        is_complete = inflater.eof and not inflater.unused_data
    else:
        raise _create_archive_error(f"`{path}` is compressed with something other than deflate")
    if not is_complete or len(content) != info.file_size or zlib.crc32(content) != info.CRC:
        raise _create_archive_error(f"`{path}` does not match its declared size or checksum")
    return content


def _create_archive_error(reason: str) -> InvalidSkillError:
    return InvalidSkillError(f"invalid archive: {escape_invalid_bytes(reason)}", hint=_HINT)
