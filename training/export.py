"""The trained models as the arrays that `hub_core.scan.classifier.model` loads."""

import numpy as np
import torch

from hub_core.scan.classifier.features import Array
from training.models import Filter, Network
from training.vocabulary import Vocabulary

_TABLE_INPUTS = ("vectors", "projection", "offsets")


@torch.no_grad()
def export_weights(
    vocabulary: Vocabulary, filter_: Filter, network: Network, ngram_weights: Array
) -> dict[str, Array]:
    tokenizer = vocabulary.tokenizer
    weights = tokenizer.alphabet._asdict()
    weights |= {"hashes": tokenizer.hashes, "token_ids": tokenizer.token_ids}
    weights["stem_ids"] = vocabulary.stem_ids
    weights |= _quantize_table("ngrams", ngram_weights)
    for prefix, model in (("filter", filter_), ("network", network)):
        table = model.eval().compute_table_rows(torch.arange(len(vocabulary.vectors)))
        weights |= _quantize_table(prefix, table.numpy())
        for name, tensor in model.state_dict().items():
            if not name.startswith(_TABLE_INPUTS):
                weights[f"{prefix}.{name}"] = tensor.double().numpy()
    return weights


def _quantize_table(prefix: str, table: Array) -> dict[str, Array]:
    scale = np.abs(table).max(0).astype(np.float64) / 127
    return {f"{prefix}.table": np.rint(table / scale).astype(np.int8), f"{prefix}.scale": scale}
