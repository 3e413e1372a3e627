"""Folds a fitted granular tree or forest into integer range tests, exactly."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN, Scale
from fuzzynose.codegen.trees.balance import Pieces, TreeBuilder
from fuzzynose.codegen.trees.granules import Granules
from fuzzynose.codegen.trees.model import MAX_TREES, Trees
from fuzzynose.codegen.trees.tree import ANY_VALUE, Tree
from fuzzynose.errors import InputError
from fuzzynose.estimators.trees.axes import Axes
from fuzzynose.estimators.trees.granulator import FuzzyGranulator
from fuzzynose.estimators.trees.nodes import Nodes
from fuzzynose.limits import MAX_CLASSES, MAX_FEATURES


def lower_trees(
    fitted: Sequence[Nodes],
    axes: Axes,
    granulator: FuzzyGranulator,
    class_count: int,
    scales: Sequence[Scale],
) -> Trees:
    for noun, count, most in (
        ("trees", len(fitted), MAX_TREES),
        ("classes", class_count, MAX_CLASSES),
        ("features", len(scales), MAX_FEATURES),
    ):
        if count > most:
            raise InputError(
                f"The estimator has {count} {noun}, and a board takes {most} at most. Fit fewer."
            )
    centers, sigmas = granulator.centers_, granulator.sigmas_
    granules = tuple(_lower_granules(*feature) for feature in zip(centers, sigmas, scales, strict=True))
    columns = np.concatenate([nodes.axis for nodes in fitted])
    lows, highs = _fold(axes, scales, columns, np.concatenate([n.threshold for n in fitted]))
    tests = np.stack([axes.feature[columns], lows, highs])
    by_tree = np.split(tests, np.cumsum([len(nodes.axis) for nodes in fitted])[:-1], axis=1)
    trees = tuple(map(_lower_tree, fitted, by_tree))
    return Trees(class_count=class_count, granules=granules, trees=trees)


def _lower_granules(centers: NDArray[np.float64], sigma: float, scale: Scale) -> Granules:
    low, middle, high = scale.encode(centers).tolist()
    mean = middle if scale.logarithmic else round(float(centers[1] - scale.offset) * scale.per_unit, 4)
    sigma = round(float(sigma) * scale.steps_per_unit(float(centers[1])), 4)
    return Granules(low=low, mean=min(max(mean, low), high), high=high, sigma=min(sigma, 65535))


def _fold(
    axes: Axes, scales: Sequence[Scale], columns: NDArray[np.intp], thresholds: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The least and greatest integers that each node sends left, by the estimator's own arithmetic."""
    features = axes.feature[columns]
    nodes_by_scale = {
        scale: np.flatnonzero(np.array([each == scale for each in scales])[features]) for scale in set(scales)
    }

    def decode(integers: NDArray[np.int64]) -> NDArray[np.float64]:
        values = np.empty(len(integers))
        for scale, nodes in nodes_by_scale.items():
            values[nodes] = scale.value_of(integers[nodes])
        return values

    def first(holds: Callable[[NDArray[np.float32]], NDArray[np.bool_]]) -> NDArray[np.int64]:
        """Bisects for the least integer whose position passes; INT16_MAX + 1 if none does."""
        failing = np.full(len(columns), INT16_MIN - 1, dtype=np.int64)
        for bit in reversed(range(17)):
            trial = np.minimum(failing + 2**bit, INT16_MAX)
            failing = np.where(holds(axes.position(decode(trial), columns)), failing, trial)
        return failing + 1

    highs = first(lambda position: position > thresholds) - 1
    lows = first(lambda position: position >= -thresholds) if axes.is_band.any() else INT16_MIN
    return np.where(axes.is_band[columns], lows, INT16_MIN), highs


def _lower_tree(nodes: Nodes, tests: NDArray[np.int64]) -> Tree:
    """Drops each bound that an ancestor implies, and each split that cannot change the vote."""
    left, right = nodes.left.tolist(), nodes.right.tolist()
    features, lows, highs = tests.tolist()
    votes, rows = nodes.vote.tolist(), nodes.rows.tolist()

    known: dict[int, dict[int, tuple[int, int]]] = {
        0: {}
    }  # each feature's least and greatest value at a node
    reached = []
    for node in range(len(left)):
        bounds = known.pop(node, None)
        if bounds is None or left[node] < 0:
            continue
        least, most = bounds.get(features[node], ANY_VALUE)
        low = lows[node] if lows[node] > least else INT16_MIN
        high = highs[node] if highs[node] < most else INT16_MAX
        inside = (max(least, low), min(most, high))
        if inside[0] > inside[1] or inside == (least, most):
            left[node] = right[node] = right[node] if inside[0] > inside[1] else left[node]
            known[left[node]] = bounds
        else:
            outside = (high + 1 if low == INT16_MIN else least, low - 1 if high == INT16_MAX else most)
            known[left[node]] = {**bounds, features[node]: inside}
            known[right[node]] = {**bounds, features[node]: outside}
        reached.append((node, low, high))

    builder = TreeBuilder()
    built: dict[int, Pieces] = {}

    def take(node: int) -> Pieces:
        return built.pop(node, None) or Pieces([~votes[node]], [rows[node]])

    for node, low, high in reversed(reached):
        if left[node] == right[node]:
            built[node] = take(left[node])
        else:
            built[node] = builder.join(features[node], low, high, take(left[node]), take(right[node]))
    return builder.finish(take(0))
