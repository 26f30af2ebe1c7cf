"""The hash that `clawhub` sends to identify the version in a directory."""

import hashlib
import unicodedata
from collections.abc import Mapping

# The order of JavaScript's `localeCompare` in English. Other scripts follow by code point.
_ALPHABET = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_RANKS = {character: rank - len(_ALPHABET) for rank, character in enumerate(_ALPHABET)}


def compute_fingerprint(hashes: Mapping[str, str]) -> str:
    """`hashes` maps each path to its SHA-256."""
    paths = sorted((path for path in hashes if "/." not in f"/{path}"), key=_get_collation_key)
    return hashlib.sha256(
        "\n".join(f"{path}:{hashes[path]}" for path in paths).encode()
    ).hexdigest()


def _get_collation_key(path: str) -> tuple[list[int], str, str]:
    """Compare by letters, then accents, then case (lowercase first)."""
    folded = unicodedata.normalize("NFD", path.lower())
    letters = [_RANKS.get(c, ord(c)) for c in folded if not unicodedata.combining(c)]
    return letters, folded, path.swapcase()
