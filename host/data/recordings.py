"""Cutting rows into recordings: by file or id, joined where time runs on, and in time order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import overload

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.parts import Part
from fuzzynose.data.table import Codes, Floats
from fuzzynose.data.tally import Tally, listed
from fuzzynose.text import counted

_RUN_ON_STEPS = 2.5  # a file that starts within so many periods of another's end continues it


@dataclass(frozen=True)
class Recordings:
    names: Sequence[str]
    codes: Codes  # for each row, once it is in order
    order: NDArray[np.intp] | None = None  # the files' rows in that order; None if they already are


class _RowNames(Sequence[str]):
    """The file and line of each row, spelled out only when asked for."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._places = [part.sheet.place for part in parts]
        self._ends = np.cumsum([len(part) for part in parts])
        self._lines = np.concatenate([part.table.lines for part in parts])

    def __len__(self) -> int:
        return len(self._lines)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return f"{self._places[np.searchsorted(self._ends, rows, 'right')]}, line {self._lines[rows]}"


def one_a_row(parts: Sequence[Part]) -> Recordings:
    names = _RowNames(parts)
    return Recordings(names, np.arange(len(names), dtype=np.int32))


def time_order(part: Part, tally: Tally) -> NDArray[np.intp] | None:
    """The rows by recording, and by time if they are shuffled or newest first; None if they already are."""
    ids = part.recordings.codes if part.recordings else np.zeros(len(part), np.int32)
    order = np.argsort(ids, kind="stable") if (np.diff(ids) < 0).any() else None
    if part.clock is None:
        return order
    rows = slice(None) if order is None else order
    is_within = np.diff(ids[rows]) == 0
    steps = np.diff(part.clock[rows])[is_within]
    if np.count_nonzero(steps < 0) <= max(len(steps) / 4, 1):
        return order
    by_time = np.lexsort((part.clock, ids))
    if np.mean(np.diff(part.clock[by_time])[is_within] == 0) > 0.1:
        return order  # the clock restarts often, so it does not order the rows
    tally.note("Rows that were out of order were sorted by time.")
    return by_time


def ordered_rows(
    parts: Sequence[Part], orders: Sequence[NDArray[np.intp] | None], sequence: Sequence[int]
) -> NDArray[np.intp] | None:
    """The rows of the parts in this sequence, each part's in its order; None if they already are."""
    if list(sequence) == sorted(sequence) and all(order is None for order in orders):
        return None
    starts = np.cumsum([0, *map(len, parts)])
    return np.concatenate(
        [starts[i] + (np.arange(len(parts[i])) if (o := orders[i]) is None else o) for i in sequence]
    )


def clock_steps(part: Part, order: NDArray[np.intp] | None) -> Floats:
    """From each row to the next of its recording, in the clock's unit."""
    if part.clock is None:
        return np.empty(0)
    rows = slice(None) if order is None else order
    steps = np.diff(part.clock[rows])
    return steps[np.diff(part.recordings.codes[rows]) == 0] if part.recordings else steps


def find_recordings(
    parts: Sequence[Part], orders: Sequence[NDArray[np.intp] | None], period_s: float | None, tally: Tally
) -> Recordings:
    chains = _chains(parts, period_s)
    names: list[str] = []
    codes = []
    for chain in chains:
        part, order = parts[chain[0]], orders[chain[0]]
        if part.recordings:
            ids = part.recordings.codes if order is None else part.recordings.codes[order]
            is_start = np.diff(ids, prepend=-1) != 0
            codes.append(np.cumsum(is_start, dtype=np.int32) + (len(names) - 1))
            prefix = f"{part.sheet.place}, " if len(parts) > 1 else ""
            column = part.recording_column
            names += [f"{prefix}{column or 'run'} {part.recordings.texts[code]}" for code in ids[is_start]]
            source = f'the column "{column}"' if column else "where the clock starts afresh or pauses"
            tally.note(f"Recordings come from {source}.")
        else:
            codes.append(np.full(sum(len(parts[index]) for index in chain), len(names), np.int32))
            names.append(listed((parts[index].sheet.place for index in chain), 1))
    if joined := [chain for chain in chains if len(chain) > 1]:
        tally.note(
            f"{counted(sum(map(len, joined)), 'file')} whose time stamps run on were joined into "
            f"{counted(len(joined), 'recording')}."
        )
    sequence = [index for chain in chains for index in chain]
    return Recordings(tuple(names), np.concatenate(codes), ordered_rows(parts, orders, sequence))


def _chains(parts: Sequence[Part], period_s: float | None) -> list[list[int]]:
    """Lists of parts, each of which runs on from the one before."""
    spans = np.full((len(parts), 2), np.nan)
    for index, part in enumerate(parts):
        if part.clock is not None and part.tick_s and not part.recordings:
            spans[index] = np.fmin.reduce(part.clock) * part.tick_s, np.fmax.reduce(part.clock) * part.tick_s
    reach = _RUN_ON_STEPS * (period_s or 0)
    following = {a: b for a, b in pairwise(range(len(parts))) if 0 < spans[b, 0] - spans[a, 1] <= reach}
    # Files that are not neighbours by name are joined only where there is no other candidate.
    heads = np.setdiff1d(np.flatnonzero(~np.isnan(spans[:, 0])), list(following.values()))
    heads = heads[np.argsort(spans[heads, 0])]
    claims: dict[int, list[int]] = {}
    for tail in set(range(len(parts))) - following.keys():
        low, high = np.searchsorted(spans[heads, 0], [spans[tail, 1], spans[tail, 1] + reach], "right")
        if high - low == 1:
            claims.setdefault(int(heads[low]), []).append(tail)
    following |= {tails[0]: head for head, tails in claims.items() if len(tails) == 1}
    return chains_of(following, len(parts))


def chains_of(following: Mapping[int, int], count: int) -> list[list[int]]:
    """Each of `count` things in one list, after the one that it follows. A ring opens at its lowest."""
    left, heads = set(range(count)), set(range(count)) - set(following.values())
    chains = []
    for index in (*sorted(heads), *range(count)):
        chain = []
        while index in left:
            left.remove(index)
            chain.append(index)
            index = following.get(index, -1)
        chains += [chain] if chain else []
    return sorted(chains)
