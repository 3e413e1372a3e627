"""Finding rows and recordings that are copies or near copies, so that they can share a fold."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.arrays import Floats, Indexes, LabelCodes, first_of_each
from fuzzynose.data.grouping.clumps import Links, connected, near_copies

_MIX = np.uint64(0x9E3779B97F4A7C15)
_WINDOW = 16  # rows at a recording's start that are looked for in the others; a power of two
_SAME_SHARE = 0.8  # of the rows that follow; a copy may have been edited here and there
_LEAST_DISTINCT_ROWS = 50  # in a table with fewer, equal rows are to be expected
_NOISE_SIGNS = 1024  # compared between two recordings
_AGREEING = 0.5  # the least correlation of two copies' noise
_CHANCES = 6.5  # and the least in standard errors
_MOST_COMPARED = 3000  # recordings


def _mix(hashes: NDArray[np.uint64], more: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed: NDArray[np.uint64] = hashes * _MIX + more
    mixed ^= mixed >> np.uint64(29)
    mixed *= _MIX
    mixed ^= mixed >> np.uint64(32)
    return mixed


def row_hashes(values: Floats | LabelCodes) -> NDArray[np.uint64]:
    hashes = np.zeros(len(values), np.uint64)
    for start in range(0, len(values), 1 << 14):
        rows = slice(start, start + (1 << 14))
        for column in values[rows].astype(np.float64).view(np.uint64).T:
            hashes[rows] = _mix(hashes[rows], column)
    return hashes


def window_hashes(hashes: NDArray[np.uint64], rows: int) -> NDArray[np.uint64]:
    """The hash of each window of `rows` rows, which must be a power of two."""
    for shift in 1 << np.arange(rows.bit_length() - 1):
        hashes = _mix(hashes[:-shift], hashes[shift:])
    return hashes


def links_of_equal(keys: NDArray[np.generic]) -> Links:
    """Links each repeated key to its first occurrence."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    later = np.flatnonzero(first[inverse] != np.arange(len(keys)))
    return np.column_stack([later, first[inverse[later]]])


def copied_rows(values: Floats, labels: LabelCodes) -> Links:
    """The rows of a table that are the same, or nearly."""
    same = links_of_equal(row_hashes(values))
    is_chance = len(values) - len(same) < _LEAST_DISTINCT_ROWS
    return np.concatenate([same[:0] if is_chance else same, near_copies(values, labels)])


def copied_recordings(values: Floats, starts: Indexes, smells: LabelCodes) -> Links:
    """Links recordings that are equal or nearly equal, or of which one contains the other's rows."""
    hashes, ends = row_hashes(values), np.append(starts[1:], len(values))
    same = links_of_equal(np.array([hash(rows.tobytes()) for rows in np.split(hashes, starts[1:])]))
    links = np.concatenate([same, _found_again(hashes, starts, ends)])
    originals = first_of_each(connected(len(starts), links))
    halves = np.column_stack([starts, (starts + ends) // 2]).ravel()
    levels = stretch_means(values, halves).reshape(len(starts), -1)
    same_levels = originals[near_copies(levels[originals], smells[originals])]
    return np.concatenate([links, same_levels, _same_noise(values, starts, ends, smells)])


def stretch_means(values: Floats, firsts: Indexes) -> Floats:
    """The mean of the rows from each of `firsts` to the next; NaN where all are missing."""
    means = np.empty((len(firsts), values.shape[1]))
    for index, column in enumerate(values.T):
        is_known = np.abs(column) < 1e100
        counts = np.add.reduceat(is_known, firsts, dtype=np.intp)
        sums = np.add.reduceat(np.where(is_known, column, 0), firsts)
        means[:, index] = sums / np.where(counts, counts, np.nan)
    return means


def _found_again(hashes: NDArray[np.uint64], starts: Indexes, ends: Indexes) -> Links:
    windows = window_hashes(hashes, _WINDOW)
    openings = {
        int(windows[starts[piece]]): piece
        for piece in np.flatnonzero(ends - starts >= _WINDOW).tolist()
        if len(set(hashes[starts[piece] :][:_WINDOW])) > _WINDOW // 2
    }
    hits = np.flatnonzero(np.isin(windows, np.array(list(openings), np.uint64)))[::-1]
    wholes = np.searchsorted(ends, hits, "right").tolist()
    first_hits = {(whole, openings[int(windows[row])]): row for whole, row in zip(wholes, hits, strict=True)}
    links = []
    for (whole, piece), row in first_hits.items():
        length = min(ends[whole] - row, ends[piece] - starts[piece])
        is_same = hashes[row : row + length] == hashes[starts[piece] :][:length]
        if length >= _WINDOW and is_same.mean() > _SAME_SHARE:
            links.append((whole, piece))
    return np.array(links, np.intp).reshape(-1, 2)


def _same_noise(values: Floats, starts: Indexes, ends: Indexes, smells: LabelCodes) -> Links:
    """Links recordings of a class whose noise is correlated row for row, more than between classes.

    The noise is taken as the signs of second differences, which a smell's rise and fall hardly affect.
    """
    length = min(int(np.median(ends - starts)), 2 + _NOISE_SIGNS // values.shape[1])
    chosen = np.flatnonzero(ends - starts >= length)[:_MOST_COMPARED]
    opening = np.clip(values[starts[chosen, None] + np.arange(length)], -1e100, 1e100)
    signs = np.nan_to_num(np.sign(np.diff(opening, 2, axis=1))).reshape(len(chosen), -1).astype(np.float32)
    moves = np.maximum(np.count_nonzero(signs, axis=1), 1)
    agreement = signs @ signs.T / np.sqrt(np.outer(moves, moves))
    is_same_class = smells[chosen, None] == smells[chosen]
    usual = np.median(agreement[~is_same_class]) if not is_same_class.all() else 1
    least = max(usual, 0) + np.maximum(_AGREEING, _CHANCES / np.sqrt(np.minimum.outer(moves, moves)))
    return chosen[np.argwhere(np.triu(is_same_class & (agreement > least), 1))]
