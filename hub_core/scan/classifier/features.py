"""Token sequences as flat arrays, and their features. Training uses the same functions."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

NGRAM_BUCKETS = 1_048_573
_MIN_NORMALIZED_LENGTH = 14  # tokens; a shorter passage is scaled as if it had this many
_DECAYS = ((1, 0.4, 0.8), (1, 0.15, 0.97), (-1, 0.2, 0.93))  # direction, scale, rate per token

Array = NDArray[Any]


class Sequences(NamedTuple):
    """Non-empty token sequences, concatenated."""

    token_ids: Array
    lengths: Array
    starts: Array

    @classmethod
    def from_ends(cls, token_ids: Array, ends: Array) -> Self:
        starts = np.concatenate(((0,), ends[:-1]))
        return cls(token_ids.astype(np.int64), ends - starts, starts)

    @classmethod
    def from_arrays(cls, sequences: Sequence[Array]) -> Self:
        ends = np.fromiter(map(len, sequences), int).cumsum()
        return cls.from_ends(np.concatenate(sequences), ends)

    def get_sequence(self, index: int) -> Array:
        return self.token_ids[self.starts[index] : self.starts[index] + self.lengths[index]]

    def get_positions(self) -> Array:
        """Return each token's index in its own sequence."""
        positions: Array = np.arange(len(self.token_ids)) - np.repeat(self.starts, self.lengths)
        return positions


def compute_ngram_features(sequences: Sequences, stem_ids: Array) -> tuple[Array, Array, Array]:
    """Return the rows, columns and values of a sparse matrix that has a row per sequence.

    The features are words, stems, and pairs of stems at a distance of one or two tokens. Each
    counts once in a sequence, so repeating a harmless phrase does not lower a score.
    """
    stems, positions = stem_ids[sequences.token_ids].astype(np.int64), sequences.get_positions()
    features = [sequences.token_ids * 4, stems * 4 + 1]
    for distance in (1, 2):
        previous = np.roll(stems, distance) * (positions >= distance)
        features.append((previous * 1_000_003 + stems) * 4 + 1 + distance)
    rows = np.repeat(np.arange(len(sequences.lengths)), sequences.lengths)
    keys = np.sort(rows * NGRAM_BUCKETS + np.array(features) % NGRAM_BUCKETS, axis=None)
    rows, columns = np.divmod(keys[np.diff(keys, prepend=-1) > 0], NGRAM_BUCKETS)
    return rows, columns, 1 / np.sqrt(np.maximum(sequences.lengths, _MIN_NORMALIZED_LENGTH))[rows]


def compute_decay_matrices(token_count: int) -> Array:
    """Return matrices that sum the tokens just before each token, all before it, and all after it.

    They let the network see a negation or a condition that is far from the words it governs.
    """
    positions = np.arange(token_count)
    distances = np.arange(1 - token_count, token_count)
    decays = np.array(
        [
            (distances * direction > 0) * scale * rate ** np.abs(distances)
            for direction, scale, rate in _DECAYS
        ]
    )
    return decays[:, positions[:, None] - positions + token_count - 1]
