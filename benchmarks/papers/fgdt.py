"""Reddy et al.'s feature sets on Huerta's recordings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.interpreter import Frontend
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.estimators.trees.fgdt import FGDTClassifier
from fuzzynose.model.channels import fit_channels
from fuzzynose.training.choices import FeatureChoice
from fuzzynose.training.features import fit_features
from fuzzynose.training.folds import make_folds
from fuzzynose.training.stream import Stream

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class FeatureSet:
    title: str
    name: FeatureChoice
    published: float  # Reddy et al., table 1, "Test"
    huerta_svm: float  # their table 2, "Test"


FEATURE_SETS = (
    FeatureSet("RS", "raw", 97.0, 76.5),
    FeatureSet("RS+T+H", "rs+t+h", 97.0, 71.1),
    FeatureSet("FS", "fs", 37.3, 71.2),
    FeatureSet("RS+FS", "rs+fs", 97.0, 80.9),
)


def usable_rows(dataset: Dataset) -> Mask:
    return np.asarray((dataset.labels != UNLABELLED) & np.isfinite(dataset.values).all(axis=1))


def shuffled_rows(dataset: Dataset) -> list[Mask]:
    """The held-out rows of five folds."""
    rows = np.arange(len(dataset.labels))
    return [np.isin(rows, held_out) for _, held_out in KFold(5, shuffle=True, random_state=0).split(rows)]


def unseen_recordings(dataset: Dataset) -> list[Mask]:
    folds = make_folds(dataset)
    return [folds.held_out(fold) for fold in range(folds.count)]


def accuracies(dataset: Dataset, name: FeatureChoice, folds: Sequence[Mask]) -> list[float]:
    """Per cent right of a fully grown FGDT, and of a plain tree, on the board's integer features."""
    if name == "raw":
        dataset = dataset.without(
            [column.name for column in dataset.columns if not column.name.startswith("R")]
        )
    usable, right = usable_rows(dataset), np.zeros(2)
    for held_out in folds:
        features = _features(dataset, name, ~held_out)
        training, testing = usable & ~held_out, usable & held_out
        trees = FGDTClassifier(random_state=0), DecisionTreeClassifier(criterion="entropy", random_state=0)
        for index, tree in enumerate(trees):
            tree.fit(features[training], dataset.labels[training])
            right[index] += np.sum(tree.predict(features[testing]) == dataset.labels[testing])
    return list(100 * right / usable.sum())


def _features(dataset: Dataset, name: FeatureChoice, training: Mask) -> Int16Array:
    """Of every row, with scales and filter fitted on the training rows."""
    stream, whole = Stream.of(dataset, training), Stream.of(dataset)
    inputs = fit_channels(dataset.columns, dataset.values[training])
    chosen = fit_features(name, inputs, stream.readings(inputs), stream.starts, 0)
    frontend = Frontend(inputs, chosen.signals, may_miss=False, warm_up=0)
    return frontend.run(whole.readings(inputs), whole.starts).table(chosen.features)
