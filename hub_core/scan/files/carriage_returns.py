"""Shell scripts with carriage returns, which a shell reads as ordinary characters of a word."""

import re

from hub_core.text_files import UTF16_BOMS

# A backslash before CRLF does not continue its line. An option or a URL on the next line is then
# an unknown command, so joining those lines hides nothing.
_HARMLESS_CRLF = re.compile(r"(?<!\\)\r\n|\r\n(?=[ \t]*(?:-|[\"']?https?://))")
_HERE_DOCUMENT = "<<"
_UNIX_LINE_END = re.compile(r"(?<!\r)\n")


def decode_as_shell(data: bytes) -> str:
    """Return the script as a shell reads it, or "" if its carriage returns change nothing."""
    if b"\r" not in data or data.startswith(UTF16_BOMS):
        return ""
    text = data.decode("utf-8-sig", "replace")
    # With mixed line endings, only a line with the delimiter's own ending closes a here-document.
    if not (_HERE_DOCUMENT in text and _UNIX_LINE_END.search(text)):
        text = _HARMLESS_CRLF.sub("\n", text)
    return text.replace("\r", "_") if "\r" in text else ""
