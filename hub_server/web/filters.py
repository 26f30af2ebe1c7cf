"""Jinja filters."""

import re
import time
from datetime import UTC, datetime

from markupsafe import Markup

from hub_core.formatting import escape_unprintable, format_count

_TEXT_RUN = re.compile(r"[^\n\t]+")
_UNIT_SECONDS = (
    ("year", 31_536_000),
    ("month", 2_592_000),
    ("day", 86_400),
    ("hour", 3_600),
    ("minute", 60),
)


def escape_invisible(text: str) -> str:
    """Like `escape_unprintable`, but keep newlines and tabs."""
    return _TEXT_RUN.sub(lambda match: escape_unprintable(match[0]), text.replace("\r\n", "\n"))


def format_sentence(message: str) -> str:
    """Capitalize an error message and end it with a full stop."""
    return f"{message[:1].upper()}{message[1:]}{'' if message.endswith(('.', '?')) else '.'}"


def format_date(seconds: int) -> str:
    date = datetime.fromtimestamp(seconds, UTC)
    return f"{date.day} {date:%b %Y}"


def format_relative_time(seconds: int) -> str:
    age = int(time.time()) - seconds
    return next(
        (
            f"{format_count(age // length, unit)} ago"
            for unit, length in _UNIT_SECONDS
            if age >= length
        ),
        "just now",
    )


def format_inline_code(message: str) -> Markup:
    """Wrap the text between backticks in `<code>`."""
    parts = enumerate(escape_invisible(message).split("`"))
    return Markup().join(Markup("<code>%s</code>") % part if i % 2 else part for i, part in parts)
