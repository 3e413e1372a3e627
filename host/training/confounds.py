"""Noticing when the classes can be told apart without smelling anything."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier

from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.data.grouping.clumps import standardised
from fuzzynose.data.grouping.sittings import WHAT_TO_RECORD
from fuzzynose.training.folds import Folds

_MOST_ROWS = 20_000
_SUSPICIOUS_LIFT = 0.2  # of the way from always naming the commonest class to always being right
_PROBES = 1000  # held-out rows
_FAR_RANK = 16
_NEAR_LEAD = 0.13  # in how often a neighbour has the row's class


def find_confounds(dataset: Dataset, folds: Folds) -> Iterator[str]:
    """The reader's cautions, and one for each thing that predicts the class and should not."""
    yield from dataset.cautions
    rows = np.flatnonzero(dataset.labels != UNLABELLED)
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    chance = np.bincount(dataset.labels[rows]).max() / len(rows)
    suspects: dict[str, list[NDArray[Any]]] = {
        "date": [] if dataset.days is None else [dataset.days],
        "climate": [*dataset.climate.values()],
    }
    advice = "" if dataset.cautions else f" {WHAT_TO_RECORD}"
    for name, columns in suspects.items():
        if columns:
            table = np.column_stack([column[rows] for column in columns]).astype(np.float64)
            table = np.where(np.abs(table) < 1e30, table, np.nan)  # the tree takes float32
            accuracy = _held_out_accuracy(table, dataset.labels[rows], rows, folds)
            if accuracy - chance > _SUSPICIOUS_LIFT * (1 - chance):
                yield (
                    f"The {name} alone predicts the class on {accuracy:.0%} of held-out rows, against "
                    f"{chance:.0%} by chance, so the model may have learned when you recorded.{advice}"
                )
                advice = ""
    if not dataset.is_series and _has_hidden_repeats(dataset, folds):
        yield (
            "The rows seem to be repeated measurements of fewer samples, too noisy to be sorted into them, "
            "so the accuracy may be far off. Name each row's sample in a column, and give --recording-column."
        )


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


def _has_hidden_repeats(dataset: Dataset, folds: Folds) -> bool:
    """Whether a held-out row's nearest training row has its class far more, or less, often than the next."""
    labels, is_usable = dataset.labels, dataset.is_usable
    points = standardised(dataset.values, np.zeros(len(labels), np.int16))
    rank = min(_FAR_RANK, int(np.bincount(labels[is_usable]).mean()) // 4)
    leads = []
    for fold in range(folds.count) if rank > 3 and points.size else ():
        training, held_out = (
            np.flatnonzero(each & is_usable) for each in (folds.training(fold), folds.held_out(fold))
        )
        held_out = held_out[:: 1 + len(held_out) * folds.count // _PROBES]
        if len(held_out) and len(training) >= rank:
            search = NearestNeighbors(n_neighbors=rank, algorithm="brute").fit(points[training])
            agrees = labels[training][search.kneighbors(points[held_out])[1]] == labels[held_out, None]
            leads += (agrees[:, 0] - agrees[:, rank // 2 :].mean(axis=1)).tolist()
    return bool(leads and abs(np.mean(leads)) > max(_NEAR_LEAD, 3 * np.std(leads) / np.sqrt(len(leads))))
