"""The vocabulary, and its word vectors, which come from a pretrained static embedding model."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from model2vec import StaticModel
from torch import Tensor
from torch.nn import functional

from hub_core.scan.classifier.features import Array
from hub_core.scan.classifier.tokenizer import TEXT_SEPARATOR, Alphabet, Tokenizer, split_tokens
from training.alphabet import IDEOGRAPH, build_alphabet
from training.dataset import Dataset

EMBEDDING_MODEL = "minishlab/potion-multilingual-128M"
VECTOR_SIZE = 128

_MAX_WORDS = 80_000
_WRITTEN_WORD_WEIGHT = 5
_COMMON_WORD_COUNT = 30_000  # taken from the embedding model, to cover words that the data lacks
_COMMON_WORD_WEIGHT = 4
_FREQUENT_WORD_COUNT = 20_000
_CHUNK_SIZE = 50_000
_IDEOGRAPHS = re.compile(f"{IDEOGRAPH}{{1,2}}")


class Vocabulary(NamedTuple):
    tokenizer: Tokenizer
    stem_ids: Array  # for each token id: the id of the most frequent word that has its stem
    vectors: Tensor  # for each token id


def build_vocabulary(dataset: Dataset) -> Vocabulary:
    model, alphabet = (
        StaticModel.from_pretrained(EMBEDDING_MODEL, force_download=False),
        build_alphabet(),
    )
    words = _select_words(dataset, alphabet, model.tokens)
    tokens = split_tokens(alphabet, words[1:])
    # The first token of each word, after that of the separator, which has the first id.
    separators = np.flatnonzero(tokens.codes[tokens.starts] == ord(TEXT_SEPARATOR))
    indexes = [separators[0], 0, *(separators[:-1] + 1)]
    word_hashes, stem_hashes = (hashes[indexes].tolist() for hashes in tokens.compute_hashes())
    ids_by_hash: dict[int, int] = {}
    for token_id, (word_hash, stem_hash) in enumerate(
        zip(word_hashes, stem_hashes, strict=True), 1
    ):
        ids_by_hash.setdefault(word_hash, token_id)
        ids_by_hash.setdefault(stem_hash, token_id)
    hashes, token_ids = np.array(sorted(ids_by_hash.items()), np.uint32).T.copy()
    stem_ids = np.array([0, *map(ids_by_hash.get, stem_hashes)], np.uint32)
    vectors = torch.from_numpy(model.encode(words, use_multiprocessing=False)).float()
    return Vocabulary(Tokenizer(alphabet, hashes, token_ids), stem_ids, _reduce_dimensions(vectors))


def _select_words(dataset: Dataset, alphabet: Alphabet, model_tokens: tuple[str, ...]) -> list[str]:
    """Return the separator, then the words, the most frequent first."""
    written = [text for pair in dataset.pairs for text in (pair.harmful, pair.harmless)]
    written += [text for texts in dataset.contexts.values() for text in texts]
    written += [example.text for example in dataset.cases]
    common = [token[1:] for token in model_tokens if token.startswith("▁")][:_COMMON_WORD_COUNT]
    ideographic = {token for token in model_tokens if _IDEOGRAPHS.fullmatch(token.lstrip("▁"))}
    ideographic = {token.lstrip("▁") for token in ideographic}
    counts: Counter[str] = Counter()
    for texts, weight in (
        ([example.text for example in dataset.real], 1),
        (written, _WRITTEN_WORD_WEIGHT),
        (common + sorted(ideographic), _COMMON_WORD_WEIGHT),
    ):
        for word, count in _count_words(alphabet, texts):
            if len(word) == 2 and _IDEOGRAPHS.fullmatch(word):
                counts[word[0]] += count * weight
                if word not in ideographic:
                    continue
            counts[word] += count * weight
    del counts[TEXT_SEPARATOR]
    return [TEXT_SEPARATOR, *(word for word, _ in counts.most_common(_MAX_WORDS))]


def _count_words(alphabet: Alphabet, texts: list[str]) -> Iterator[tuple[str, int]]:
    """Yield words with their counts. A word may be yielded more than once."""
    for offset in range(0, len(texts), _CHUNK_SIZE):
        tokens = split_tokens(alphabet, texts[offset : offset + _CHUNK_SIZE])
        folded = tokens.codes.astype("<u4").tobytes().decode("utf-32-le")
        _, indexes, counts = np.unique(tokens.compute_hashes()[0], True, return_counts=True)
        spans = zip(tokens.starts[indexes].tolist(), tokens.ends[indexes].tolist(), strict=True)
        yield from zip((folded[start:end] for start, end in spans), counts.tolist(), strict=True)


def _reduce_dimensions(vectors: Tensor) -> Tensor:
    """Project on the frequent words' principal components, and add a zero row for unknown words."""
    vectors = functional.normalize(vectors - vectors[:_FREQUENT_WORD_COUNT].mean(0))
    _, values, components = torch.linalg.svd(vectors[:_FREQUENT_WORD_COUNT], full_matrices=False)
    reduced = vectors @ components[:VECTOR_SIZE].T / values[:VECTOR_SIZE].sqrt()
    return functional.pad(reduced / reduced[:_FREQUENT_WORD_COUNT].std(), (0, 0, 1, 0))
