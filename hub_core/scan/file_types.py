"""File type detection by signature and by extension."""

import re
from functools import lru_cache
from posixpath import basename, splitext
from typing import Literal, NamedTuple

from hub_core.text_files import UTF16_BOMS

FileKind = Literal["program", "archive", "sealed", "pdf", "asset", "data", "text"]


class FileType(NamedTuple):
    kind: FileKind
    name: str  # hashed into finding ids


_SIGNATURES = {
    rb"\x7fELF": FileType("program", "a Linux program"),
    rb"MZ.{0,62}\x00": FileType("program", "a Windows program"),
    rb"\xfe\xed\xfa[\xce\xcf]|[\xce\xcf]\xfa\xed\xfe": FileType("program", "a macOS program"),
    rb"\xca\xfe\xba\xbe": FileType("program", "a macOS program or a Java class"),
    rb"\x00asm": FileType("program", "WebAssembly"),
    rb"dex\n0": FileType("program", "Android bytecode"),
    rb"\x1bLua|FasdUAS": FileType("program", "a compiled script"),
    rb".[\x0a-\x0f]\r\n[\x00-\x03]\x00\x00\x00": FileType("program", "Python bytecode"),
    rb"\x80[\x02-\x05][\x95c(\]}]": FileType(
        "program", "a Python pickle, which runs code when loaded"
    ),
    rb"L\x00\x00\x00\x01\x14\x02\x00": FileType("program", "a Windows shortcut"),
    rb"PK\x03\x04": FileType("archive", "zip"),
    rb"\x1f\x8b\x08": FileType("archive", "gzip"),
    rb"BZh\d1AY": FileType("archive", "bzip2"),
    rb"\xfd7zXZ": FileType("archive", "xz"),
    rb".{257}ustar[\x00 ]": FileType("archive", "tar"),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|MSCF\x00|xar!\x00|!<arch>\n|\xed\xab\xee\xdb": FileType(
        "sealed", "an archive of a kind that is not opened"
    ),
    rb"Salted__": FileType("sealed", "encrypted data"),
    rb"%PDF-": FileType("pdf", "a PDF"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,6}\x00|II\*\x00|MM\x00\*|\x00\x00\x01\x00|icns\x00"
    rb"|BM.{4}\x00{4}|RIFF.{4}WEBP": FileType("asset", "a picture"),
    rb"\x00\x01\x00\x00|OTTO\x00|ttcf\x00|wOF[F2][\x00O]": FileType("asset", "a font"),
    rb"RIFF.{4}(?:WAVE|AVI )|ID3[\x02-\x04]|\xff[\xfb\xf3\xf2]|OggS\x00|fLaC|\x00.{3}ftyp"
    rb"|\x1a\x45\xdf\xa3": FileType("asset", "sound or video"),
}
_ANY_SIGNATURE = re.compile(b"|".join(b"(%s)" % signature for signature in _SIGNATURES), re.DOTALL)
_FILE_TYPES = list(_SIGNATURES.values())

_EXECUTABLE_EXTENSIONS = """pyc pyo pyd so dll dylib exe msi scr com node wasm class jar dex apk
    dmg pkg deb rpm appimage lnk scpt pkl pickle joblib iso"""
_ASSET_EXTENSIONS = "png jpg jpeg gif webp bmp ico tif tiff ttf otf woff woff2 mp3 mp4 wav ogg pdf"
_DOCUMENT_EXTENSIONS = "md txt csv json yaml yml xml svg html css log rst"
_TEST_FILE = re.compile(r".*\.(?:test|spec)\.[cm]?[jt]sx?|test_.*\.py|.*_test\.py")


def detect_file_type(data: bytes) -> FileType:
    if match := _ANY_SIGNATURE.match(data):
        return _FILE_TYPES[(match.lastindex or 1) - 1]
    if data.startswith((*UTF16_BOMS, b"#!")) or b"\x00" not in data[:8000]:
        return FileType("text", "text")
    return FileType("data", "binary data")


@lru_cache(maxsize=64)
def get_extension(path: str) -> str:
    return splitext(path)[1][1:].lower()


def has_executable_extension(path: str) -> bool:
    return get_extension(path) in _EXECUTABLE_EXTENSIONS.split()


def has_asset_extension(path: str) -> bool:
    return get_extension(path) in _ASSET_EXTENSIONS.split()


def has_inert_extension(path: str) -> bool:
    return has_asset_extension(path) or get_extension(path) in _DOCUMENT_EXTENSIONS.split()


def is_test_file(path: str) -> bool:
    return _TEST_FILE.fullmatch(basename(path)) is not None
