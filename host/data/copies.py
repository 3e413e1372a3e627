"""Finding recordings that are copies of one another, so that they can share a fold."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.table import Codes, Floats

_MIX = np.uint64(0x9E3779B97F4A7C15)
_WINDOW = 16  # rows at a recording's start that are looked for in the others; a power of two
_SAME_SHARE = 0.8  # of the rows that follow; a copy may have been edited here and there
_LEAST_DISTINCT_ROWS = 50  # in a table with fewer, equal rows are to be expected


def _mix(hashes: NDArray[np.uint64], more: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed: NDArray[np.uint64] = hashes * _MIX + more
    mixed ^= mixed >> np.uint64(29)
    mixed *= _MIX
    mixed ^= mixed >> np.uint64(32)
    return mixed


def _row_hashes(values: Floats) -> NDArray[np.uint64]:
    hashes = np.zeros(len(values), np.uint64)
    for start in range(0, len(values), 1 << 14):
        rows = slice(start, start + (1 << 14))
        for column in values[rows].view(np.uint64).T:
            hashes[rows] = _mix(hashes[rows], column)
    return hashes


def _numbered(keys: NDArray[np.generic]) -> Codes:
    """Equal keys get equal numbers, in order of first appearance."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first)).astype(np.int32)[inverse]


def group_rows(values: Floats) -> Codes:
    """The group of each row of a table."""
    groups = _numbered(_row_hashes(values))
    is_chance = groups.max() + 1 < _LEAST_DISTINCT_ROWS
    return np.arange(len(values), dtype=np.int32) if is_chance else groups


def group_recordings(values: Floats, recordings: Codes) -> Codes:
    """The group of each recording: it joins one that is the same, or in which its rows are found again."""
    hashes = _row_hashes(values)
    starts = np.flatnonzero(np.diff(recordings, prepend=-1))
    ends = np.append(starts[1:], len(hashes))
    groups = _numbered(np.array([hash(rows.tobytes()) for rows in np.split(hashes, starts[1:])]))
    windows = hashes
    for shift in 1 << np.arange(_WINDOW.bit_length() - 1):
        windows = _mix(windows[:-shift], windows[shift:])
    openings = {
        int(windows[start]): recordings[start]
        for start in starts[ends - starts >= _WINDOW]
        if len(set(hashes[start : start + _WINDOW])) > _WINDOW // 2
    }
    hits = np.flatnonzero(np.isin(windows, np.array(list(openings), np.uint64)))
    for (whole, piece), row in {(recordings[r], openings[int(windows[r])]): r for r in hits[::-1]}.items():
        length = min(ends[whole] - row, ends[piece] - starts[piece])
        is_same = hashes[row : row + length] == hashes[starts[piece] :][:length]
        if length >= _WINDOW and is_same.mean() > _SAME_SHARE:
            groups[groups == groups[whole]] = groups[piece]
    return _numbered(groups)
