"""Identifying the license in a directory's license file."""

import re
from collections.abc import Iterable

from hub_core.formatting import escape_unprintable, truncate_text

LICENSE_FILE = re.compile(r"(un)?licen[cs]e(\.(md|txt|rst))?|copying", re.IGNORECASE)

# Matched only at the start of the text, since many licenses mention others.
_TITLES = {
    "gnu affero general public license version 3": "AGPL-3.0",
    "gnu lesser general public license version 3": "LGPL-3.0",
    "gnu general public license version 3": "GPL-3.0",
    "gnu general public license version 2": "GPL-2.0",
    "apache license version 2.0": "Apache-2.0",
    "mozilla public license version 2.0": "MPL-2.0",
    "mit no attribution": "MIT-0",
    "mit license": "MIT",
    "the mit license": "MIT",
    "isc license": "ISC",
    "bsd 3-clause license": "BSD-3-Clause",
    "bsd 2-clause license": "BSD-2-Clause",
    "this is free and unencumbered software": "Unlicense",
}


def detect_license(files: Iterable[tuple[str, bytes]]) -> str:
    """Return the SPDX id of the license among `files` (path, content), or else its first words."""
    for path, data in files:
        if LICENSE_FILE.fullmatch(path):
            text = " ".join(data[:2000].decode("utf-8-sig", errors="replace").split()).lstrip("# ")
            identifiers = (
                name for title, name in _TITLES.items() if text.lower().startswith(title)
            )
            return next(identifiers, f"{path}: {escape_unprintable(truncate_text(text, 60))}")
    return ""
