"""Finding files cut from one recording. At a seam, one file's last readings match the next's first."""

from collections.abc import Iterator, Sequence

import numpy as np

from fuzzynose.data.arrays import Floats, Indexes
from fuzzynose.data.grouping.copies import stretch_means

# Distances are between means of a few rows, in units of the usual step from one such mean to the next.
_WINDOWS = (1, 4, 32)  # rows
_SHORT_WINDOW = 4  # with longer windows, the unit is so large that ends match by chance
_MATCH = 2.5
_USUAL_MATCH = 1.7
_CONTRAST = 0.5  # the most that a seam's distance may be, as a share of that between unrelated ends
_EXCURSION = 1.5  # a piece whose range is this many times its net change is a whole exposure and purge
_LEAST_SEAMS = 3  # needed to judge a list of pieces as a whole
_MOST_PIECES = 1500  # of a class


def find_seams(
    values: Floats, starts: Indexes, candidates: Sequence[Indexes], is_in_order: bool
) -> dict[int, int]:
    """Maps each recording to the one that continues it. Only those in one list of `candidates` can.

    With `is_in_order`, each list is known to be in time order.
    """
    usual_rows = int(np.median(np.diff(starts, append=len(values))))
    # Short windows suit a fast signal, and long ones a noisy signal.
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
    """The seams of pieces that continue in the given order; else, with `singly`, any clear single seams."""
    if not measured:
        return {}
    onward, back = (np.concatenate([jumps.diagonal(side) for _, jumps in measured]) for side in (1, -1))
    all_consecutive = _are_consecutive(onward, float(np.median(back)))
    following: dict[int, int] = {}
    for some, jumps in measured:
        apart = float(np.median(jumps[~np.eye(len(jumps), k=1, dtype=bool)]))
        if all_consecutive or _are_consecutive(jumps.diagonal(1), apart):
            tails = np.flatnonzero(jumps.diagonal(1) < 1.5 * _MATCH)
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
        if np.median(ranges) < _EXCURSION * (np.median(jumps.diagonal()) + _MATCH):
            yield some, jumps


def _rms(differences: Floats) -> Floats:
    """Over the columns that are not NaN; very large if all are."""
    known = np.count_nonzero(~np.isnan(differences), axis=1)
    return np.where(known, np.sqrt(np.nansum(differences**2, axis=1) / np.maximum(known, 1)), 1e9)


def _are_consecutive(onward: Floats, apart: float) -> bool:
    """Whether each piece usually continues into the next, while other ends are `apart`."""
    is_telling = len(onward) >= _LEAST_SEAMS and apart > _MATCH
    return is_telling and bool(np.median(onward) < min(_USUAL_MATCH, _CONTRAST * apart))


def _clear_seams(jumps: Floats, apart: float, is_in_order: bool) -> tuple[Indexes, Indexes]:
    """Tails and heads that clearly match one way only. Recordings that rest in clean air match both ways."""
    travel = jumps.diagonal()
    others = np.minimum(np.maximum.outer(travel, travel), jumps.T)
    is_seam = (jumps < np.minimum(_MATCH, _CONTRAST * others)) & (apart > 1.5 * _MATCH)
    if is_in_order:
        is_seam &= np.eye(len(jumps), k=1, dtype=bool)
    if not is_seam.any():
        return np.empty(0, np.intp), np.empty(0, np.intp)
    from scipy.optimize import linear_sum_assignment  # slow to load

    tails, heads = linear_sum_assignment(np.where(is_seam, jumps**2, 2 * _MATCH**2))
    return tails[is_seam[tails, heads]], heads[is_seam[tails, heads]]
