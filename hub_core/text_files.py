"""Decoding of text files: strict for the files that users write, lenient for the scanner."""

import re

from hub_core.errors import SkillwardError

UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_STRING_COMMENT_OR_NO_BREAK_SPACE = (
    r""""(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?|#.*|([\xa0\u202f\u3000])"""
)


def decode_text(data: bytes, name: str, error_type: type[SkillwardError] = SkillwardError) -> str:
    """Decode the UTF-8 file `name`, with universal newlines and without a byte order mark."""
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise error_type(  # for SKILL.md, this message is hashed into a finding id
            f"{name} is not valid UTF-8 at byte offset {error.start} (line {line})",
            hint="save the file as UTF-8",
        ) from error
    return _normalize_newlines(text)


def decode_source(data: bytes, errors: str = "replace") -> str:
    """Decode as an interpreter does: shells skip invalid bytes, and PowerShell runs UTF-16."""
    encoding = "utf-16" if data.startswith(UTF16_BOMS) else "utf-8-sig"
    return _normalize_newlines(data.decode(encoding, errors))


def convert_crlf_to_lf(data: bytes) -> bytes:
    """Binary `data`, which has a NUL byte, is returned unchanged."""
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def _normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def reject_no_break_spaces(text: str, name: str) -> None:
    """Raise for one outside strings and comments, where TOML and YAML expect an ASCII space."""
    for match in re.finditer(_STRING_COMMENT_OR_NO_BREAK_SPACE, text):
        if match[1]:
            line = text.count("\n", 0, match.start()) + 1
            column = match.start() - text.rfind("\n", 0, match.start())
            raise SkillwardError(
                f"{name} has a no-break or full-width space (U+{ord(match[1]):04X}) "
                f"at line {line}, column {column}",
                hint="replace it with an ASCII space",
            )
