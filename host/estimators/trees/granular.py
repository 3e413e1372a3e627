"""What a granular tree and a granular forest share.

Low and high order the rows as the reading does, and medium as its distance from the mean does. So the
trees are grown on those two axes rather than on the three memberships. The splits on offer part the rows
in the same ways, and no rows merge where a membership is flat or underflows float32.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fuzzynose.estimators.checks import check_count, check_flag, row_weights
from fuzzynose.estimators.trees.granulator import FuzzyGranulator, row_blocks, weighted_rows
from fuzzynose.estimators.trees.nodes import Nodes

_SPAN_BITS = 40  # scikit-learn takes values within 1e-7 for equal, so an axis is stretched far past that
_MEDIAN_ROWS = 256


@dataclass(frozen=True)
class Axes:
    """The columns that the trees split: each reading's level, then each one's distance from its mean."""

    feature: NDArray[np.intp]
    is_band: NDArray[np.bool_]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    origin: NDArray[np.float64]
    gain: NDArray[np.float64]

    @classmethod
    def over(cls, readings: NDArray[Any], granulator: FuzzyGranulator, bands: bool) -> Self:
        low, mean, high = granulator.centers_.T
        # Levels start from a typical reading, where float32 is then finest, whatever the outliers.
        sample = np.sort(readings[:: 1 + len(readings) // _MEDIAN_ROWS], axis=0)
        typical = np.clip(sample[len(sample) // 2], low, high)
        gain = np.ldexp(1.0, np.minimum(_SPAN_BITS - np.frexp(high - low)[1], 1000))
        columns = np.arange(len(low) * (2 if bands else 1))
        feature, is_band = columns % len(low), columns >= len(low)
        origin = np.where(is_band, mean[feature], typical[feature])
        return cls(feature, is_band, low[feature], high[feature], origin, gain[feature])

    @property
    def mean_levels(self) -> NDArray[np.float64]:
        """Where each band's centre lies on its feature's level axis."""
        return (self.origin[self.is_band] - self.origin[~self.is_band]) * self.gain[self.is_band]

    def position(self, values: NDArray[Any], columns: NDArray[np.intp] | slice) -> NDArray[np.float32]:
        """Where readings lie on those axes. It never falls as they rise; a band splits its magnitude."""
        clamped = np.clip(values, self.low[columns], self.high[columns])
        clamped -= self.origin[columns]
        clamped *= self.gain[columns]
        positions: NDArray[np.float32] = clamped.astype(np.float32)
        return positions

    def project(self, readings: NDArray[Any]) -> NDArray[np.float32]:
        """Rows x axes, stored by column, which is how a splitter reads them."""
        table = np.empty((len(readings), len(self.feature)), dtype=np.float32, order="F")
        count = readings.shape[1]
        for rows in row_blocks(readings):
            table[rows, :count] = self.position(readings[rows], slice(count))
            if self.is_band.any():
                table[rows, count:] = np.abs(self.position(readings[rows], slice(count, None)))
        return table


class GranularClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trees over granules. Each votes for the heaviest class in its leaf, and the lowest class wins a tie.

    Attributes
    ----------
    classes_ : the labels, sorted
    granulator_ : the fitted FuzzyGranulator
    axes_ : the columns that the trees split
    trees_ : the trees over `axes_`, whose classes are positions in `classes_`
    """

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
