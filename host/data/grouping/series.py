"""Whether rows follow one another in time, or are each a sample of its own."""

import numpy as np

from fuzzynose.data.arrays import Codes, Floats, LabelCodes
from fuzzynose.data.dataset import SHORTEST_STREAM
from fuzzynose.data.grouping.clumps import Links, near_copies, standardised

LONG_RUN = 8  # rows of one label
_LAGS = range(4, 17)  # longer than a sample's repeats, and up to one cycle of sensors or heater steps
_ALIKE = 0.85  # neighbours' distance over that of any two rows of a class
_NEAR_COPIES = 0.3
_JUDGED_ROWS = 50_000


def looks_like_series(
    values: Floats, labels: LabelCodes, pieces: Codes, is_cut: bool, is_timed: bool, is_named: bool
) -> bool:
    """`is_cut` says that files or ids divide the rows into `pieces`, `is_timed` that a clock steps evenly,
    and `is_named` that it is named as one.

    Either mistake inflates the accuracy: a log's neighbouring rows would leak between folds, and running
    means over a table that is sorted by class would average its noise away.
    """
    runs = label_runs(labels, pieces)
    is_in_runs = len(runs) >= LONG_RUN * (runs[-1] + 1)
    if is_cut and (labels.max() < 1 or 1 < np.median(np.unique_counts(pieces).counts) < SHORTEST_STREAM):
        return True
    if is_timed:
        return is_in_runs or (is_named and not len(near_copies(values, labels)))
    if not is_in_runs:
        return False
    lags = [lag for lag in _LAGS if 3 * lag <= len(runs) / (runs[-1] + 1)] or [LONG_RUN // 3]
    beside, *beyond = (_distances(values, labels, runs, lag)[0] for lag in (1, *lags))
    return any(map(_are_alike, beyond)) or (_ratio(beside) < _NEAR_COPIES and _ratio(beyond[0]) < _ALIKE)


def label_runs(labels: LabelCodes, pieces: Codes) -> Codes:
    """For each row, the number of its stretch of one label within one file or recording."""
    return np.cumsum(np.append(False, (np.diff(pieces) != 0) | (np.diff(labels) != 0)), dtype=np.int32)


def repeats_in_order(values: Floats, labels: LabelCodes, runs: Codes) -> Links:
    """Links each row of a table to the next if they are similar, provided that neighbours often are."""
    near, far = _distances(standardised(values, labels), labels, runs, 1, len(values))
    if 3 * len(near) < len(values) or not _are_alike(near) or np.quantile(near.mean(axis=0), 0.8) > _ALIKE:
        return np.empty((0, 2), np.intp)
    steps = np.sqrt(np.square(near).mean(axis=1))
    limit = np.sqrt(np.quantile(steps, 0.4) * np.median(np.sqrt(np.square(far).mean(axis=1))))
    rows = np.flatnonzero(np.diff(runs) == 0)[steps <= limit]
    return np.column_stack([rows, rows + 1])


def _distances(
    values: Floats, labels: LabelCodes, runs: Codes, lag: int, most: int = _JUDGED_ROWS
) -> tuple[Floats, Floats]:
    """Pairs x columns: from each row to the one `lag` on in its run, and to any of its class.

    They are in units of the latter's mean, and 1 where a value is missing.
    """
    rows = np.flatnonzero(runs[lag:] == runs[:-lag])
    rows = rows[:: 1 + len(rows) // (most + 1)]
    by_class, sizes = np.argsort(labels, kind="stable"), np.bincount(labels + 1)
    drawn = np.random.default_rng(0).integers(sizes[labels[rows] + 1])
    others = by_class[(np.cumsum(sizes) - sizes)[labels[rows] + 1] + drawn]
    own = np.clip(values[rows], -1e100, 1e100)
    near, far = (np.abs(own - np.clip(values[each], -1e100, 1e100)) for each in (rows + lag, others))
    cap = np.quantile(np.nan_to_num(far), 0.8, axis=0) if len(rows) else 0  # caps spikes
    near, far = np.minimum(near, cap), np.minimum(far, cap)
    usual = np.nansum(far, axis=0) / np.maximum(np.count_nonzero(~np.isnan(far), axis=0), 1)
    near, far = (np.nan_to_num(each[:, usual > 0] / usual[usual > 0], nan=1) for each in (near, far))
    return near, far


def _ratio(near: Floats) -> float:
    """The median over the columns."""
    return float(np.median(near.mean(axis=0))) if near.size else 1.0


def _are_alike(near: Floats) -> bool:
    """Whether neighbours are closer than random rows of their class, by more than chance."""
    return bool(_ratio(near) < min(_ALIKE, 1 - 3.5 / np.sqrt(max(near.size, 1))))
