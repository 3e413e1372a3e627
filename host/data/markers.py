"""Negative numbers that stand for a missing reading, such as -200. model/markers.py finds overflows."""

from collections.abc import Sequence

import numpy as np

from fuzzynose.data.cells import CellType
from fuzzynose.data.parts import Part, column_numbers
from fuzzynose.data.tally import Tally

_FAR = 3  # times the span of the other values
_LEAST_LEVELS = 4  # a column with fewer other values may hold codes, of which -1 can be a valid one
_SAMPLE_ROWS = 100_000


def find_markers(parts: Sequence[Part]) -> tuple[float, ...]:
    """Negative minima that are far below a column's other values, or occur in several sensors at once."""
    first = parts[0]
    markers: set[float] = set()
    rows_of: dict[float, set[int]] = {}
    for index, name in enumerate(first.roles.names):
        is_measured = index not in first.roles.reasons and first.table.columns[index].kind is CellType.NUMBER
        numbers = column_numbers(parts, name) if is_measured else None
        if numbers is None or not (lowest := float(np.fmin.reduce(numbers))) < 0:
            continue
        others, rows = numbers[numbers > lowest], np.flatnonzero(numbers == lowest)
        if len(np.unique(others[:: 1 + len(others) // _SAMPLE_ROWS])) < _LEAST_LEVELS:
            continue
        gap, span = float(others.min()) - lowest, float(others.max()) - float(others.min())
        is_apart = others.min() >= 0 and gap > 1
        is_shared = is_apart and rows_of.setdefault(lowest, set()).intersection(rows[:_SAMPLE_ROWS].tolist())
        if is_shared or (gap > _FAR * span and len(rows) > 1):
            markers.add(lowest)
        elif is_apart:
            rows_of[lowest].update(rows[:_SAMPLE_ROWS].tolist())
    return tuple(sorted(markers))


def blank_markers(parts: Sequence[Part], markers: Sequence[float], tally: Tally) -> None:
    """Replace the markers with NaN, in the columns whose minimum they are."""
    for part in parts if markers else ():
        for index, cells in enumerate(part.table.columns):
            is_measured = cells.kind is CellType.NUMBER and index not in part.roles.reasons
            if is_measured and (lowest := np.fmin.reduce(cells.numbers)) in markers:
                cells.numbers[cells.numbers == lowest] = np.nan
                tally.note(f"The number {lowest:g} was taken to mean a missing reading.")
