"""Entropy CART for many rows. It finds the splits that scikit-learn finds, ties apart.

scikit-learn sorts every axis again at every node, and takes logarithms at every row. Here an axis is sorted
once, and a block of thresholds is skipped whole when a bound shows that none of them can win.
"""

import heapq
import math
from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from fuzzynose.estimators.trees.nodes import LEAF, Nodes

_TIE = 1e-11  # impurities closer than this, for each unit of weight, are equal; the earlier axis then wins


@dataclass
class _Node:
    start: int  # its rows are [start:end] of every axis
    end: int
    depth: int
    vote: int
    impurity: float
    axis: int = 0
    cut: int = 0  # where its right child would start
    threshold: float = 0.0
    left: int = LEAF
    right: int = LEAF


def grow(
    table: NDArray[np.float32],
    classes: NDArray[np.intp],
    weights: NDArray[np.float64],
    max_leaves: int | None,
    max_depth: int | None,
    min_rows: int,
) -> Nodes:
    """Makes the best split first. Weights must be positive, and `table` is used up as working space."""
    values = np.ascontiguousarray(table.T)
    order = np.empty(values.shape, dtype=np.uint32)
    for axis, column in enumerate(values):
        order[axis] = np.argsort(column)
        column.sort()
    class_count = int(classes.max()) + 1
    narrow_classes: NDArray[np.uint8 | np.uint32] = classes.astype(
        np.uint8 if class_count <= 256 else np.uint32
    )
    goes_left = np.empty(len(classes), dtype=np.bool_)
    nodes: list[_Node] = []
    frontier: list[tuple[float, int]] = []

    def add(start: int, end: int, depth: int) -> int:
        rows = order[0, start:end]
        totals = np.bincount(narrow_classes[rows], weights[rows], class_count).astype(np.float64)
        node = _Node(start, end, depth, int(totals.argmax()), _impurity(totals))
        if np.count_nonzero(totals) > 1 and depth != max_depth:
            node.axis, node.cut, impurity = _best_cut(
                values, order, narrow_classes, weights, totals, start, end, min_rows
            )
            if node.cut:
                heapq.heappush(frontier, (impurity - node.impurity, len(nodes)))
        nodes.append(node)
        return len(nodes) - 1

    add(0, len(classes), 0)
    while frontier and (len(nodes) + 1) // 2 != max_leaves:
        node = nodes[heapq.heappop(frontier)[1]]
        node.threshold = float(values[node.axis, node.cut - 1 : node.cut + 1].mean(dtype=np.float64))
        _partition(values, order, goes_left, node.axis, node.start, node.cut, node.end)
        node.left = add(node.start, node.cut, node.depth + 1)
        node.right = add(node.cut, node.end, node.depth + 1)
    fields = ((n.axis, n.threshold, n.left, n.right, n.vote, n.end - n.start, n.impurity) for n in nodes)
    return Nodes._make(map(np.array, zip(*fields, strict=True)))


@numba.njit(cache=True, nogil=True)
def _impurity(weights: NDArray[np.float64]) -> float:
    """Entropy in bits, times the total weight. Adding weight to any class never lowers it."""
    total, spread = 0.0, 0.0
    for weight in weights:
        if weight > 0:
            total += weight
            spread += weight * math.log2(weight)
    return total * math.log2(total) - spread if total > 0 else 0.0


@numba.njit(cache=True, nogil=True)
def _rest_impurity(
    totals: NDArray[np.float64], taken: NDArray[np.float64], rest: NDArray[np.float64]
) -> float:
    for index in range(len(totals)):
        rest[index] = totals[index] - taken[index]
    return _impurity(rest)


@numba.njit(cache=True, nogil=True)
def _best_cut(
    values: NDArray[np.float32],
    order: NDArray[np.uint32],
    classes: NDArray[np.uint8 | np.uint32],
    weights: NDArray[np.float64],
    totals: NDArray[np.float64],
    start: int,
    end: int,
    min_rows: int,
) -> tuple[int, int, float]:
    """The axis, the cut (0 if there is none) and the impurity that it leaves."""
    size = 1 + int(math.sqrt(end - start)) // 2
    blocks = (end - start + size - 1) // size
    before = np.zeros((blocks, len(totals)))  # each class's weight before a block
    floors = np.empty(blocks)
    left, rest = np.empty_like(totals), np.empty_like(totals)
    tie = _TIE * totals.sum()
    best_axis, best_cut, best = 0, 0, math.inf

    for axis in range(len(values)):
        value, rows = values[axis], order[axis]
        ceiling, left_impurity = best, 0.0
        left[:] = 0
        for block in range(blocks):
            for index in range(len(left)):
                before[block, index] = left[index]
            cut = min(start + (block + 1) * size, end)
            for at in range(start + block * size, cut):
                left[classes[rows[at]]] += weights[rows[at]]
            # Any cut in this block leaves at least the earlier rows on the left and the later on the right.
            right_impurity = _rest_impurity(totals, left, rest)
            floors[block] = left_impurity + right_impurity
            left_impurity = _impurity(left)
            if start + min_rows <= cut <= end - min_rows and value[cut - 1] < value[cut]:
                ceiling = min(ceiling, left_impurity + right_impurity)

        for block in range(blocks):
            if floors[block] > min(ceiling, best) + tie:
                continue
            taken = before[block]
            for cut in range(start + block * size + 1, min(start + (block + 1) * size, end - min_rows) + 1):
                taken[classes[rows[cut - 1]]] += weights[rows[cut - 1]]
                if cut >= start + min_rows and value[cut - 1] < value[cut]:
                    impurity = _impurity(taken) + _rest_impurity(totals, taken, rest)
                    if impurity < best - tie:
                        best_axis, best_cut, best = axis, cut, impurity
    return best_axis, best_cut, best


@numba.njit(cache=True, nogil=True)
def _partition(
    values: NDArray[np.float32],
    order: NDArray[np.uint32],
    goes_left: NDArray[np.bool_],
    split_axis: int,
    start: int,
    cut: int,
    end: int,
) -> None:
    """Moves the left child's rows to the front of every axis, keeping both children sorted."""
    for at in range(start, end):
        goes_left[order[split_axis, at]] = at < cut
    spare_values, spare_rows = np.empty(end - cut + 1, np.float32), np.empty(end - cut + 1, np.uint32)
    for axis in range(len(values)):
        value, rows = values[axis], order[axis]
        kept = start
        for at in range(start, end):
            # Writing to both sides is quicker than a branch that cannot be predicted.
            row, position = rows[at], value[at]
            spare_rows[at - kept], spare_values[at - kept] = row, position
            rows[kept], value[kept] = row, position
            kept += int(goes_left[row])
        for at in range(cut, end):
            rows[at], value[at] = spare_rows[at - cut], spare_values[at - cut]
