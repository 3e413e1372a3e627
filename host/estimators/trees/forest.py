"""An ensemble of granular trees."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.tree import ExtraTreeClassifier
from sklearn.utils import check_random_state

from fuzzynose.estimators.checks import check_count
from fuzzynose.estimators.trees.granular import GranularClassifier


class FuzzyForestClassifier(GranularClassifier):
    """Extremely randomised granular trees, one vote each.

    Thresholds are drawn evenly over the readings, not over the memberships, which would crowd them
    where a granule is steep.

    Parameters
    ----------
    n_trees : with one `random_state`, a smaller forest is the first trees of a larger one
    max_leaves : the most leaves in a tree; None grows until the leaves are pure
    max_features : how many axes a split draws from; a feature has one axis, or two with `bands`
    min_samples_leaf, max_depth, criterion : as in scikit-learn's ExtraTreesClassifier
    bands : whether the medium granule is on offer, besides low and high. A band costs the board two
        comparisons, and in a forest it bought no accuracy on held-out recordings
    """

    def __init__(
        self,
        n_trees: int = 16,
        max_leaves: int | None = None,
        *,
        max_features: int | float | Literal["sqrt", "log2"] | None = "sqrt",
        min_samples_leaf: int = 1,
        max_depth: int | None = None,
        criterion: Literal["entropy", "gini"] = "entropy",
        bands: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_trees = n_trees
        self.max_leaves = max_leaves
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.criterion = criterion
        self.bands = bands
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        check_count("n_trees", self.n_trees)
        readings, classes, weights = self._fit_granules(X, y, sample_weight)
        table = self.axes_.project(readings)
        seeds = check_random_state(self.random_state).randint(np.iinfo(np.int32).max, size=self.n_trees)
        # Not scikit-learn's ensemble: its bookkeeping slows a small fit, and is not safe in threads.
        trees = [
            ExtraTreeClassifier(
                criterion=self.criterion,
                max_leaf_nodes=self.max_leaves,
                max_features=self.max_features,
                min_samples_leaf=self.min_samples_leaf,
                max_depth=self.max_depth,
                random_state=seed,
            ).fit(table, classes, weights, check_input=False)
            for seed in seeds
        ]
        self._adopt(trees, table, weights)
        return self
