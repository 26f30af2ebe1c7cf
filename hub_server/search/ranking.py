"""Scoring skills against a query.

Every statistic covers only the skills that the caller can see, so that a private skill affects no
other user's results, order, counts or corrections.
"""

import math
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hub_server.search.index import InvertedIndex, Mask, Postings, Scores, Slots
from hub_server.search.terms import build_facet_term
from hub_server.search.tokenizer import STOP_WORDS, split_words, stem_words

MAX_WORDS = 32
_MAX_COMPLETIONS = 8
_COMPLETION_WEIGHT = 0.4  # applies only if the word itself is also indexed
_MIN_SCORE_RATIO = 0.25  # relative to the best score
_MIN_SUBJECT_IMPACT = 32  # typically a word that is in both the name and the description


class TermInterpretation(NamedTuple):
    """The postings that one query word matches, after completion or spelling correction."""

    postings: Postings
    correction: str | None = None


class ScoredMatches(NamedTuple):
    slots: Slots
    scores: Scores
    corrected: str | None  # the query after spelling correction, if any


class Ranker:
    def __init__(self, index: InvertedIndex, visible: Mask) -> None:
        self._index = index
        self._visible = visible
        self._visible_count = int(np.count_nonzero(visible))

    def score_matches(self, query: str, allowed: Mask) -> ScoredMatches:
        all_words = split_words(query)
        words = list(
            dict.fromkeys([word for word in all_words if word not in STOP_WORDS] or all_words)
        )[:MAX_WORDS]
        interpretations = {word: self._interpret_word(word) for word in words}
        scores = np.zeros(self._index.size, np.float32)
        for (slots, impacts), _ in interpretations.values():
            scores[slots] += impacts * np.float32(self._compute_idf(slots))
        scores *= self._visible
        best = scores.max(initial=0)
        name_matches = self._index.get_postings(build_facet_term("name", "".join(all_words))).slots
        scores[name_matches[self._visible[name_matches]]] += 2 * best + 1
        # A single word keeps every match. With several, nearly every skill matches one by chance.
        min_score = best * _MIN_SCORE_RATIO if len(words) > 1 else 0
        # `min_score` does not depend on `allowed`, so that a filter can only remove results.
        slots = np.flatnonzero((scores > min_score) & allowed)
        corrections = {
            word: correction for word, (_, correction) in interpretations.items() if correction
        }
        corrected = _apply_corrections(query, corrections) if corrections else None
        return ScoredMatches(slots, scores[slots], corrected)

    def _interpret_word(self, word: str) -> TermInterpretation:
        [stem] = stem_words([word])
        exact = self._expand_postings(
            self._index.get_postings(stem), [build_facet_term("about", stem)], 1.0
        )
        is_known = self._count_visible_documents(exact.slots) > 0
        candidates = filter(self._count_word_uses, self._index.vocabulary.find_completions(word))
        if completions := list(islice(candidates, _MAX_COMPLETIONS)):
            weight = _COMPLETION_WEIGHT if is_known else 1.0
            stems = {*stem_words(completions)} - {stem}
            return TermInterpretation(self._expand_postings(exact, stems, weight))
        if not is_known and (correction := self._correct_word(word)):
            [stem] = stem_words([correction])
            return TermInterpretation(self._index.get_postings(stem), correction)
        return TermInterpretation(exact)

    def _correct_word(self, word: str) -> str | None:
        for candidates in self._index.vocabulary.find_similar_words(word):
            if visible_candidates := list(filter(self._count_word_uses, candidates)):
                return max(visible_candidates, key=partial(self._rank_correction, word))
        return None

    def _rank_correction(self, word: str, candidate: str) -> tuple[bool, int, int]:
        """Prefer a transposition, then a subject of skills to a word that is merely frequent."""
        [stem] = stem_words([candidate])
        slots, impacts = self._index.get_postings(stem)
        subject_count = self._count_visible_documents(slots[impacts >= _MIN_SUBJECT_IMPACT])
        return sorted(word) == sorted(candidate), subject_count, self._count_word_uses(candidate)

    def _expand_postings(self, postings: Postings, terms: Iterable[str], weight: float) -> Postings:
        """Merge the postings of `terms` into `postings`. Each skill keeps its highest impact."""
        others = [other for other in map(self._index.get_postings, terms) if len(other.slots)]
        if not others:
            return postings
        best = np.zeros(self._index.size, np.float32)
        best[postings.slots] = postings.impacts
        for slots, impacts in others:
            best[slots] = np.maximum(best[slots], impacts * np.float32(weight))
        slots = np.flatnonzero(best > 0)
        return Postings(slots, best[slots])

    def _count_word_uses(self, word: str) -> int:
        return self._count_visible_documents(
            self._index.get_postings(build_facet_term("word", word)).slots
        )

    def _count_visible_documents(self, slots: Slots) -> int:
        return int(np.count_nonzero(self._visible[slots]))

    def _compute_idf(self, slots: Slots) -> float:
        match_count = self._count_visible_documents(slots)
        return math.log(1 + (self._visible_count - match_count + 0.5) / (match_count + 0.5))


def select_top_results(keys: NDArray[np.float64], ties: NDArray[np.int64], count: int) -> Slots:
    """Return the positions of the `count` highest keys. `ties` orders equal keys for paging."""
    positions = np.arange(len(keys))
    if len(keys) > count:
        threshold = -np.partition(-keys, count - 1)[count - 1]
        tied = np.flatnonzero(keys == threshold)
        if len(tied) > count:
            tied = tied[np.argpartition(ties[tied], count - 1)[:count]]
        positions = np.concatenate((np.flatnonzero(keys > threshold), tied))
    return positions[np.lexsort((ties[positions], -keys[positions]))][:count]


def _apply_corrections(query: str, corrections: dict[str, str]) -> str:
    def correct_chunk(chunk: str) -> str:
        words = split_words(chunk)
        if corrections.keys().isdisjoint(words):
            return chunk
        return " ".join(corrections.get(word, word) for word in words)

    return " ".join(map(correct_chunk, query.split()))
