"""A skill's search terms, each with an impact (its BM25 weight).

A posting is one 64-bit integer: the term's hash, the skill's slot and the impact, in that order.
Sorting postings therefore groups them by term. In stored postings the slot is zero.
"""

import hashlib
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from hub_server.search.tokenizer import (
    STOP_WORDS,
    extract_unspaced_characters,
    is_unspaced,
    split_words,
    stem_words,
)

IMPACT_BITS = 6
SLOT_BITS = 21
TERM_SHIFT = SLOT_BITS + IMPACT_BITS
MAX_IMPACT = 2**IMPACT_BITS - 1
MAX_BODY_CHARACTERS = 100_000
MAX_SUMMARY_CHARACTERS = 2_000


class Bm25Field(NamedTuple):
    """BM25 parameters. The average length is fixed, so that skills are indexed independently."""

    weight: float
    average_length: int
    saturation: float

    def compute_impacts(self, words: list[str]) -> dict[str, float]:
        damping = self.saturation * (0.4 + 0.6 * len(words) / self.average_length)
        word_counts = Counter(words)  # so that each word is stemmed once
        counts: dict[str, int] = {}
        for stem, count in zip(stem_words(word_counts), word_counts.values(), strict=True):
            counts[stem] = counts.get(stem, 0) + count
        return {stem: self.weight * count / (count + damping) for stem, count in counts.items()}


_NAME = Bm25Field(weight=30, average_length=2, saturation=0.4)
_SUMMARY = Bm25Field(weight=26, average_length=20, saturation=0.6)
_BODY = Bm25Field(weight=20, average_length=500, saturation=2.5)
_TOPIC_IMPACT = 20
_MENTION_IMPACT = 8  # the owner, the name without hyphens, a single unspaced character


def build_facet_term(kind: str, value: str) -> str:
    """Return a term that no text can produce, since words contain no colon."""
    return f"{kind}:{value}"


@lru_cache(maxsize=65_536)
def hash_term(term: str) -> int:
    digest = hashlib.blake2b(term.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest) >> TERM_SHIFT << TERM_SHIFT


def pack_impacts(impacts: Mapping[str, float]) -> bytes:
    postings = [
        hash_term(term) | min(max(round(impact), 1), MAX_IMPACT) for term, impact in impacts.items()
    ]
    return struct.pack(f"<{len(postings)}Q", *postings)


def extract_text_terms(owner: str, name: str, summary: str, body: str) -> dict[str, float]:
    name_words = split_words(name)
    summary_words = split_words(summary[:MAX_SUMMARY_CHARACTERS])
    body_words = split_words(body[:MAX_BODY_CHARACTERS])
    mentions = {*stem_words([*split_words(owner), "".join(name_words)])}
    impacts = dict.fromkeys(
        mentions | extract_unspaced_characters(summary_words), float(_MENTION_IMPACT)
    )
    for field, words in (
        (_NAME, name_words),
        (_SUMMARY, _remove_stop_words(summary_words)),
        (_BODY, _remove_stop_words(body_words)),
    ):
        for stem, impact in field.compute_impacts(words).items():
            impacts[stem] = impacts.get(stem, 0) + impact
    impacts[build_facet_term("name", "".join(name_words))] = MAX_IMPACT
    impacts[build_facet_term("name", "".join(split_words(owner) + name_words))] = MAX_IMPACT
    return impacts


def extract_topic_terms(topics: Iterable[str]) -> dict[str, float]:
    """Topics change without a release, so their terms are stored separately from the text's."""
    stems = stem_words(split_words(" ".join(topics)))
    return {build_facet_term("about", stem): _TOPIC_IMPACT for stem in stems}


def extract_spelling_words(name: str, summary: str) -> list[str]:
    """Return the candidates for prefix completion and spelling correction."""
    words = _remove_stop_words(split_words(f"{name} {summary[:MAX_SUMMARY_CHARACTERS]}"))
    return sorted({word for word in words if len(word) > 2 and not is_unspaced(word)})


def _remove_stop_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in STOP_WORDS]
