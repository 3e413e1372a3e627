"""The trees' interpreter."""

from collections.abc import Sequence

import numba
import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.trees.tree import Tree

_BLOCK_ROWS = 512  # a block's features and one tree stay in the cache together


class Ballot:
    """All the trees' splits in one array."""

    def __init__(self, trees: Sequence[Tree], class_count: int) -> None:
        self._class_count = class_count
        self._splits = np.concatenate([np.array(tree.columns, dtype=np.int32).T for tree in trees]).copy("C")
        self._roots = np.array([tree.root for tree in trees])
        self._starts = np.cumsum([0, *(len(tree.feature) for tree in trees)])

    def count(self, features: Int16Array) -> NDArray[np.uint16]:
        """Rows x classes of votes."""
        votes = np.zeros((len(features), self._class_count), dtype=np.uint16)
        _count(self._splits, self._roots, self._starts, np.ascontiguousarray(features, np.int16), votes)
        return votes


@numba.njit(cache=True, nogil=True)
def _count(
    splits: NDArray[np.int32],
    roots: NDArray[np.int64],
    starts: NDArray[np.int64],
    features: Int16Array,
    votes: NDArray[np.uint16],
) -> None:
    for first in range(0, len(features), _BLOCK_ROWS):
        for tree in range(len(roots)):
            for row in range(first, min(first + _BLOCK_ROWS, len(features))):
                node = roots[tree]
                while node >= 0:
                    at = starts[tree] + node
                    value = features[row, splits[at, 0]]
                    node = splits[at, 3] if splits[at, 1] <= value <= splits[at, 2] else splits[at, 4]
                votes[row, ~node] += 1
