"""Lexical matching of requests to skills, which approximates a model's choice."""

import heapq
import math
import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

MAX_OVERLAPS = 5000
_MAX_CANDIDATES = 100
_NAME_WEIGHT = 2
_OVERLAP_THRESHOLD = 0.5
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(r"[^\W_]+")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ments?|ations?|ions?|ating|ated|ates?|ing|ers?|ed|ly|(?<!s)s)$")
_STOP_WORDS = frozenset(
    """a about all also an and any are as ask asks at be by can could do does e for from g get has
    have help how i if in include includes including into is it its like make me my need needs not
    of on or our please s should so some such t that the their them then these they this those to
    us use used user users using via want wants was we what when whenever where which who why will
    with would you your""".split()  # noqa: SIM905
)


class RequestMatch(NamedTuple):
    name: str
    score: float
    words: list[str]  # the request's words that occur in the skill
    likely: bool  # more than one incidental word matches


class DescriptionOverlap(NamedTuple):
    skills: tuple[str, str]
    similarity: float
    words: list[str]


def rank_descriptions(request: str, descriptions: Mapping[str, str]) -> list[RequestMatch]:
    """Rank with BM25, which favors rare terms and short descriptions."""
    request_terms = {stem: word for word, stem in _extract_terms(request)}
    name_stems = {name: [stem for _, stem in _extract_terms(name)] for name in descriptions}
    counts = {
        name: Counter([stem for _, stem in _extract_terms(text)] + name_stems[name] * _NAME_WEIGHT)
        for name, text in descriptions.items()
    }
    document_frequency = Counter(
        stem for terms in counts.values() for stem in request_terms.keys() & terms.keys()
    )
    mean_length = sum(terms.total() for terms in counts.values()) / max(len(counts), 1)
    matches = []
    for name, terms in counts.items():
        if not (shared := [stem for stem in request_terms if stem in terms]):
            continue
        damping = 1.2 * (0.25 + 0.75 * terms.total() / mean_length)
        score = sum(
            math.log(1 + len(counts) / document_frequency[stem])
            * 2.2
            * terms[stem]
            / (terms[stem] + damping)
            for stem in shared
        )
        likely = len(shared) > 1 or len(request_terms) <= 3 or shared[0] in name_stems[name]
        matches.append(
            RequestMatch(name, round(score, 3), [request_terms[stem] for stem in shared], likely)
        )
    return sorted(matches, key=lambda match: (-match.score, match.name))


def find_overlaps(descriptions: Mapping[str, str]) -> list[DescriptionOverlap]:
    """List up to `MAX_OVERLAPS` pairs that share at least half of their terms, most similar first.

    The result is exact for up to `_MAX_CANDIDATES` descriptions. With more, it can omit pairs that
    share only common terms.
    """
    words = {
        name: {stem: word for word, stem in _extract_terms(text)}
        for name, text in descriptions.items()
    }
    pairs = _iter_similar_pairs({name: frozenset(terms) for name, terms in words.items()})
    return [
        DescriptionOverlap(
            (name, other),
            -negated_similarity,
            [word for stem, word in words[name].items() if stem in words[other]][:8],
        )
        for negated_similarity, name, other in heapq.nsmallest(MAX_OVERLAPS, pairs)
    ]


def _iter_similar_pairs(terms: Mapping[str, frozenset[str]]) -> Iterator[tuple[float, str, str]]:
    """Yield (-similarity, name, other name), in linear time.

    Each description is compared with a bounded number of others, found through its rarest terms.
    """
    document_frequency = Counter(chain.from_iterable(terms.values()))
    ranked_terms = {
        name: sorted((document_frequency[stem], stem) for stem in stems)
        for name, stems in terms.items()
    }
    postings: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_MAX_CANDIDATES))
    # In this order, descriptions with the same rare terms are adjacent.
    for name in sorted(terms, key=lambda name: (ranked_terms[name], name)):
        stems, size = terms[name], len(terms[name])
        # Prefix filter: a similar pair shares at least threshold^2 of each one's terms.
        prefix_length = size - math.ceil(size * _OVERLAP_THRESHOLD**2) + 1
        candidates: set[str] = set()
        for frequency, stem in ranked_terms[name][:prefix_length]:
            if frequency > 1:
                if len(candidates) < _MAX_CANDIDATES:
                    candidates.update(postings[stem])
                postings[stem].append(name)
        for other in candidates:
            shared_count = len(stems & terms[other])
            similarity = shared_count / math.sqrt(size * len(terms[other]))
            if shared_count > 1 and similarity >= _OVERLAP_THRESHOLD:
                yield -round(similarity, 2), min(name, other), max(name, other)


def _extract_terms(text: str) -> Iterator[tuple[str, str]]:
    """Yield (word, stem), excluding stop words. Scripts without spaces yield bigrams."""
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        yield from _stem_word(word)


@cache
def _stem_word(word: str) -> list[tuple[str, str]]:
    if word in _STOP_WORDS:
        return []
    if not word.isascii() and (runs := re.findall(f"[{_UNSPACED}]+", word)):
        pairs = [(run[i : i + 2],) * 2 for run in runs for i in range(max(len(run) - 1, 1))]
        return [*pairs, *_extract_terms(re.sub(f"[{_UNSPACED}]+", " ", word))]
    stem = _SUFFIX.sub("", word[:-3] + "y" if word.endswith("ies") else word)
    if len(stem) > 3 and (stem[-1] == "e" or stem[-1] == stem[-2]):
        stem = stem[:-1]
    return [(word, stem)]
