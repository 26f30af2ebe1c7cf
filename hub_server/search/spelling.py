"""The words of names and descriptions, for prefix completion and spelling correction.

The vocabulary ignores visibility: callers must keep only the words of visible skills.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

MIN_PREFIX_LENGTH = 3
MIN_TYPO_LENGTH = 4
_MIN_TWO_TYPO_LENGTH = 8


class Vocabulary:
    def __init__(self) -> None:
        self._words: set[str] = set()
        self._by_prefix: defaultdict[str, list[str]] = defaultdict(list)
        self._by_initial_and_length: defaultdict[tuple[str, int], list[str]] = defaultdict(list)

    def add_words(self, words: Iterable[str]) -> None:
        for word in set(words).difference(self._words):
            self._words.add(word)
            self._by_prefix[word[:MIN_PREFIX_LENGTH]].append(word)
            self._by_initial_and_length[word[0], len(word)].append(word)

    def find_completions(self, prefix: str) -> list[str]:
        """Return the longer words that start with `prefix`, shortest first."""
        words = self._by_prefix.get(prefix[:MIN_PREFIX_LENGTH], ())
        completions = (word for word in words if word.startswith(prefix) and word != prefix)
        return sorted(completions, key=lambda word: (len(word), word))

    def find_similar_words(self, word: str) -> Iterator[list[str]]:
        """Yield the words within edit distance 1 and then, for a long `word`, within 2."""
        if len(word) < MIN_TYPO_LENGTH or not word.isalpha():
            return
        # The first letter is rarely wrong, except when it is transposed with the second.
        for distance in (1, 2) if len(word) >= _MIN_TWO_TYPO_LENGTH else (1,):
            lengths = range(len(word) - distance, len(word) + distance + 1)
            keys = [(initial, length) for initial in {word[0], word[1]} for length in lengths]
            yield sorted(
                match
                for key in keys
                for match, _, _ in process.extract(
                    word,
                    self._by_initial_and_length.get(key, []),
                    scorer=OSA.distance,
                    score_cutoff=distance,
                    limit=None,
                )
            )
