"""Identicons: small images derived from a name."""

import hashlib

from markupsafe import Markup

_SHAPES = (
    "M0 0h12A12 12 0 0 1 0 12z",
    "M0 0h12L0 12z",
    "M0 0h12v6A6 6 0 0 1 0 6z",
    "M0 0a12 12 0 0 1 12 12A12 12 0 0 1 0 0z",
    "M0 0h12A12 12 0 0 1 0 12z",
    "M1 6a5 5 0 0 0 10 0A5 5 0 0 0 1 6z",
)
_HUES = 6  # the classes `hue0` and up in the style sheet


def render_identicon(name: str) -> Markup:
    seed = hashlib.sha256(name.encode()).digest()
    tiles = "".join(
        f'<path d="{_SHAPES[seed[tile] % len(_SHAPES)]}" class="tone{(tile + seed[9]) % 3}" '
        f'transform="translate({tile % 2 * 12} {tile // 2 * 12}) '
        f'rotate({seed[4 + tile] % 4 * 90} 6 6)"/>'
        for tile in range(4)
    )
    return Markup(
        f'<svg class="identicon hue{seed[8] % _HUES}" viewBox="0 0 24 24" aria-hidden="true">'
        f"{tiles}</svg>"
    )
