"""Readings in memory, and the choices that decide how files become them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat

from fuzzynose.schema import Frozen

UNLABELLED = -1

LabelSource = Literal["column", "folder", "file"]


class Column(Frozen):
    """One measured quantity."""

    name: str
    unit: str = ""
    categories: tuple[str, ...] = ()  # if any, a value is an index into them, or their count for a new one
    qualitative: bool = False  # asks for categories even if the column holds numbers


class Recipe(Frozen):
    """How to read DATA. What is left empty is worked out, and a model keeps the outcome."""

    label_column: str | None = None
    label_from: LabelSource | None = None
    recording_column: str | None = None
    columns: tuple[Column, ...] = ()
    period_s: PositiveFloat | None = None
    is_series: bool | None = None
    encoding: str | None = None  # of text files that are not Unicode

    # Requests, which the outcome folds into `columns`.
    hints: tuple[Column, ...] = ()  # a unit or `qualitative` for some columns, without choosing them
    unit: str = ""  # of every sensor that has none of its own
    with_climate: bool = False  # add the temperature and humidity columns

    # What the training files were like.
    header: tuple[str, ...] = ()  # names the columns of a file that has no header
    classes: tuple[str, ...] = ()
    tick_s: PositiveFloat | None = None  # the unit of a time column that states none

    @property
    def is_settled(self) -> bool:
        """Whether this is the outcome of an earlier reading, which other files need not follow."""
        return bool(self.header)


@dataclass(frozen=True)
class Dataset:
    """Rows grouped by recording, and in time order within each."""

    columns: tuple[Column, ...]
    values: NDArray[np.float64]  # rows x columns; NaN where missing
    classes: tuple[str, ...]  # sorted as text
    labels: NDArray[np.int16]  # index into classes, or UNLABELLED
    recordings: NDArray[np.int32]  # for each row; 0, 1, 2... never decreasing
    recording_names: Sequence[str]
    groups: NDArray[np.int32]  # for each recording; copies share a group, and so a fold
    is_series: bool = True  # False for a table of independent rows, where each row is a recording
    period_s: float | None = None
    recipe: Recipe = field(default_factory=Recipe)  # reads other files the same way
    file_order: NDArray[np.intp] | None = (
        None  # rows[file_order] is in the files' order; None if it already is
    )
    climate: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # left-out climate columns
    days: NDArray[np.int32] | None = None  # for each row, a code for its date where the files give one
    notes: tuple[str, ...] = ()  # for the user: what was chosen, left out or skipped, and why

    @property
    def starts(self) -> NDArray[np.bool_]:
        """True on the first row of each recording."""
        return np.diff(self.recordings, prepend=-1).astype(bool)

    @property
    def is_usable(self) -> NDArray[np.bool_]:
        """True on each row that has a label and at least one reading."""
        return np.asarray((self.labels != UNLABELLED) & np.isfinite(self.values).any(axis=1))

    def without(self, names: Collection[str]) -> "Dataset":
        """The same rows less the named columns, which the recipe then no longer asks for."""
        kept = [index for index, column in enumerate(self.columns) if column.name not in names]
        if len(kept) == len(self.columns):
            return self
        columns = tuple(self.columns[index] for index in kept)
        recipe = self.recipe.model_copy(update={"columns": columns})
        return replace(self, columns=columns, values=self.values[:, kept], recipe=recipe)
