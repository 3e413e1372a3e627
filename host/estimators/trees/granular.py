"""What a granular tree and a granular forest share."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fuzzynose.codegen.integers import Scale
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.estimators.checks import check_count, check_flag, row_weights
from fuzzynose.estimators.trees.axes import Axes
from fuzzynose.estimators.trees.granulator import FuzzyGranulator, weighted_rows
from fuzzynose.estimators.trees.lowering import lower_trees
from fuzzynose.estimators.trees.nodes import Nodes


class GranularClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trees over granules. Each votes for the heaviest class in its leaf, and the lowest class wins a tie.

    Attributes
    ----------
    classes_ : the labels, sorted
    granulator_ : the fitted FuzzyGranulator
    axes_ : the columns that the trees split
    trees_ : the trees over `axes_`, whose classes are positions in `classes_`
    """

    needs_linear_scales: ClassVar[bool] = False  # a threshold folds into any rising scale

    max_leaves: int | None
    max_depth: int | None
    min_samples_leaf: int
    bands: bool
    trees_: list[Nodes]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        shares = self.predict_proba(X)
        labels: NDArray[Any] = self.classes_[shares.argmax(axis=1)]
        return labels

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's share of the trees' votes."""
        table = self._project(X)
        votes = np.zeros((len(table), len(self.classes_)))
        for tree in self.trees_:
            votes[np.arange(len(table)), tree.vote[tree.leaves(table)]] += 1
        return votes / len(self.trees_)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each feature's share of the fall in impurity, over its three granules."""
        check_is_fitted(self)
        by_feature = np.zeros(self.n_features_in_)
        for tree in self.trees_:
            falls = tree.impurity - tree.impurity[tree.left] - tree.impurity[tree.right]
            np.add.at(by_feature, self.axes_.feature[tree.axis[tree.splits]], falls[tree.splits].clip(0))
        return by_feature / (by_feature.sum() or 1.0)

    def encode(self, X: ArrayLike) -> NDArray[np.float64]:
        """X as numbers."""
        check_is_fitted(self)
        return np.asarray(X, dtype=np.float64)

    def lower(self, scales: Sequence[Scale]) -> Trees:
        """The integer trees that vote on integer i of feature f as these do on `scales[f].decode(i)`."""
        return lower_trees(self.trees_, self.axes_, self.granulator_, len(self.classes_), scales)

    def _project(self, X: ArrayLike) -> NDArray[np.float32]:
        check_is_fitted(self)
        return self.axes_.project(validate_data(self, X, dtype=[np.float64, np.float32], reset=False))

    def _fit_granules(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[NDArray[Any], NDArray[np.intp], NDArray[np.float64]]:
        """Returns the checked readings, class indices and weights."""
        check_count("max_leaves", self.max_leaves, 2, optional=True)
        check_count("max_depth", self.max_depth, optional=True)
        check_count("min_samples_leaf", self.min_samples_leaf)
        check_flag("bands", self.bands)
        readings, labels = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(labels)
        weights = row_weights(sample_weight, len(readings))
        self.classes_, indices = np.unique(labels, return_inverse=True)
        self.granulator_ = FuzzyGranulator().fit(readings, sample_weight=weights)
        self.axes_ = Axes.over(weighted_rows(readings, weights), self.granulator_, self.bands)
        return readings, indices, weights

    def _adopt(
        self, trees: list[DecisionTreeClassifier], table: NDArray[np.float32], weights: NDArray[np.float64]
    ) -> None:
        """Keeps the trees that scikit-learn grew on `table`."""
        self.trees_ = [Nodes.of(tree) for tree in trees]
        if self.bands:
            trained_on = weighted_rows(table, weights)
            for tree in self.trees_:
                tree.prefer_one_sided(trained_on, self.axes_.mean_levels)
