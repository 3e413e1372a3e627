"""Finding the files into which one recording was cut, by how their ends meet."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.copies import stretch_means
from fuzzynose.data.table import Floats

# Distances are between means of a few rows, in units of the usual step from one such mean to the next.
_WINDOW = 4  # rows
_MEETS = 2.5
_USUALLY_MEETS = 1.7
_CONTRAST = 0.45  # the most that a seam's distance may be of that between ends that do not meet
_EXCURSION = 1.5  # pieces that range this much further than they get are exposures, each with its purge
_LEAST_SHARE = 0.45  # of a class's pieces; if fewer meet another, they do so by chance
_MOST_PIECES = 1500  # of a class


def find_seams(
    values: Floats, starts: NDArray[np.intp], candidates: list[NDArray[np.intp]], is_in_order: bool
) -> dict[int, int]:
    """For each recording that another continues, that other. Each of `candidates` lists some that may.

    With `is_in_order`, the order of each list is known to be that in time.
    """
    ends = np.append(starts[1:], len(values))
    window = int(np.clip(np.median(ends - starts) // 4, 1, _WINDOW))
    means = stretch_means(values, firsts := np.arange(0, len(values), window))
    owners = np.searchsorted(starts, np.column_stack([firsts, firsts + window - 1]), "right") - 1
    steps = np.ma.masked_invalid(np.abs(np.diff(means, axis=0))[owners[1:, 1] == owners[:-1, 0]])
    unit = 1.25 * steps.mean(axis=0).filled(0) if len(steps) else np.zeros(values.shape[1])
    if not unit.any():
        return {}

    def scaled(rows: Floats) -> Floats:
        return np.asarray(rows[:, unit > 0] / unit[unit > 0])

    following: dict[int, int] = {}
    for some in candidates:
        if 1 < len(some := some[(ends - starts)[some] >= max(2 * window, 4)]) <= _MOST_PIECES:
            heads, tails = (
                scaled(
                    stretch_means(
                        values[(at[:, None] + np.arange(window)).ravel()], np.arange(len(some)) * window
                    )
                )
                for at in (starts[some], ends[some] - window)
            )
            inner = (scaled(means[starts[each] // window + 1 : ends[each] // window]) for each in some)
            spreads = [_rms(rows - head) for rows, head in zip(inner, heads, strict=True)]
            jumps = np.array([_rms(heads - tail) for tail in tails])
            if np.median([each.max(initial=0) for each in spreads]) < _EXCURSION * (
                np.median(jumps.diagonal()) + _MEETS
            ):
                following |= {int(some[a]): int(some[b]) for a, b in _seams(jumps, is_in_order)}
    return following


def _rms(differences: Floats) -> Floats:
    """Over the columns that are known; far if none is."""
    known = np.count_nonzero(~np.isnan(differences), axis=1)
    return np.where(known, np.sqrt(np.nansum(differences**2, axis=1) / np.maximum(known, 1)), 1e9)


def _seams(jumps: Floats, is_in_order: bool) -> list[tuple[int, int]]:
    """`jumps` is from each piece's tail to each one's head."""
    onward = jumps.diagonal(1)
    apart = np.median(jumps[~np.eye(len(jumps), k=1, dtype=bool)])
    if len(jumps) > 3 and np.median(onward) < min(_USUALLY_MEETS, _CONTRAST * apart):
        return [
            pair
            for pair, jump in zip(pairwise(range(len(jumps))), onward, strict=True)
            if jump < 1.5 * _MEETS
        ]
    # Otherwise each seam must stand out by itself. Recordings that all rest in the same air meet both ways.
    travel = jumps.diagonal()
    others = np.minimum(np.maximum.outer(travel, travel), jumps.T)
    is_seam = (jumps < np.minimum(_MEETS, _CONTRAST * others)) & (others > 1.5 * _MEETS)
    if is_in_order:
        is_seam &= np.eye(len(jumps), k=1, dtype=bool)
    if is_seam.any(axis=1).mean() < _LEAST_SHARE:
        return []
    from scipy.optimize import linear_sum_assignment  # slow to load

    tails, heads = linear_sum_assignment(np.where(is_seam, jumps**2, 2 * _MEETS**2))
    return [(a, b) for a, b in zip(tails.tolist(), heads.tolist(), strict=True) if is_seam[a, b]]
