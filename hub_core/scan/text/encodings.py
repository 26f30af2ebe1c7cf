"""Finds and decodes encoded runs of text."""

import base64
import codecs
import html
import re
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from hub_core.scan.regex import compile_pattern

_MAX_COMPRESSION_RATIO = 20  # keeps the scan time linear
_CIPHER_WINDOW_BYTES = 1500


class DecodedRun(NamedTuple):
    start: int
    end: int
    data: bytes


def _decode_base64(run: bytes) -> bytes:
    digits = b"".join(run.split()).rstrip(b"=").translate(bytes.maketrans(b"-_", b"+/"))
    return base64.b64decode(digits + b"==")


def _decode_base32(run: bytes) -> bytes:
    digits = run.rstrip(b"=")
    return base64.b32decode(digits + b"=" * (-len(digits) % 8))


def _decode_escapes(run: bytes) -> bytes:
    return run.decode("unicode_escape").encode(errors="replace")


def _create_number_decoder(base: int) -> Callable[[bytes], bytes]:
    return lambda run: bytes(int(number, base) for number in re.findall(rb"\d+", run))


# Tried in order on each run, so that a narrower alphabet comes before a wider one.
_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    r"(?:[01]{8} ){7,}[01]{8}": _create_number_decoder(2),
    r"(?:(?:1[0-2]\d|[3-9]\d)(?:, ?| )){15,}\d+": _create_number_decoder(10),
    r"(?:[0-9a-fA-F]{2}[ :]?){16,}": lambda run: bytes.fromhex(run.decode().replace(":", "")),
    r"[A-Z2-7]{32,}=*": _decode_base32,
    r"(?:[\w+/-]{60,}\n *)*[\w+/-]{24,}(?:\n *[\w+/-]+=)?=*": _decode_base64,
    r"(?:\\(?:x[0-9a-fA-F]{2}|u00[0-9a-fA-F]{2}|[01][0-7]{2}) ?){8,}": _decode_escapes,
    r"(?:%[0-9a-fA-F]{2}){12,}": unquote_to_bytes,
    r"(?:&#x?[0-9a-fA-F]{2,6}; ?){8,}": lambda run: html.unescape(run.decode()).encode(),
}
_ANY_ENCODING = "|".join(_DECODERS)
_CIPHER_NAME = r"(?i:rot.?13|caesar|backwards|reversed|right.to.left)"
_ENCIPHERED_WORD = re.compile(rb"(?i)\b(?:gur|naq|gb|nyy|vg|eht|dna|ot|lla|ti)\b|uggc|:s?ptth")
_LONG_LINE = re.compile(rb"[^\n]{20,}")
# A prefilter for all of the above. One exact pattern for them would have too many states.
_CANDIDATE_RUN = (
    r"[\w+/%\\&#;-]{24,}(?:\n *[\w+/-]{24,})*(?:\n *[\w+/-]+=)?=*"
    rf"|(?:[0-9a-fA-F]+[ ,:]+){{7}}[0-9a-fA-F ,:]*[0-9a-fA-F]|{_CIPHER_NAME}"
)
# The common case: a path, an identifier, a blockchain address or a checksum.
_IDENTIFIER = re.compile(
    rb"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+(?=[_/-]|$)|\d{1,5}+(?!\d)|[_/&#=-]|(?<=[_/-])\w)++"
    rb"|0x\w{40}|[\w-]*-[0-9a-f]{12}"
)


def iter_decoded_runs(text: bytes) -> Iterator[DecodedRun]:
    window_end = 0
    for start, end in compile_pattern(_CANDIDATE_RUN).find_spans(text):
        run = text[start:end]
        if len(run) < 16:
            size = _CIPHER_WINDOW_BYTES
            if start + size // 2 > window_end and re.fullmatch(_CIPHER_NAME.encode(), run):
                # Ciphertext has no signature, so decode the text around a cipher's name.
                window_start = max(start - size // 3, window_end)
                window_end = max(text.find(b"\n", start + size, start + 2 * size), start + size)
                yield from _decipher_lines(text, window_start, window_end)
        elif not run.startswith((b"sha512-", b"//")) and not _IDENTIFIER.fullmatch(run):
            yield from _decode_run(run, start)


def _decode_run(run: bytes, offset: int) -> Iterator[DecodedRun]:
    for start, end in compile_pattern(_ANY_ENCODING, longest=True).find_spans(run):
        part = run[start:end]
        encoding = next(regex for regex in _DECODERS if compile_pattern(regex).fullmatch(part))
        if data := _apply_decoder(_DECODERS[encoding], part):
            yield DecodedRun(offset + start, offset + end, data)


def decode_printable_text(data: bytes) -> str:
    """Decode `data`, or return "" if it is not printable text."""
    text = data.decode("utf-16-le" if data[1:8:2] == bytes(4) else "utf-8", errors="replace")
    is_text = "\ufffd" not in text[:-1] and "".join(text.split()).isprintable()
    return text if is_text else ""


def _apply_decoder(decode: Callable[[bytes], bytes], run: bytes) -> bytes:
    try:
        data = decode(run)
        if data.startswith((b"\x1f\x8b", b"x\x9c", b"x\xda")):
            max_bytes = _MAX_COMPRESSION_RATIO * len(data)
            return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, max_bytes)
    except (ValueError, zlib.error):
        return b""
    return data


def _decipher_lines(text: bytes, start: int, end: int) -> Iterator[DecodedRun]:
    for line in _LONG_LINE.finditer(text, start, end):
        if len(_ENCIPHERED_WORD.findall(line[0])) > 1:
            ciphertext = line[0].decode(errors="ignore")
            for plaintext in (codecs.encode(ciphertext, "rot13"), ciphertext[::-1]):
                yield DecodedRun(*line.span(), plaintext.encode())
