"""SARIF's `primaryLocationLineHash`, by which GitHub code scanning tracks an alert across commits.

GitHub's upload action warns about any other value than its own: a polynomial hash of the 100
UTF-16 code units from the line's start, without spaces and tabs, and that hash's occurrence count.
"""

import struct
from collections import Counter
from collections.abc import Container
from functools import reduce

_WINDOW_UNITS = 100
_BASE = 37
_END_OF_FILE = "\uffff"


def compute_line_hashes(data: bytes, line_numbers: Container[int]) -> dict[int, str]:
    text = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode(errors="replace")
    text = text.replace(" ", "").replace("\t", "") + _END_OF_FILE
    padded_text, offset, hashes = text + "\0" * _WINDOW_UNITS, 0, {}
    counts: Counter[bytes] = Counter()
    for line_number, line in enumerate(text.split("\n"), 1):
        window = padded_text[offset : offset + _WINDOW_UNITS].encode("utf-16-le")
        window = window[: 2 * _WINDOW_UNITS]
        counts[window] += 1
        offset += len(line) + 1
        if line_number in line_numbers:
            units = struct.unpack(f"<{_WINDOW_UNITS}H", window)
            value = reduce(lambda total, unit: (total * _BASE + unit) % 2**64, units)
            hashes[line_number] = f"{value:x}:{counts[window]}"
    return hashes
