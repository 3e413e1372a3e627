"""The fuzzy granular decision tree (Reddy, Dambekodi and Dash, 2017)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_consistent_length

from fuzzynose.estimators.trees.granular import GranularClassifier
from fuzzynose.estimators.trees.granulator import weighted_rows
from fuzzynose.estimators.trees.presorted import grow

_PRUNING_FOLDS = 5
_MANY_ROWS = 20_000  # from here on, sorting each axis once repays loading the compiled code


class FGDTClassifier(GranularClassifier):
    """An entropy CART over each feature's low, medium and high granules.

    Parameters
    ----------
    max_leaves : the most leaves, the best split being made first; None grows until the leaves are pure
    max_depth, min_samples_leaf : as in scikit-learn's DecisionTreeClassifier
    bands : whether the medium granule is on offer; without it this is a plain tree
    prune : keep the number of leaves that errs least on validation recordings (`groups` in `fit`)
    random_state : breaks ties between equally good splits

    Attributes
    ----------
    n_leaves_ : the leaves of the fitted tree
    validation_errors_ : with `prune`, the share of validation weight that is wrong with 2, 3, 4... leaves
    """

    def __init__(
        self,
        max_leaves: int | None = None,
        *,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        bands: bool = True,
        prune: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.max_leaves = max_leaves
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.bands = bands
        self.prune = prune
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """`groups` names each row's recording. Without it, pruning holds out unbroken runs of each class."""
        readings, classes, weights = self._fit_granules(X, y, sample_weight)
        leaves = self.max_leaves
        if self.prune:
            self.validation_errors_ = self._validate(readings, classes, weights, groups)
            leaves = 2 + int(self.validation_errors_.argmin())
        if len(readings) >= _MANY_ROWS:
            readings, classes, weights = (
                weighted_rows(part, weights) for part in (readings, classes, weights)
            )
            table = self.axes_.project(readings)
            self.trees_ = [grow(table, classes, weights, leaves, self.max_depth, self.min_samples_leaf)]
        else:
            tree = DecisionTreeClassifier(
                criterion="entropy",
                max_leaf_nodes=leaves,
                max_depth=self.max_depth,
                min_samples_leaf=self.min_samples_leaf,
                random_state=self.random_state,
            )
            table = self.axes_.project(readings)
            self._adopt([tree.fit(table, classes, weights)], table, weights)
        self.n_leaves_ = len(self.trees_[0].splits) + 1
        return self

    def _validate(
        self,
        readings: NDArray[Any],
        classes: NDArray[np.intp],
        weights: NDArray[np.float64],
        groups: ArrayLike | None,
    ) -> NDArray[np.float64]:
        """The error at each size. A best-first tree holds every smaller one, so a fold fits once."""
        unpruned = clone(self).set_params(prune=False, max_leaves=self.max_leaves or max(2, len(readings)))
        curves = []
        for train, held in _folds(classes, groups):
            fitted = unpruned.fit(readings[train], classes[train], weights[train])
            curves.append(fitted._errors_as_grown(readings[held], classes[held], weights[held]))
        sizes = max(2, *map(len, curves))
        errors: NDArray[np.float64] = np.sum(
            [np.pad(one, (0, sizes - len(one)), "edge") for one in curves], axis=0
        )
        return errors[1:] / float(weights.sum())

    def _errors_as_grown(
        self, readings: NDArray[Any], classes: NDArray[np.intp], weights: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The weight of the rows that the tree got wrong when it had 1, 2, 3... leaves."""
        tree = self.trees_[0]
        left, right, splits = tree.left, tree.right, tree.splits
        reaching = np.zeros((len(left), max(classes.max(), self.classes_.max()) + 1))
        np.add.at(reaching, (tree.leaves(self._project(readings)), classes), weights)
        for split in splits[::-1]:
            reaching[split] = reaching[left[split]] + reaching[right[split]]
        correct = reaching[np.arange(len(left)), self.classes_[tree.vote]]
        gains = correct[left[splits]] + correct[right[splits]] - correct[splits]
        return float(weights.sum()) - np.cumsum([correct[0], *gains], dtype=np.float64)


def _folds(classes: NDArray[np.intp], groups: ArrayLike | None) -> list[tuple[NDArray[np.intp], ...]]:
    most_rows = int(np.bincount(classes).max())
    if groups is None:
        count, splitter = min(_PRUNING_FOLDS, most_rows), StratifiedKFold
    else:
        check_consistent_length(classes, groups)
        count, splitter = min(_PRUNING_FOLDS, most_rows, len(np.unique(groups))), StratifiedGroupKFold
    if count < 2:
        raise ValueError("Pruning needs more than one sample or recording, to hold one out; set prune=False.")
    return [fold for fold in splitter(count).split(classes, classes, groups) if all(map(len, fold))]
