"""Finding the points of a class that lie much closer together than the rest, as repeats of one sample do.

Where points are spread smoothly in D dimensions, the distance to the k-th nearest grows as k ** (1 / D). So
the slope of its logarithm against that of k is about constant at any scale. If each sample was measured
m times, the slope jumps where k passes m - 1, and that jump gives the size of a clump.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.arrays import Codes, Floats, Indexes

Links = Indexes  # pairs x 2

_RANKS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 23, 32, 45, 64, 90, 128, 181, 256, 362, 512, 724, 1024])
_PROBED_CELLS = 300_000_000  # of probes x points x columns, which bounds the time that the search takes
_LEAST_PROBES, _MOST_PROBES = 30, 1000
_REWEIGHINGS, _MOST_REWEIGHED = 5, 200_000  # cells
_JUMP = 1.3  # a jump is a slope this many times that at higher ranks
_CLEAR_JUMP = 5  # a jump this many times the threshold ends the search
_DOUBT = 3  # standard errors added to that threshold
_FEW_VALUES = 5  # a column with so few values is a category, and is left out
_MOST_LINKS = 12  # from one point; enough to connect a larger clump too
_CLEAR = 4  # points this many times nearer than the next clump are in one, whatever its size
_TREE_COLUMNS = 8  # with more, a k-d tree is no faster than trying every pair
_WHOLE_CLASS = 0.8  # a clump with a larger share of a class's points is the class itself


@dataclass(frozen=True)
class _Class:
    members: Indexes
    points: Floats
    reach: Floats  # probes x ranks: the logarithm of the distance to that neighbour; NaN past half the class
    to_nearest: Floats  # probes x columns: the distance to the nearest point, over the column's spread

    @property
    def slopes(self) -> Floats:
        harmonic = np.cumsum(1 / np.arange(1, _RANKS[-1] + 1)) - 1 / np.arange(1, _RANKS[-1] + 1)
        return np.asarray(np.diff(self.reach, axis=1) / np.diff(harmonic[_RANKS - 1]))


def near_copies(points: Floats, labels: NDArray[np.integer]) -> Links:
    """Pairs of points of one label that lie in one clump; none unless most points are in clumps."""
    points = standardised(points, labels)
    probes = int(np.clip(_PROBED_CELLS // max(points.size, 1), _LEAST_PROBES, _MOST_PROBES))
    stride = 1 + len(labels) // probes
    by_class = [np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])]
    by_class = [members for members in by_class if len(members) >= 4 and points.size]
    best: tuple[float, int, list[_Class]] = (1, 0, [])
    for _ in range(_REWEIGHINGS if points.size < _MOST_REWEIGHED else 1) if by_class else ():
        classes = [_probe(members, points[members], stride) for members in by_class]
        best = max(best, (*_jump(classes), classes), key=lambda each: each[0])
        if best[0] > _CLEAR_JUMP:
            break
        # Give less weight to columns of pure noise, in which the nearest point is no nearer than others.
        apart = np.concatenate([each.to_nearest for each in classes]).mean(axis=0)
        points = points * np.clip(np.median(apart) / np.maximum(apart, 1e-9), 0.5, 2) ** 2
    links = [each.members[_links(each, best[1])] for each in best[2]]
    return np.concatenate([np.empty((0, 2), np.intp), *links])


def connected(count: int, *links: Links) -> Codes:
    """The connected component of each of `count` nodes, numbered in order of appearance."""
    pairs = np.concatenate(links)
    if (pairs[:, 0] == pairs[:, 1]).all():
        return np.arange(count, dtype=np.int32)
    from scipy.sparse import coo_array, csgraph  # slow to load

    graph = coo_array((np.ones(len(pairs), bool), tuple(pairs.T.astype(np.int32))), (count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], np.int32)


def standardised(points: Floats, labels: NDArray[np.integer]) -> Floats:
    """In units of each column's spread within a class, and dithered so that rounding makes no clumps."""
    rng, codes, columns = np.random.default_rng(0), labels + 1, []
    for column in points.T:
        is_known = np.abs(column) < 1e100
        levels = np.unique(column[is_known])
        if len(levels) > _FEW_VALUES:
            sums, counts = np.bincount(codes, np.where(is_known, column, 0)), np.bincount(codes, is_known)
            centred = np.where(is_known, column - (sums / np.maximum(counts, 1))[codes], 0)
            centred += np.diff(levels).min() * rng.uniform(-0.5, 0.5, len(column))
            columns.append(np.clip(centred / max(np.quantile(np.abs(centred), 0.75), 1e-100), -1e6, 1e6))
    return np.column_stack(columns) if columns else np.empty((len(points), 0))


