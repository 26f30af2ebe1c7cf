"""Static decoding of encoded strings."""

import binascii
import codecs
import re
import zlib
from collections.abc import Callable

from hub_core.scan.code.values import (
    DECODED,
    DECODED_LITERAL,
    MAX_TEXT_LENGTH,
    AbstractValue,
    get_taints,
)

_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|([0-7]{2,3})|(.))", re.DOTALL)
_SIMPLE_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\\": "\\", "'": "'", '"': '"'}
_MIN_ESCAPED_LETTERS = 4  # this many escaped ASCII letters indicate obfuscation


def _decode_base64(text: str) -> bytes:
    return binascii.a2b_base64(text.replace("-", "+").replace("_", "/") + "==")


def _decompress_zlib(text: str) -> bytes:
    return zlib.decompressobj(wbits=47).decompress(text.encode("latin-1"), MAX_TEXT_LENGTH)


_DECODERS: dict[str, Callable[[str], bytes]] = {
    "base64": _decode_base64,
    "hex": bytes.fromhex,
    "rot13": lambda text: codecs.decode(text, "rot13").encode(),
    "reverse": lambda text: text[::-1].encode(),
    "zlib": _decompress_zlib,
}


def decode_value(value: AbstractValue, encoding: str = "") -> AbstractValue:
    """Return `value` with a `decoded` taint, and its decoded text if that is computable."""
    taints = get_taints([value])
    if not value.is_constant:
        return AbstractValue((), taints | {DECODED})
    try:
        data = _DECODERS[encoding](value.text)
    except (KeyError, ValueError, zlib.error):
        return AbstractValue((), taints | {DECODED})
    # Store bytes as Latin-1, so that decoders can be chained. PowerShell uses UTF-16.
    text = data.decode("latin-1")
    text = text[::2] if not text[1::2].strip("\0") else text
    is_text = len(text) > 1 and "".join(text.split()).isprintable()
    return AbstractValue((text,), taints | {DECODED_LITERAL if is_text else DECODED})


def from_code_points(codes: list[AbstractValue]) -> AbstractValue:
    try:
        text = "".join(chr(int(code.text if code.is_constant else "", 0)) for code in codes)
    except (ValueError, OverflowError):
        return AbstractValue((), get_taints(codes) | {DECODED})
    # Binary data, such as a file signature, can contain some letters.
    is_text = any(map(str.isalpha, text)) and 2 * sum(map(str.isprintable, text)) > len(text)
    return AbstractValue((text,), frozenset([DECODED_LITERAL] if is_text else []))


def unescape_value(value: AbstractValue) -> AbstractValue:
    return _replace_escapes(value) if value.texts and "\\" in value.texts[0] else value


def _replace_escapes(value: AbstractValue) -> AbstractValue:
    escaped_letter_count = 0

    def replace_escape(match: re.Match[str]) -> str:
        nonlocal escaped_letter_count
        if match[4]:
            return _SIMPLE_ESCAPES.get(match[4], match[0])
        character = chr(int(match[3], 8) if match[3] else int(match[1] or match[2], 16))
        escaped_letter_count += character.isascii() and character.isalpha()
        return character if not "\ud800" <= character <= "\udfff" else "\ufffd"

    text = _ESCAPE.sub(replace_escape, value.text)
    is_obfuscated = escaped_letter_count >= _MIN_ESCAPED_LETTERS
    return AbstractValue(
        (text,), value.taints | {DECODED_LITERAL} if is_obfuscated else value.taints
    )
