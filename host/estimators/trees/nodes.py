"""A fitted tree as plain arrays, whichever way it was grown."""

from typing import NamedTuple, Self

import numba
import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

LEAF = -1


class Nodes(NamedTuple):
    """A row goes left if its position on `axis` is at most `threshold`. Parents come before children."""

    axis: NDArray[np.intp]
    threshold: NDArray[np.float64]
    left: NDArray[np.intp]  # LEAF in a leaf
    right: NDArray[np.intp]
    vote: NDArray[np.intp]  # the heaviest class, for splits as well as leaves
    rows: NDArray[np.intp]  # training rows that came here
    impurity: NDArray[np.float64]  # times their weight

    @classmethod
    def of(cls, tree: DecisionTreeClassifier) -> Self:
        fitted = tree.tree_
        return cls(
            np.maximum(fitted.feature, 0),
            fitted.threshold.copy(),
            fitted.children_left.copy(),
            fitted.children_right.copy(),
            fitted.value[:, 0].argmax(axis=1),
            fitted.n_node_samples.copy(),
            fitted.impurity * fitted.weighted_n_node_samples,
        )

    @property
    def splits(self) -> NDArray[np.intp]:
        """The nodes that are not leaves; in a best-first tree, in the order in which they were split."""
        splits = np.flatnonzero(self.left != LEAF)
        return splits[np.argsort(self.left[splits])]

    def leaves(self, table: NDArray[np.float32]) -> NDArray[np.intp]:
        """The leaf that each row reaches."""
        return _descend(self.axis, self.threshold, self.left, self.right, table)

    def prefer_one_sided(self, table: NDArray[np.float32], mean_levels: NDArray[np.float64]) -> None:
        """Turns each band that parts its training rows at one edge only into a low or high split there.

        The two are equally good, and the band's idle edge would cost the board a comparison.
        `table` holds the training rows, and `mean_levels` each feature's mean on its level axis.
        """
        _prefer_one_sided(self.axis, self.threshold, self.left, self.right, table, mean_levels)


@numba.njit(cache=True, nogil=True)
def _descend(
    axis: NDArray[np.intp],
    threshold: NDArray[np.float64],
    left: NDArray[np.intp],
    right: NDArray[np.intp],
    table: NDArray[np.float32],
) -> NDArray[np.intp]:
    leaves = np.zeros(len(table), dtype=np.intp)
    for row in range(len(table)):
        node = 0
        while left[node] != LEAF:
            node = left[node] if table[row, axis[node]] <= threshold[node] else right[node]
        leaves[row] = node
    return leaves


@numba.njit(cache=True, nogil=True)
def _prefer_one_sided(
    axis: NDArray[np.intp],
    threshold: NDArray[np.float64],
    left: NDArray[np.intp],
    right: NDArray[np.intp],
    table: NDArray[np.float32],
    mean_levels: NDArray[np.float64],
) -> None:
    features = len(mean_levels)
    # The range of levels among a band's rows: [node, 0] inside it, [node, 1] outside.
    least, most = np.full((len(axis), 2), np.inf), np.full((len(axis), 2), -np.inf)
    for row in range(len(table)):
        node = 0
        while left[node] != LEAF:
            side = int(table[row, axis[node]] > threshold[node])
            if axis[node] >= features:
                level = table[row, axis[node] - features]
                least[node, side] = min(least[node, side], level)
                most[node, side] = max(most[node, side], level)
            node = right[node] if side else left[node]

    for node in range(len(axis)):
        feature = axis[node] - features
        if feature < 0:
            continue
        upper, lower = mean_levels[feature] + threshold[node], mean_levels[feature] - threshold[node]
        if most[node, 0] <= upper < least[node, 1]:
            axis[node], threshold[node] = feature, upper
        elif most[node, 1] <= lower < least[node, 0]:
            axis[node], threshold[node] = feature, lower
            left[node], right[node] = right[node], left[node]
