"""Formatting and escaping of untrusted text for display."""

import re
import time

# Controls, bidi overrides, invisible characters and lone surrogates. The zero-width joiner and
# non-joiner stay, because emoji and Persian need them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)
_INVALID_BYTE = re.compile(r"[\udc80-\udcff]")


def escape_unprintable(text: str) -> str:
    r"""Escape the characters that move the cursor, reorder text or are invisible.

    >>> escape_unprintable("ok\x1b[2J\n")
    'ok\\x1b[2J\\n'
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], escape_invalid_bytes(text))


def is_utf8(text: str) -> bool:
    """False if `text` was decoded with `surrogateescape` from bytes that are not UTF-8."""
    return not _INVALID_BYTE.search(text)


def escape_invalid_bytes(text: str) -> str:
    r"""Write each byte that was not UTF-8 as an escape, such as `\xe9`."""
    return _INVALID_BYTE.sub(lambda match: f"\\x{ord(match[0]) & 0xFF:02x}", text)


def truncate_text(text: str, width: int) -> str:
    """Collapse whitespace and truncate to `width` characters."""
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def format_count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))
