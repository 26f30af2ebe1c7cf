"""Images, fonts, PDFs and other binary files: embedded text and appended data."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from hub_core.scan.collector import ScanCollector, SourceLocation
from hub_core.scan.regex import compile_pattern
from hub_core.scan.text.analyzer import scan_text
from hub_core.skill.models import SkillFile

_PRINTABLE_WORDS = r"[ -~]{8,} [ -~]{8,} [ -~]{4,}"
_PDF_ACTIONS = rb"/(?:JavaScript|JS|Launch|EmbeddedFile|RichMedia)\b"
_MAX_ZIP_TRAILER_BYTES = 0x10020  # the end-of-central-directory record and its comment
_MAX_COMPRESSION_RATIO = 20


def scan_embedded_text(scan: ScanCollector, file: SkillFile) -> None:
    """Viewers do not show metadata, but an agent that opens the file may receive it."""
    if runs := compile_pattern(_PRINTABLE_WORDS).findall(file.data):
        scan_text(scan, b" . ".join(runs).decode(), SourceLocation(file.path, 1), "data", layer=1)


def extract_trailing_data(data: bytes) -> bytes:
    """Return the data that follows the end of an image."""
    if b"PK\x05\x06" in data[-_MAX_ZIP_TRAILER_BYTES:] and (start := data.find(b"PK\x03\x04")) > 0:
        return data[start:]  # a zip is read from its end, so any prefix is valid
    if data.startswith(b"\x89PNG"):
        return data.partition(b"IEND\xaeB`\x82")[2]
    end = re.search(rb"\xff\xd9(?=\x7fELF|#!/|MZ\x90\x00)", data)
    return data[end.end() :] if end else b""


def scan_pdf(scan: ScanCollector, file: SkillFile) -> None:
    streams = list(_inflate_streams(file.data))
    pages = [stream for stream in (file.data, *streams) if re.search(rb"[)\]]\s?T[Jj]", stream)]
    text = " ".join(_extract_page_text(page) for page in pages)
    scan_text(scan, text, SourceLocation(file.path, 1))
    outside_streams = (part.partition(b"stream")[0] for part in file.data.split(b"endstream"))
    objects = (stream for stream in streams if re.match(rb"\d+ \d+ ", stream))
    if any(re.search(_PDF_ACTIONS, part) for part in (*outside_streams, *objects)):
        scan.mark_file_unscanned(file.path, "a PDF with scripts or attached files", runnable=True)
    else:
        scan.mark_file_unscanned(file.path, "a PDF: only its plain text was read", runnable=False)


def _inflate_streams(data: bytes) -> Iterator[bytes]:
    for part in data.split(b"endstream"):
        compressed = part.partition(b"stream")[2].lstrip(b"\r\n")
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(
                compressed, _MAX_COMPRESSION_RATIO * len(compressed) + 1
            )


def _extract_page_text(page: bytes) -> str:
    """Join the strings that a page draws. A wide gap between two of them is a space."""
    parts = re.findall(rb"\(((?:[ -'*-\[\]-~]|\\.){0,2000})\)|(-\d{3,}|\bT[Jj])", page)
    return b"".join(b" " if gap else re.sub(rb"\\(.)", rb"\1", text) for text, gap in parts).decode(
        errors="ignore"
    )
