"""The filter and the network in PyTorch. `hub_core.scan.classifier.model` has them in NumPy.

Each computes its token table from frozen word vectors, and only the finished table is exported.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hub_core.scan.classifier.features import compute_decay_matrices
from hub_core.scan.classifier.model import CATEGORIES
from training.batches import PADDING, Batch
from training.pooling import PooledLinear
from training.vocabulary import VECTOR_SIZE

_FILTER_SIZE = 32
_EMBEDDING_SIZE = 64
_SIGNAL_SIZE = 72
_CHANNEL_COUNT = 384
_WORD_DROPOUT = 0.06


class Filter(nn.Module):
    """Takes the maximum of each feature over a text's tokens, and ignores their order."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.projection = nn.Sequential(
            nn.Linear(VECTOR_SIZE, 128), nn.ReLU(), nn.Linear(128, _FILTER_SIZE)
        )
        self.hidden, self.output = nn.Linear(_FILTER_SIZE, 64), nn.Linear(64, 1)

    def compute_table_rows(self, token_ids: Tensor) -> Tensor:
        vectors = self.vectors[token_ids]
        return self.projection(_add_noise(vectors, 0.4) if self.training else vectors)

    def forward(self, batch: Batch) -> Tensor:
        positions = torch.arange(batch.token_ids.shape[1])
        is_ignored = (batch.token_ids == PADDING) | (positions < batch.context_lengths[:, None])
        pooled = _embed_tokens(self, batch).masked_fill(is_ignored[..., None], -1e4).max(1)[0]
        return self.output(self.hidden(pooled).relu())


class Network(nn.Module):
    """Convolutions over a context and its text. Outputs harm, then category logits."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.projection = nn.Linear(VECTOR_SIZE, _EMBEDDING_SIZE, bias=False)
        self.offsets = nn.Embedding(len(vectors), _EMBEDDING_SIZE, padding_idx=0, sparse=True)
        nn.init.zeros_(self.offsets.weight)
        self.segment = nn.Parameter(torch.randn(2, _EMBEDDING_SIZE) * 0.3)
        self.near = nn.Linear(3 * _EMBEDDING_SIZE, _EMBEDDING_SIZE)
        self.send = nn.Linear(_EMBEDDING_SIZE, _SIGNAL_SIZE)
        self.receive = nn.Linear(_SIGNAL_SIZE, _EMBEDDING_SIZE)
        self.wide = nn.Linear(3 * _EMBEDDING_SIZE, _CHANNEL_COUNT)
        self.hidden = nn.Linear(_CHANNEL_COUNT, 128)
        self.output = nn.Linear(128, 1 + len(CATEGORIES))

    def compute_table_rows(self, token_ids: Tensor) -> Tensor:
        return self.projection(self.vectors[token_ids]) + self.offsets(token_ids)

    def forward(self, batch: Batch) -> Tensor:
        mask = (batch.token_ids != PADDING)[..., None].float()
        is_text = torch.arange(mask.shape[1]) >= batch.context_lengths[:, None]
        hidden = _embed_tokens(self, batch) + functional.embedding(is_text.long(), self.segment)
        hidden = (_add_noise(hidden, 0.3) if self.training else hidden) * mask
        hidden = hidden + self.near(_stack_neighbors(hidden, 1)).relu()
        decays = torch.from_numpy(compute_decay_matrices(mask.shape[1])).float()
        signals = (self.send(hidden).relu() * mask).unflatten(2, (len(decays), -1))
        sums = torch.einsum("kij,bjkc->bikc", decays, signals).flatten(2)
        hidden = (hidden + self.receive(sums)) * mask
        pooled = PooledLinear.apply(_stack_neighbors(hidden, 2), self.wide.weight, mask)
        pooled = functional.dropout((pooled + self.wide.bias).relu(), 0.15, self.training)
        return self.output(functional.dropout(self.hidden(pooled).relu(), 0.1, self.training))


def _stack_neighbors(rows: Tensor, distance: int) -> Tensor:
    padded = functional.pad(rows, (0, 0, distance, distance))
    return torch.cat((padded[:, : -2 * distance], rows, padded[:, 2 * distance :]), 2)


def _embed_tokens(model: Filter | Network, batch: Batch) -> Tensor:
    token_ids = batch.token_ids.clamp(min=0)
    if model.training:
        token_ids = token_ids * (torch.rand(token_ids.shape) > _WORD_DROPOUT)
    unique_ids, indexes = token_ids.unique(return_inverse=True)
    return functional.embedding(indexes, model.compute_table_rows(unique_ids))


def _add_noise(vectors: Tensor, deviation: float) -> Tensor:
    """Draw from a small pool of noise vectors, which is much faster than a draw per element."""
    pool = torch.randn(256, vectors.shape[-1]) * deviation
    return vectors + functional.embedding(torch.randint(len(pool), vectors.shape[:-1]), pool)
