"""Readings in memory, and the choices that decide how files become them."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fuzzynose.schema import Frozen

UNLABELLED = -1


class Column(Frozen):
    """One measured quantity."""

    name: str
    unit: str = ""
    categories: tuple[str, ...] = ()  # if any, a value is an index into them, or their count for a new one


class Recipe(Frozen):
    """How to read DATA. What is left empty is worked out, and a model keeps the outcome."""

    label_column: str | None = None
    label_from: Literal["column", "folder", "file"] | None = None
    recording_column: str | None = None
    columns: tuple[Column, ...] = ()
    period_s: float | None = None


@dataclass(frozen=True)
class Dataset:
    """Rows grouped by recording, and in time order within each."""

    columns: tuple[Column, ...]
    values: NDArray[np.float64]  # rows x columns; NaN where missing
    classes: tuple[str, ...]  # sorted as text
    labels: NDArray[np.int16]  # index into classes, or UNLABELLED
    recordings: NDArray[np.int32]  # for each row; 0, 1, 2... never decreasing
    recording_names: tuple[str, ...]
    groups: NDArray[np.int32]  # for each recording; copies share a group, and so a fold
    is_series: bool = True  # False for a table of independent rows, where each row is a recording
    period_s: float | None = None
    recipe: Recipe = field(default_factory=Recipe)  # reads other files the same way
    file_order: NDArray[np.intp] | None = None  # rows[file_order] is in the files' order; None if it already is
    climate: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # left-out climate columns
    days: NDArray[np.int32] | None = None  # for each row, a code for its date where the files give one
    notes: tuple[str, ...] = ()  # for the user: what was chosen, left out or skipped, and why

    @property
    def starts(self) -> NDArray[np.bool_]:
        """True on the first row of each recording."""
        return np.diff(self.recordings, prepend=-1) != 0
