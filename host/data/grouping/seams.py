"""Finding the files into which one recording was cut, by how their ends meet."""

from collections.abc import Iterator, Sequence

import numpy as np

from fuzzynose.data.arrays import Floats, Indexes
from fuzzynose.data.grouping.copies import stretch_means

# Distances are between means of a few rows, in units of the usual step from one such mean to the next.
_WINDOWS = (1, 4, 32)  # rows
_SHORT_WINDOW = 4  # between longer means, the step is so large that ends meet by chance
_MEETS = 2.5
_USUALLY_MEETS = 1.7
_CONTRAST = 0.5  # the most that a seam's distance may be of that between ends that do not meet
_EXCURSION = 1.5  # pieces that range this much further than they get are exposures, each with its purge
_LEAST_SEAMS = 3  # that are judged together
_MOST_PIECES = 1500  # of a class


def find_seams(
    values: Floats, starts: Indexes, candidates: Sequence[Indexes], is_in_order: bool
) -> dict[int, int]:
    """For each recording that another continues, that other. Each of `candidates` lists some that may.

    With `is_in_order`, the order of each list is known to be that in time.
    """
    usual_rows = int(np.median(np.diff(starts, append=len(values))))
    # Short means show a seam in a lively signal best, and long ones in a noisy one.
    windows = {min(max(usual_rows // 3, 1), most) for most in _WINDOWS}
    found = [
        _seams(list(_jumps(values, starts, candidates, rows)), is_in_order, singly=rows <= _SHORT_WINDOW)
        for rows in sorted(windows)
    ]
    following: dict[int, int] = {}
    for some in candidates:
        own = [{tail: each[tail] for tail in some.tolist() if tail in each} for each in found]
        following.update(own[np.argmax([len(each) for each in own])])
    return following


def _seams(measured: Sequence[tuple[Indexes, Floats]], is_in_order: bool, singly: bool) -> dict[int, int]:
    """Those of pieces that run on in the order given; failing that, with `singly`, any that stand out."""
    if not measured:
        return {}
    onward, back = (np.concatenate([jumps.diagonal(side) for _, jumps in measured]) for side in (1, -1))
    all_run_on = _run_on(onward, float(np.median(back)))
    following: dict[int, int] = {}
    for some, jumps in measured:
        apart = float(np.median(jumps[~np.eye(len(jumps), k=1, dtype=bool)]))
        if all_run_on or _run_on(jumps.diagonal(1), apart):
            tails = np.flatnonzero(jumps.diagonal(1) < 1.5 * _MEETS)
            heads = tails + 1
        elif singly:
            tails, heads = _clear_seams(jumps, apart, is_in_order)
        else:
            continue
        following |= dict(zip(some[tails].tolist(), some[heads].tolist(), strict=True))
    return following


def _jumps(
    values: Floats, starts: Indexes, candidates: Sequence[Indexes], window: int
) -> Iterator[tuple[Indexes, Floats]]:
    """Each list that may be the pieces of one recording, with the distance from each tail to each head."""
    ends = np.append(starts[1:], len(values))
    is_long = ends - starts >= max(2 * window, 4)
    if not (candidates := [s for some in candidates if 1 < len(s := some[is_long[some]]) <= _MOST_PIECES]):
        return
    means = stretch_means(values, firsts := np.arange(0, len(values), window))
    owners = np.searchsorted(starts, np.column_stack([firsts, firsts + window - 1]), "right")
    steps = np.abs(np.diff(means, axis=0))[owners[1:, 1] == owners[:-1, 0]]
    unit = 1.25 * np.nansum(steps, axis=0) / np.maximum(np.count_nonzero(~np.isnan(steps), axis=0), 1)
    unit[unit < 1e-30] = np.nan

    def window_means(at: Indexes) -> Floats:
        return stretch_means(values[(at[:, None] + np.arange(window)).ravel()], np.arange(len(at)) * window)

    for some in candidates:
        heads, tails = window_means(starts[some]), window_means(ends[some] - window)
        jumps = np.array([_rms((heads - tail) / unit) for tail in tails])
        inner = (means[starts[each] // window + 1 : ends[each] // window] for each in some)
        ranges = [_rms((rows - head) / unit).max(initial=0) for rows, head in zip(inner, heads, strict=True)]
        if np.median(ranges) < _EXCURSION * (np.median(jumps.diagonal()) + _MEETS):
            yield some, jumps


def _rms(differences: Floats) -> Floats:
    """Over the columns that are known; far if none is."""
    known = np.count_nonzero(~np.isnan(differences), axis=1)
    return np.where(known, np.sqrt(np.nansum(differences**2, axis=1) / np.maximum(known, 1)), 1e9)


def _run_on(onward: Floats, apart: float) -> bool:
    """Whether each piece usually meets the next, though other ends are `apart`."""
    is_telling = len(onward) >= _LEAST_SEAMS and apart > _MEETS
    return is_telling and bool(np.median(onward) < min(_USUALLY_MEETS, _CONTRAST * apart))


def _clear_seams(jumps: Floats, apart: float, is_in_order: bool) -> tuple[Indexes, Indexes]:
    """Tails and heads that meet beyond doubt. Recordings that all rest in the same air meet both ways."""
    travel = jumps.diagonal()
    others = np.minimum(np.maximum.outer(travel, travel), jumps.T)
    is_seam = (jumps < np.minimum(_MEETS, _CONTRAST * others)) & (apart > 1.5 * _MEETS)
    if is_in_order:
        is_seam &= np.eye(len(jumps), k=1, dtype=bool)
    if not is_seam.any():
        return np.empty(0, np.intp), np.empty(0, np.intp)
    from scipy.optimize import linear_sum_assignment  # slow to load

    tails, heads = linear_sum_assignment(np.where(is_seam, jumps**2, 2 * _MEETS**2))
    return tails[is_seam[tails, heads]], heads[is_seam[tails, heads]]
