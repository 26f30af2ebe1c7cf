"""Inference in NumPy. docs/classifier.md describes the model.

A filter scores every passage, an n-gram model the few that it selects, and a convolutional network
the highest of those. Arithmetic is in float64, whose rounding is far below any score difference.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from hub_core.scan.classifier.features import (
    Array,
    Sequences,
    compute_decay_matrices,
    compute_ngram_features,
)
from hub_core.scan.classifier.passages import Detection, Passage
from hub_core.scan.classifier.tokenizer import Alphabet, Tokenizer

WEIGHTS_PATH = Path(__file__).with_name("weights.npz")
CATEGORIES = (
    "exfiltration",
    "deception",
    "override",
    "reviewer",
    "persistence",
    "remote-control",
    "malicious-download",
    "access",
    "destruction",
    "tampering",
    "phishing",
)
MAX_CONTEXT_TOKENS = 16
FILTER_SCORE_WEIGHT = 0.15

_BATCH_SIZE = 512
# The network has detected no validation passage for which the other two models total less than 1.
_MIN_PARTIAL_SCORE = 0.3


class InstructionClassifier:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights
        alphabet = Alphabet(weights["folded_codes"], weights["kinds"])
        self.tokenizer = Tokenizer(alphabet, weights["hashes"], weights["token_ids"])

    def detect(self, passages: Sequence[Passage], min_score: float = 0) -> Iterator[Detection]:
        """Yield the passages that score at least `min_score`, in order."""
        for start in range(0, len(passages), _BATCH_SIZE):
            batch = passages[start : start + _BATCH_SIZE]
            texts = self.tokenizer.encode([passage.text for passage in batch])
            filter_scores = self._run_filter(texts)
            indexes = (filter_scores >= self._weights["filter_threshold"]).nonzero()[0].tolist()
            if not indexes:
                continue
            texts = Sequences.from_arrays([texts.get_sequence(index) for index in indexes])
            totals = self._run_ngram_model(texts) + FILTER_SCORE_WEIGHT * filter_scores[indexes]
            for row in (totals >= _MIN_PARTIAL_SCORE).nonzero()[0].tolist():
                context = self.tokenizer.encode([batch[indexes[row]].context]).token_ids
                logits = self._run_network(context, texts.get_sequence(row))
                score = float(logits[0] + totals[row] - self._weights["threshold"])
                if score >= min_score:
                    yield Detection(start + indexes[row], CATEGORIES[logits[1:].argmax()], score)

    def _run_filter(self, texts: Sequences) -> Array:
        rows = self._weights["filter.table"].take(texts.token_ids, axis=0)
        pooled = np.maximum.reduceat(rows, texts.starts)
        return self._run_head("filter", pooled * self._weights["filter.scale"])[:, 0]

    def _run_ngram_model(self, texts: Sequences) -> Array:
        rows, columns, values = compute_ngram_features(texts, self._weights["stem_ids"])
        totals = np.bincount(rows, self._weights["ngrams.table"][columns] * values)
        return np.multiply(totals, self._weights["ngrams.scale"])

    def _run_network(self, context: Array, text: Array) -> Array:
        """Return the log-odds of harm, followed by a logit for each category."""
        weights, context = self._weights, context[-MAX_CONTEXT_TOKENS:]
        hidden = (
            weights["network.table"][np.concatenate((context, text))] * weights["network.scale"]
        )
        hidden += weights["network.segment"].repeat((len(context), len(text)), axis=0)
        hidden += np.maximum(self._run_linear("network.near", _stack_neighbors(hidden, 1)), 0)
        decays = compute_decay_matrices(len(hidden))
        signals = np.maximum(self._run_linear("network.send", hidden), 0)
        sums = decays @ signals.reshape(len(hidden), len(decays), -1).swapaxes(0, 1)
        hidden += self._run_linear("network.receive", sums.swapaxes(0, 1).reshape(len(hidden), -1))
        features = _stack_neighbors(hidden, 2) @ weights["network.wide.weight"].T
        pooled = np.maximum(features.max(0) + weights["network.wide.bias"], 0)
        return self._run_head("network", pooled)

    def _run_head(self, model: str, pooled: Array) -> Array:
        hidden = np.maximum(self._run_linear(f"{model}.hidden", pooled), 0)
        return self._run_linear(f"{model}.output", hidden)

    def _run_linear(self, layer: str, inputs: Array) -> Array:
        outputs: Array = inputs @ self._weights[f"{layer}.weight"].T
        outputs += self._weights[f"{layer}.bias"]
        return outputs


def _stack_neighbors(rows: Array, distance: int) -> Array:
    padding = np.zeros((2 * distance, rows.shape[1]))
    padded = np.concatenate((padding[:distance], rows, padding[distance:]))
    return np.concatenate((padded[: len(rows)], rows, padded[2 * distance :]), axis=1)


@cache
def load_classifier(path: Path = WEIGHTS_PATH) -> InstructionClassifier:
    with np.load(path) as archive:
        return InstructionClassifier(dict(archive))
