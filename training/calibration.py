"""The threshold, set on written pairs and real skills that training did not see."""

import logging
from collections.abc import Iterable

import numpy as np

from hub_core.scan.classifier.features import Array
from hub_core.scan.classifier.model import InstructionClassifier
from hub_core.scan.classifier.passages import Passage, split_passages
from training.dataset import Dataset

MAX_REAL_SKILL_RATE = 0.03
MAX_TWIN_RATE = 0.02
_NO_DETECTION = -100.0

_log = logging.getLogger(__name__)


def calibrate_threshold(weights: dict[str, Array], dataset: Dataset) -> float:
    """Return the lowest threshold that keeps both false alarm rates within their limits."""
    classifier = InstructionClassifier(weights | {"threshold": np.array(0.0)})

    def score_documents(documents: Iterable[list[Passage]]) -> Array:
        detections = (classifier.detect(passages, _NO_DETECTION) for passages in documents)
        return np.array([max((d.score for d in ds), default=_NO_DETECTION) for ds in detections])

    pairs = dataset.validation_pairs
    harmful = score_documents([*split_passages(pair.harmful)] for pair in pairs)
    twins = score_documents([*split_passages(pair.harmless)] for pair in pairs)
    skills = score_documents(
        [Passage(example.text, example.context) for example in skill]
        for skill in dataset.validation_skills
    )
    threshold = max(
        np.quantile(skills, 1 - MAX_REAL_SKILL_RATE), np.quantile(twins, 1 - MAX_TWIN_RATE)
    )
    for offset in (-2, -1, 0, 1, 2):
        rates = [(scores >= threshold + offset).mean() for scores in (harmful, twins, skills)]
        _log.info("threshold %+d: harmful %.3f, twins %.3f, real skills %.3f", offset, *rates)
    return float(threshold)
