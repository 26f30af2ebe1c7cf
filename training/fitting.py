"""Training of the three models. Real passages are the negatives that written twins do not cover."""

import logging
from collections.abc import Callable
from random import Random

import torch
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from torch.nn import functional

from hub_core.scan.classifier.features import (
    NGRAM_BUCKETS,
    Array,
    Sequences,
    compute_ngram_features,
)
from training.batches import Batch, Encoded, iter_batches, predict_scores
from training.dataset import HARMLESS
from training.models import Filter, Network
from training.optimization import create_training_step

_FILTER_EPOCHS = 10
_NETWORK_EPOCHS = 22
_MINING_INTERVAL = 8  # epochs
_CATEGORY_LOSS_WEIGHT = 0.3

_log = logging.getLogger(__name__)


def train_filter(
    vectors: Tensor, generate_written: Callable[[], list[Encoded]], real: list[Encoded]
) -> Filter:
    """Harmless twins are left out: telling them from harmful passages is the other models' job."""
    model, random = Filter(vectors), Random(0)
    harmful = [e for _ in range(3) for e in generate_written() if e.label != HARMLESS]

    def generate_epoch(_: int) -> list[Encoded]:
        examples = random.sample(harmful, len(harmful) // 2) + random.choices(real, k=40_000)
        return [example._replace(context=example.context[:0]) for example in examples]

    _fit_model(model, generate_epoch, _FILTER_EPOCHS, batch_size=256)
    return model


def train_network(
    vectors: Tensor, generate_written: Callable[[], list[Encoded]], real: list[Encoded]
) -> Network:
    """Real passages are sampled by how harmful the network itself last found them."""
    model, weights = Network(vectors), torch.ones(len(real))

    def generate_epoch(epoch: int) -> list[Encoded]:
        if epoch % _MINING_INTERVAL == 2:
            weights[:] = predict_scores(model, real).sigmoid().clamp(max=0.7) + 0.03
        written = generate_written()
        indexes = torch.multinomial(weights, len(written) // 5, replacement=True)
        return written + [real[index] for index in indexes.tolist()]

    _fit_model(model, generate_epoch, _NETWORK_EPOCHS, batch_size=192)
    return model


def train_ngram_model(stem_ids: Array, written: list[Encoded], real: list[Encoded]) -> Array:
    """Return a weight per bucket, on the scale of the network's log-odds."""
    examples = written + real
    texts = Sequences.from_arrays([example.text for example in examples])
    rows, columns, values = compute_ngram_features(texts, stem_ids)
    features = csr_matrix((values, (rows, columns)), (len(examples), NGRAM_BUCKETS))
    features.indices, features.indptr = features.indices.astype("i"), features.indptr.astype("i")
    labels = [example.label != HARMLESS for example in examples]
    return 4 * LinearSVC(C=0.15, random_state=0).fit(features, labels).coef_[0]


def _fit_model(
    model: nn.Module,
    generate_epoch: Callable[[int], list[Encoded]],
    epoch_count: int,
    batch_size: int,
) -> None:
    step_count = epoch_count * (len(generate_epoch(0)) // batch_size + 1)
    run_step = create_training_step(model, step_count)
    for epoch in range(epoch_count):
        examples, total_loss = generate_epoch(epoch), 0.0
        model.train()
        for indexes, batch in iter_batches(examples, batch_size, shuffle=True):
            run_step(loss := _compute_loss(model(batch), batch))
            total_loss += loss.item() * len(indexes)
        _log.info("%s epoch %d: loss %.3f", type(model).__name__, epoch, total_loss / len(examples))


def _compute_loss(logits: Tensor, batch: Batch) -> Tensor:
    is_harmful = batch.labels != HARMLESS
    loss = functional.binary_cross_entropy_with_logits(logits[:, 0], is_harmful.float())
    if logits.shape[1] == 1:
        return loss
    categories = batch.labels[is_harmful] - 1
    category_loss = functional.cross_entropy(logits[is_harmful, 1:], categories, reduction="sum")
    return loss + _CATEGORY_LOSS_WEIGHT * category_loss / len(logits)
