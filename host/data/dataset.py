"""Readings in memory, and the choices that decide how files become them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat

from fuzzynose.schema import Frozen
from fuzzynose.text import counted

UNLABELLED = -1
SHORTEST_STREAM = 16  # rows; shorter recordings get no running features

_Scalar = TypeVar("_Scalar", bound=np.generic)

LabelSource = Literal["column", "folder", "file"]


class Column(Frozen):
    """One measured quantity."""

    name: str
    unit: str = ""
    categories: tuple[str, ...] = ()  # if any, a value is an index into them, or their count for a new one
    qualitative: bool = False  # asks for categories even if the column holds numbers


class Recipe(Frozen):
    """How to read DATA. Empty fields are inferred, and a model stores the completed recipe."""

    label_column: str | None = None
    label_from: LabelSource | None = None
    label_pattern: str | None = None  # a regular expression that finds the class in a file's name
    recording_column: str | None = None
    columns: tuple[Column, ...] = ()
    period_s: PositiveFloat | None = None
    is_series: bool | None = None
    encoding: str | None = None  # of text files that are not Unicode

    # Requests, which the completed recipe has applied to `columns`.
    hints: tuple[Column, ...] = ()  # a unit or `qualitative` for some columns, without choosing them
    unit: str = ""  # of every sensor that has none of its own
    with_climate: bool = False  # add the temperature and humidity columns

    # What the training files were like.
    header: tuple[str, ...] = ()  # names the columns of a file that has no header
    classes: tuple[str, ...] = ()
    tick_s: PositiveFloat | None = None  # the unit of a time column that states none
    count_column: str | None = None  # a clock or row number that was recognised by its values, not its name
    markers: tuple[float, ...] = ()  # numbers that stand for a missing reading

    @property
    def is_settled(self) -> bool:
        """Whether an earlier reading completed it. Later files may lack some of what it names."""
        return bool(self.header)


@dataclass(frozen=True, repr=False)
class Dataset:
    """Rows grouped by recording, and in time order within each."""

    columns: tuple[Column, ...]
    values: NDArray[np.float64]  # rows x columns; NaN where missing
    classes: tuple[str, ...]  # sorted as text
    labels: NDArray[np.int16]  # index into classes, or UNLABELLED
    recordings: NDArray[np.int32]  # for each row; 0, 1, 2... never decreasing
    recording_names: Sequence[str]
    groups: NDArray[np.int32]  # for each recording; those measured together share a group, and so a fold
    is_series: bool = True  # False for a table of independent rows, where each row is a recording
    period_s: float | None = None
    recipe: Recipe = field(default_factory=Recipe)  # reads other files the same way
    file_order: NDArray[np.intp] | None = (
        None  # rows[file_order] is in the files' order; None if it already is
    )
    climate: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # left-out climate columns
    days: NDArray[np.int32] | None = None  # for each row, a code that rises with its date, or -1
    restarts: tuple[int, ...] = ()  # in a recording of parallel sensors, the first row of each later one
    notes: tuple[str, ...] = ()  # for the user: what was chosen, left out or skipped, and why
    cautions: tuple[str, ...] = ()  # why no accuracy that is measured on these rows can be trusted
    question: str | None = None  # what the user must answer before a model is trained

    def __repr__(self) -> str:
        counts = (len(self.labels), "row"), (len(self.columns), "input"), (len(self.classes), "class")
        return f"<Dataset: {'; '.join(counted(*each) for each in counts)}>"

    @property
    def starts(self) -> NDArray[np.bool_]:
        """True on each row where running features are reset: the first of a recording, or a restart."""
        starts = np.diff(self.recordings, prepend=-1).astype(bool)
        starts[list(self.restarts)] = True
        return starts

    @property
    def firsts(self) -> NDArray[np.intp]:
        """The first row of each recording."""
        return np.flatnonzero(np.diff(self.recordings, prepend=-1))

    @property
    def smells(self) -> NDArray[np.int16]:
        """For each recording, its label; of several, such as clean air and a smell, the rarest."""
        return rarest_labels(self.recordings, self.labels)

    @property
    def is_usable(self) -> NDArray[np.bool_]:
        """True on each row that has a label and at least one reading."""
        return np.asarray((self.labels != UNLABELLED) & np.isfinite(self.values).any(axis=1))

    def without(self, names: Collection[str]) -> "Dataset":
        """The same rows without the named columns, which also leave the recipe."""
        kept = [index for index, column in enumerate(self.columns) if column.name not in names]
        if len(kept) == len(self.columns):
            return self
        columns = tuple(self.columns[index] for index in kept)
        recipe = self.recipe.model_copy(update={"columns": columns})
        return replace(self, columns=columns, values=self.values[:, kept], recipe=recipe)

    def in_order(self, rows: NDArray[_Scalar]) -> NDArray[_Scalar]:
        """Reorders rows from the files' order to the Dataset's."""
        if self.file_order is None:
            return rows
        ordered = np.empty_like(rows)
        ordered[self.file_order] = rows
        return ordered


def groups_in_class(groups: NDArray[np.integer], labels: NDArray[np.int16]) -> NDArray[np.intp]:
    """From each row's group and label, the number of groups with each label; the last entry is 0."""
    return np.bincount(_pairs(groups, labels)[1], minlength=labels.max() + 2)


def rarest_labels(groups: NDArray[np.integer], labels: NDArray[np.int16]) -> NDArray[np.int16]:
    """From each row's group and label, each group's label; of several, the one in fewest groups."""
    of_pair, label_of_pair = _pairs(groups, labels)
    commonest_first = np.argsort(-np.bincount(label_of_pair)[label_of_pair], kind="stable")
    rarest = np.full(groups.max() + 1, UNLABELLED, np.int16)
    rarest[of_pair[commonest_first]] = label_of_pair[commonest_first]
    return rarest


def _pairs(
    groups: NDArray[np.integer], labels: NDArray[np.int16]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    is_new = (labels != UNLABELLED) & np.append(True, (np.diff(groups) != 0) | (np.diff(labels) != 0))
    pairs = np.unique(groups[is_new].astype(np.int64) << 16 | labels[is_new])
    return pairs >> 16, pairs & 0xFFFF
