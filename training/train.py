"""Train the instruction classifier, and write its weights.

usage: python -m training.train PASSAGES.jsonl.xz [WEIGHTS.npz]
"""

import argparse
import gc
import logging
from pathlib import Path
from random import Random

import numpy as np
import torch

from hub_core.scan.classifier.features import Array
from hub_core.scan.classifier.model import WEIGHTS_PATH
from training.augmentation import Augmenter
from training.batches import Encoded, encode_examples, predict_scores
from training.calibration import calibrate_threshold
from training.dataset import Dataset, load_dataset
from training.export import export_weights
from training.fitting import train_filter, train_network, train_ngram_model
from training.vocabulary import build_vocabulary

# Fractions of the real passages, by filter score.
TRAINING_RATE = 0.04  # the negatives of the other two models
PASS_RATE = 0.01  # what those models score in a scan


def train_classifier(dataset: Dataset) -> dict[str, Array]:
    vocabulary = build_vocabulary(dataset)
    tokenizer = vocabulary.tokenizer
    augmenter = Augmenter(dataset, Random(0))
    real = encode_examples(tokenizer, dataset.real)

    def generate_written() -> list[Encoded]:
        return encode_examples(tokenizer, augmenter.generate_examples())

    def generate_with_negated() -> list[Encoded]:
        negated = encode_examples(tokenizer, augmenter.generate_negated_examples())
        return generate_written() + negated

    filter_ = train_filter(vocabulary.vectors, generate_written, real)
    scores, indexes = predict_scores(filter_, real).topk(int(TRAINING_RATE * len(real)))
    negatives = [real[index] for index in indexes.tolist()]
    written = generate_written() + generate_written()
    ngram_weights = train_ngram_model(vocabulary.stem_ids, written, negatives)
    network = train_network(vocabulary.vectors, generate_with_negated, negatives)
    weights = export_weights(vocabulary, filter_, network, ngram_weights)
    weights["filter_threshold"] = scores[int(PASS_RATE * len(real))].double().numpy()
    weights["threshold"] = np.array(calibrate_threshold(weights, dataset))
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=Path)
    parser.add_argument("weights", type=Path, nargs="?", default=WEIGHTS_PATH)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    gc.disable()  # collections would traverse the million examples again and again
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    np.savez(arguments.weights, **train_classifier(load_dataset(arguments.passages)))


if __name__ == "__main__":
    main()
