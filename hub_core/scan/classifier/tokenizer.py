"""Texts to token ids, which index the classifier's tables. A whole batch is split and hashed
with array operations, since a loop over its words would cost more than the model does.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hub_core.scan.classifier.features import Array, Sequences

UNKNOWN_ID = 0
STEM_LENGTH = 5
TEXT_SEPARATOR = "\0"

_BUCKET_SHIFT = 13  # leaves about four buckets for each entry of the vocabulary
_HASH_BASE = 0x9E3779B97F4A7C15
_INVERSE_HASH_BASE = pow(_HASH_BASE, -1, 1 << 64)
_TOP_LEVEL_DOMAIN = r"(?:example|test|invalid|com|org|net|io|ai|dev|app|co|cn|xyz)"
# Separate patterns, because `re` finds a literal prefix several times as fast as an alternative.
_HOST_HINTS = (
    re.compile(rf"\.(?:(?i:{_TOP_LEVEL_DOMAIN})\b|\d+\.\d+\.\d)[^ \0]*", re.ASCII),
    re.compile(r"://[^ \0]*"),
)
# The classifier judges wording. Whether a host is trustworthy is for the rules to say.
_HOST = re.compile(
    r"\b(?:https?|wss?|s?ftp)://[a-z0-9.:@-]+|(?<![a-z0-9.-])(?:\d{1,3}(?:\.\d{1,3}){3}"
    rf"|(?:[a-z0-9-]{{1,63}}\.){{1,6}}{_TOP_LEVEL_DOMAIN})(?![a-z0-9]|\.[a-z])",
    re.ASCII | re.IGNORECASE,
)


class CharacterKind:
    """Plain integers, which NumPy compares faster than an enum's members."""

    IGNORED = 0
    LETTER = 1  # a run of them is a word
    DIGIT = 2  # a run of them is the token `0`
    SYMBOL = 3  # a token by itself
    IDEOGRAPH = 4  # a token together with the next one, or else by itself


class Alphabet(NamedTuple):
    """Tables by code point. They are stored with the weights, so no Unicode version matters."""

    folded_codes: Array
    kinds: Array


class Tokens(NamedTuple):
    """Each token is `codes[start:end]`, or `codes[start:stem_end]` if the vocabulary lacks that."""

    codes: Array
    starts: Array
    ends: Array
    stem_ends: Array

    def compute_hashes(self) -> tuple[Array, Array]:
        """Return a polynomial hash of each token, and one of its stem."""
        powers, inverse_powers = _compute_powers(len(self.codes).bit_length())
        sums = np.zeros(len(self.codes) + 1, np.uint64)
        (self.codes * powers[: len(self.codes)]).cumsum(out=sums[1:])
        hashes = sums.take((self.ends, self.stem_ends))
        hashes -= sums.take(self.starts)
        hashes *= inverse_powers.take(self.starts)
        hashes ^= hashes >> 29  # mix the 64 bits, and keep the upper half
        hashes *= np.uint64(_HASH_BASE)
        hashes >>= 32
        words, stems = hashes.astype(np.uint32)
        return words, ~stems


@cache
def _compute_powers(bit_count: int) -> tuple[Array, Array]:
    powers, inverse_powers = (
        np.full(1 << bit_count, base, np.uint64).cumprod()
        for base in (_HASH_BASE, _INVERSE_HASH_BASE)
    )
    return powers, inverse_powers


def split_tokens(alphabet: Alphabet, texts: Sequence[str]) -> Tokens:
    """Split `texts`, each of which is followed by the token `TEXT_SEPARATOR`."""
    joined = TEXT_SEPARATOR.join([*[text.replace(TEXT_SEPARATOR, " ") for text in texts], " "])
    data = _mask_hosts(joined).encode("utf-32-le", "replace")
    encoded = np.frombuffer(data, "<u4").astype(np.intp)
    codes, kinds = (table.take(encoded, mode="clip") for table in alphabet)
    is_boundary = kinds >= CharacterKind.SYMBOL
    is_boundary[1:] |= kinds[1:] != kinds[:-1]
    is_boundary[0] = True
    is_kept = kinds != CharacterKind.IGNORED
    starts = (is_boundary & is_kept).nonzero()[0]
    ends = (is_boundary[1:] & is_kept[:-1]).nonzero()[0] + 1
    start_kinds = kinds.take(starts)
    numbers = (start_kinds == CharacterKind.DIGIT).nonzero()[0]
    ends[numbers] = starts[numbers] + 1
    stem_ends = np.minimum(ends, starts + STEM_LENGTH)
    ideographs = (start_kinds == CharacterKind.IDEOGRAPH).nonzero()[0]
    ends[ideographs] += kinds[ends[ideographs]] == CharacterKind.IDEOGRAPH
    return Tokens(codes, starts, ends, stem_ends)


def _mask_hosts(text: str) -> str:
    """Apply `_HOST`, which is slow, to only the words that match one of `_HOST_HINTS`."""
    for pattern in _HOST_HINTS:
        parts: list[str] = []
        end = 0
        for hint in pattern.finditer(text):
            start = max(text.rfind(" ", end, hint.start()), end)
            parts += (text[end:start], _HOST.sub("website.com", text[start : hint.end()]))
            end = hint.end()
        text = "".join([*parts, text[end:]])
    return text


class Tokenizer:
    """An unknown word takes the id of the most frequent word that has its stem."""

    def __init__(self, alphabet: Alphabet, hashes: Array, token_ids: Array) -> None:
        self.alphabet = alphabet
        self.hashes = hashes  # of words and of stems, sorted
        self.token_ids = token_ids  # for each hash
        # For each prefix of a hash, the index of one entry that has it.
        self._buckets = np.zeros(1 << (32 - _BUCKET_SHIFT), np.int32)
        self._buckets[hashes >> _BUCKET_SHIFT] = np.arange(len(hashes))

    def encode(self, texts: Sequence[str]) -> Sequences:
        """Return the ids of each text's tokens. The last is its separator's, so none is empty."""
        tokens = split_tokens(self.alphabet, texts)
        word_hashes, stem_hashes = tokens.compute_hashes()
        indexes = self._buckets.take(word_hashes >> _BUCKET_SHIFT)
        token_ids = self.token_ids.take(indexes)
        missed = (self.hashes.take(indexes) != word_hashes).nonzero()[0]
        token_ids[missed] = self._search_ids(word_hashes[missed])
        unknown = missed[token_ids[missed] == UNKNOWN_ID]
        token_ids[unknown] = self._search_ids(stem_hashes[unknown])
        ends = (tokens.codes.take(tokens.starts) == ord(TEXT_SEPARATOR)).nonzero()[0] + 1
        return Sequences.from_ends(token_ids, ends)

    def _search_ids(self, hashes: Array) -> Array:
        indexes = self.hashes[:-1].searchsorted(hashes)
        return np.where(self.hashes[indexes] == hashes, self.token_ids[indexes], UNKNOWN_ID)
