"""LAMDA without labels: clusters open as they are needed."""

from collections.abc import Sequence
from typing import Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from fuzzynose.codegen.lamda.adequacy import (
    MIN_WIDTH,
    Adequacy,
    Connective,
    Floats,
    NumericAdequacy,
    aggregate,
    marginal,
)
from fuzzynose.errors import InputError
from fuzzynose.estimators.checks import check_choice, check_count, check_fractions, row_weights
from fuzzynose.limits import MAX_CLASSES

NO_CLUSTER = -1
_TIE = 1e-12  # of a rank, for rounding errors


class LAMDAClusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Rows join, in order, the most adequate cluster, unless the non-informative class does as well.

    That class has its centre at 0.5 and equal shares for all categories. When it wins, a cluster opens
    halfway between it and the row. NaN leaves a column out.

    Parameters
    ----------
    adequacy, connective, exigency : as in LAMDAClassifier.
    width : the sigma or half-width of every cluster, as a share of the range. The binomial has none.
    bounds : (low, high), numbers or one for each column, between which values are normalised.
        Default: the extremes of the first rows given.
    qualitative : the positions of columns whose numbers stand for categories. The first rows given fix those.
    max_clusters : once there are so many, every row joins one.

    Attributes
    ----------
    labels_ : the cluster that each of the last rows joined; -1 for a row with no values.
    cluster_centers_ : in the columns' own units; for a qualitative column, the commonest category.
    """

    _centres: Floats  # the non-informative class, and then the clusters
    _counts: Floats

    def __init__(
        self,
        adequacy: NumericAdequacy = "binomial",
        connective: Connective = "minmax",
        exigency: float = 0.8,
        *,
        width: float = 0.25,
        bounds: tuple[ArrayLike, ArrayLike] | None = None,
        qualitative: Sequence[int] = (),
        max_clusters: int = MAX_CLASSES,
    ) -> None:
        self.adequacy = adequacy
        self.connective = connective
        self.exigency = exigency
        self.width = width
        self.bounds = bounds
        self.qualitative = qualitative
        self.max_clusters = max_clusters

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """A row of weight w moves its cluster as w rows would."""
        return self._learn(X, sample_weight, reset=True)

    def partial_fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        return self._learn(X, sample_weight, reset=not hasattr(self, "labels_"))

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """Each row's cluster as they now stand, or -1 where the non-informative class wins."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan")
        return np.array([self._winner(point, may_open=True) - 1 for point in self._points(values)])

    def _learn(self, X: ArrayLike, sample_weight: ArrayLike | None, reset: bool) -> Self:
        check_choice("adequacy", self.adequacy, get_args(NumericAdequacy))
        check_choice("connective", self.connective, get_args(Connective))
        check_fractions(exigency=self.exigency, width=self.width)
        check_count("max_clusters", self.max_clusters)
        values = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
        weights = row_weights(sample_weight, len(values))
        if reset:
            self._start(values[weights > 0])
        self.labels_ = np.full(len(values), NO_CLUSTER)
        for row, (point, weight) in enumerate(zip(self._points(values), weights, strict=True)):
            given = ~np.isnan(point)
            if not (weight and given.any()):
                continue
            if not (winner := self._winner(point, may_open=len(self._centres) <= self.max_clusters)):
                winner = len(self._centres)
                self._centres = np.vstack([self._centres, self._centres[0]])
                self._counts = np.vstack([self._counts, self._counts[0]])
            self._counts[winner] += weight * given
            self._centres[winner] += (
                weight * np.where(given, point - self._centres[winner], 0) / self._counts[winner]
            )
            self.labels_[row] = winner - 1
        self.cluster_centers_ = self._in_units(self._centres[1:])
        return self

    def _start(self, values: Floats) -> None:
        """A point is the numeric columns that vary, and then a 0 or 1 for each category."""
        columns = range(self.n_features_in_)
        if not set(self.qualitative) <= set(columns):
            raise InputError(f"qualitative: is {self.qualitative}. Give positions under {len(columns)}.")
        extremes = np.fmin.reduce(values), np.fmax.reduce(values)
        self._low, high = (
            np.broadcast_to(end, len(columns)).astype(float) for end in self.bounds or extremes
        )
        self._span = high - self._low
        self._numeric = [
            column for column in columns if column not in self.qualitative and self._span[column] > 0
        ]
        found = {
            column: np.unique(values[~np.isnan(values[:, column]), column]) for column in self.qualitative
        }
        self._categories = {column: each for column, each in found.items() if len(each) > 1}
        sizes = [len(each) for each in self._categories.values()]
        self._firsts = np.cumsum([0, *sizes])
        shares = [1 / size for size in sizes for _ in range(size)]
        self._centres = np.array([[0.5] * len(self._numeric) + shares])
        self._counts = np.ones_like(self._centres)

    def _points(self, values: Floats) -> Floats:
        numeric = (values - self._low)[:, self._numeric] / self._span[self._numeric]
        flags = [
            np.where(np.isnan(values[:, [column]]), np.nan, values[:, [column]] == categories)
            for column, categories in self._categories.items()
        ]
        return np.hstack([numeric.clip(0, 1), *flags])

    def _winner(self, point: Floats, may_open: bool) -> int:
        """A row of the centres."""
        if not len(point):
            return 0
        count, width = len(self._numeric), np.array(max(self.width, MIN_WIDTH))
        marginals = marginal(self.adequacy, point[:count], width, self._centres[:, :count], width)
        if self._categories:
            shares = np.add.reduceat(self._centres[:, count:] * point[count:], self._firsts[:-1], axis=1)
            marginals = np.hstack([marginals, shares])
        kinds: list[Adequacy] = [self.adequacy] * count
        kinds += ["qualitative"] * len(self._categories)
        ranks = aggregate(marginals, self.connective, self.exigency, kinds)[1]
        ranks[0] += _TIE if may_open else -np.inf
        return int(ranks.argmax())

    def _in_units(self, centres: Floats) -> Floats:
        numeric, shares = np.split(centres, [len(self._numeric)], axis=1)
        values = np.tile(self._low, (len(centres), 1))
        values[:, self._numeric] += numeric * self._span[self._numeric]
        for (column, categories), first in zip(self._categories.items(), self._firsts, strict=False):
            values[:, column] = categories[shares[:, first : first + len(categories)].argmax(axis=1)]
        return values
