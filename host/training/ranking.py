"""Ranks a Dataset's sensors by their MEMBAS weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.errors import InputError
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier
from fuzzynose.training.logarithms import as_trained


def rank_sensors(dataset: Dataset, parameters: Mapping[str, Any]) -> dict[str, float]:
    """Each sensor's weight, heaviest first. A `_lo`/`_hi` pair is one sensor, and a constant one weighs 0."""
    values, parameters = as_trained(dataset, parameters)
    usable = (dataset.labels != UNLABELLED) & ~np.isnan(values).all(axis=1)
    values, labels = values[usable], dataset.labels[usable]
    if len(np.unique(labels)) < 2:
        raise InputError(
            "Ranking needs readings of two classes or more. Add some, or say where the classes are with "
            "--label-column or --label-from."
        )
    estimator = LAMDAClassifier(**parameters).fit(values, labels)
    weights = dict.fromkeys(estimator.tallies_, 0.0)
    weights |= zip(estimator.prototypes_, estimator.membas(values, labels).tolist(), strict=True)
    return {
        "/".join(dataset.columns[column].name for column in columns): weights[columns]
        for columns in sorted(weights, key=lambda columns: -weights[columns])
    }
