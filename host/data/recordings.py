"""Dividing rows into recordings by file or id, joining consecutive files, and sorting by time."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import overload

import numpy as np

from fuzzynose.data.arrays import Codes, Indexes
from fuzzynose.data.parts import Part
from fuzzynose.data.tally import Tally, listed
from fuzzynose.data.times import usual_step
from fuzzynose.text import counted

_JOIN_STEPS = 2.5  # a file that starts within so many periods of another's end continues it


# Their names; for each row, once in order, its recording; and the files' rows in that order.
Recordings = tuple[Sequence[str], Codes, Indexes | slice]


class _RowNames(Sequence[str]):
    """The file and line of each row, formatted on demand."""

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
    return names, np.arange(len(names), dtype=np.int32), slice(None)


def sort_by_time(part: Part, tally: Tally) -> None:
    """Set its `order`, by recording and also by time if rows are shuffled or newest first, and its `step`."""
    ids = part.ids
    part.order = np.argsort(ids, kind="stable") if (np.diff(ids) < 0).any() else None
    if part.clock is None:
        return
    rows = slice(None) if part.order is None else part.order
    is_within = np.diff(ids[rows]) == 0
    steps = np.diff(part.clock[rows])[is_within]
    if np.count_nonzero(steps < 0) > max(len(steps) / 4, 1):
        by_time = np.lexsort((part.clock, ids))
        sorted_steps = np.diff(part.clock[by_time])[is_within]
        if np.mean(sorted_steps == 0) <= 0.1:  # a clock that restarts often does not order the rows
            tally.note("Rows that were out of order were sorted by time.")
            part.order, steps = by_time, sorted_steps
    part.step = usual_step(steps)


def ordered_rows(parts: Sequence[Part], sequence: Sequence[int]) -> Indexes | slice:
    """The rows of the parts in this sequence, each part's in its `order`; a slice if no row moves."""
    if list(sequence) == sorted(sequence) and all(part.order is None for part in parts):
        return slice(None)
    starts = np.cumsum([0, *map(len, parts)])
    orders = [np.arange(len(part)) if part.order is None else part.order for part in parts]
    return np.concatenate([starts[index] + orders[index] for index in sequence])


def find_recordings(parts: Sequence[Part], period_s: float | None, tally: Tally) -> Recordings:
    chains = _chains(parts, period_s)
    names: list[str] = []
    codes = []
    for chain in chains:
        part = parts[chain[0]]
        if part.recordings:
            ids = part.ids if part.order is None else part.ids[part.order]
            is_start = np.diff(ids, prepend=-1) != 0
            codes.append(np.cumsum(is_start, dtype=np.int32) + (len(names) - 1))
            prefix = f"{part.sheet.place}, " if len(parts) > 1 else ""
            column = part.recording_column
            names += [f"{prefix}{column or 'run'} {part.recordings.texts[code]}" for code in ids[is_start]]
            source = f'the column "{column}"' if column else "where the clock restarts or pauses"
            tally.note(f"Recordings come from {source}.")
        else:
            codes.append(np.full(sum(len(parts[index]) for index in chain), len(names), np.int32))
            names.append(listed((parts[index].sheet.place for index in chain), 1))
    note_joined(chains, "with consecutive time stamps", tally)
    sequence = [index for chain in chains for index in chain]
    return tuple(names), np.concatenate(codes), ordered_rows(parts, sequence)


def note_joined(chains: Sequence[Sequence[int]], why: str, tally: Tally) -> None:
    if joined := [len(chain) for chain in chains if len(chain) > 1]:
        files, recordings = counted(sum(joined), "file"), counted(len(joined), "recording")
        tally.note(f"{files} {why} were joined into {recordings}.")


def _chains(parts: Sequence[Part], period_s: float | None) -> list[list[int]]:
    """Lists of parts, in which each part's time stamps continue those of the one before."""
    spans = np.full((len(parts), 2), np.nan)
    for index, part in enumerate(parts):
        if part.clock is not None and part.tick_s and not part.recordings:
            spans[index] = np.fmin.reduce(part.clock) * part.tick_s, np.fmax.reduce(part.clock) * part.tick_s
    reach = _JOIN_STEPS * (period_s or 0)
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
    """Splits range(count) into chains along `following`. A cycle starts at its lowest member."""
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