def _probe(members: Indexes, points: Floats, stride: int) -> _Class:
    ranks = _RANKS[: np.searchsorted(_RANKS, len(points) // 2, "right")]
    probes = np.random.default_rng(0).permutation(len(points))[::stride]
    reach = np.full((len(probes), len(_RANKS)), np.nan)
    to_nearest = np.empty((len(probes), points.shape[1]))
    lengths = np.einsum("ij,ij->i", points, points)
    for row, probe in enumerate(probes):
        squares = lengths - 2 * (points @ points[probe]) + lengths[probe]
        nearest = np.sort(np.partition(squares, ranks[-1])[: ranks[-1] + 1])
        reach[row, : len(ranks)] = np.log(np.maximum(nearest[ranks], 1e-12)) / 2
        squares[probe] = np.inf
        to_nearest[row] = np.abs(points[squares.argmin()] - points[probe])
    return _Class(members, points, reach, to_nearest / np.maximum(points.std(axis=0), 1e-9))


def _jump(classes: list[_Class]) -> tuple[float, int]:
    """The strength of the slope's clearest jump (significant above 1), and its step between ranks."""
    slopes = np.concatenate([each.slopes for each in classes])
    probes = np.count_nonzero(~np.isnan(slopes), axis=0)
    steps = np.count_nonzero(probes)
    means = np.nanmean(slopes[:, :steps], axis=0)
    points = probes * sum(len(each.points) for each in classes) / len(slopes)
    best = (0.0, 0)
    for step in range(steps):
        # With no higher ranks to compare, assume points along a line, where the slope is 1.
        beyond = min(np.median(means[step + 1 :]), 1) if step + 2 < steps else 1
        trials = min(probes[step], points[step] / (_RANKS[step] + 1)) * (_RANKS[step + 1] - _RANKS[step])
        clearness = means[step] / (max(beyond, 1e-9) * (_JUMP + _DOUBT / np.sqrt(trials)))
        best = max(best, (float(clearness), step))
    return best


def _links(each: _Class, step: int) -> Links:
    """Links points well inside the jump's distance, then up to its middle while the clump stays small."""
    step = min(step, int(np.count_nonzero(~np.isnan(each.reach[0]))) - 2)
    jumping = np.argsort(-each.slopes[:, step])[: 1 + len(each.reach) // 3]
    inside, outside = np.exp(np.median(each.reach[jumping, step : step + 2], axis=0))
    middle = np.sqrt(inside * outside)
    links, lengths = _neighbours(each.points, middle)
    is_sure = lengths < max(inside, min(middle, outside / _CLEAR))
    clumps = connected(len(each.points), links[is_sure])
    doubtful = np.flatnonzero(clumps[links[:, 0]] != clumps[links[:, 1]])
    members = {clump: [clump] for clump in clumps[links[doubtful]].ravel().tolist()}
    sizes = np.bincount(clumps)
    for link in doubtful[np.argsort(lengths[doubtful])]:
        one, other = (members[clump] for clump in clumps[links[link]].tolist())
        if one is not other and sizes[one + other].sum() <= _RANKS[step + 1]:
            is_sure[link] = True
            members |= dict.fromkeys(one + other, one + other)
    largest = np.bincount(connected(len(each.points), links[is_sure])).max()
    return links[:0] if largest > _WHOLE_CLASS * len(each.points) else links[is_sure]


def _neighbours(points: Floats, radius: float) -> tuple[Links, Floats]:
    """The nearest few of each point within the radius, and how far they are.

    The search is on the principal axes, where distances can only be underestimated.
    """
    from scipy.spatial import KDTree  # slow to load

    seen = points @ np.linalg.eigh(points.T @ points)[1][:, -_TREE_COLUMNS:]
    _, others = KDTree(seen).query(seen, _MOST_LINKS, eps=0.5, distance_upper_bound=radius, workers=-1)
    links, lengths = [], []
    for column in others.T:
        rows = np.flatnonzero((column < len(points)) & (column != np.arange(len(points))))
        apart = np.linalg.norm(points[rows] - points[column[rows]], axis=1)
        links.append(np.column_stack([rows, column[rows]])[apart < radius])
        lengths.append(apart[apart < radius])
    return np.concatenate(links), np.concatenate(lengths)
