"""Examples as token ids, and as padded batches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hub_core.scan.classifier.features import Array
from hub_core.scan.classifier.model import MAX_CONTEXT_TOKENS
from hub_core.scan.classifier.tokenizer import Tokenizer
from training.dataset import Example

PADDING = -1
_CHUNK_SIZE = 20_000


class Encoded(NamedTuple):
    context: Array
    text: Array
    label: int


class Batch(NamedTuple):
    token_ids: Tensor
    context_lengths: Tensor
    labels: Tensor


def encode_examples(tokenizer: Tokenizer, examples: Iterable[Example]) -> list[Encoded]:
    iterator, encoded = iter(examples), []
    while chunk := list(islice(iterator, _CHUNK_SIZE)):
        texts, contexts, labels = zip(*chunk, strict=True)
        text_ids, context_ids = tokenizer.encode(texts), tokenizer.encode(contexts)
        encoded += [
            Encoded(
                context_ids.get_sequence(i)[-MAX_CONTEXT_TOKENS:], text_ids.get_sequence(i), label
            )
            for i, label in enumerate(labels)
        ]
    return encoded


def iter_batches(
    examples: Sequence[Encoded], size: int, *, shuffle: bool
) -> Iterator[tuple[Tensor, Batch]]:
    """Yield each batch with the indexes of its examples, which are of similar length."""
    lengths = torch.tensor([len(example.context) + len(example.text) for example in examples])
    groups = (lengths * (1 + shuffle * torch.rand(len(lengths)) / 2)).argsort().split(size)
    for position in torch.randperm(len(groups)).tolist():
        group = [examples[index] for index in groups[position].tolist()]
        sizes = lengths[groups[position]].numpy()
        padded = np.full((len(group), sizes.max()), PADDING)
        token_ids = np.concatenate([ids for example in group for ids in example[:2]])
        padded[np.arange(padded.shape[1]) < sizes[:, None]] = token_ids
        context_lengths, labels = torch.tensor([(len(e.context), e.label) for e in group]).T
        yield groups[position], Batch(torch.from_numpy(padded), context_lengths, labels)


@torch.no_grad()
def predict_scores(model: nn.Module, examples: Sequence[Encoded]) -> Tensor:
    model.eval()
    scores = torch.empty(len(examples))
    for indexes, batch in iter_batches(examples, 256, shuffle=False):
        scores[indexes] = model(batch)[:, 0]
    return scores
