"""Noticing when the classes can be told apart without smelling anything."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.training.folds import Folds

_MOST_ROWS = 20_000
_SUSPICIOUS_LIFT = 0.2  # of the way from always naming the commonest class to always being right


def find_confounds(dataset: Dataset, folds: Folds) -> list[str]:
    """A caution for each of the date and the climate, if it predicts the class of held-out recordings."""
    rows = np.flatnonzero(dataset.labels != UNLABELLED)
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    chance = np.bincount(dataset.labels[rows]).max() / len(rows)
    suspects: dict[str, list[NDArray[Any]]] = {
        "date": [] if dataset.days is None else [dataset.days],
        "climate": [*dataset.climate.values()],
    }
    cautions = []
    for name, columns in suspects.items():
        if columns and dataset.is_series:
            table = np.column_stack([column[rows] for column in columns]).astype(np.float64)
            table = np.where(np.abs(table) < 1e30, table, np.nan)  # the tree takes float32
            accuracy = _held_out_accuracy(table, dataset.labels[rows], rows, folds)
            if accuracy - chance > _SUSPICIOUS_LIFT * (1 - chance):
                cautions.append(
                    f"The {name} alone predicts the class on {accuracy:.0%} of held-out rows, against "
                    f"{chance:.0%} by chance, so the model may have learned when you recorded. "
                    "Record every class on several days, in mixed order."
                )
    return cautions


def _held_out_accuracy(
    table: NDArray[np.float64], labels: NDArray[np.int16], rows: NDArray[np.intp], folds: Folds
) -> float:
    right = 0
    for fold in range(folds.count):
        training, held_out = folds.training(fold)[rows], folds.held_out(fold)[rows]
        if training.any() and held_out.any():
            tree = DecisionTreeClassifier(max_leaf_nodes=4 * len(np.unique(labels)), random_state=0)
            tree.fit(table[training], labels[training])
            right += int((tree.predict(table[held_out]) == labels[held_out]).sum())
    return right / len(rows)
