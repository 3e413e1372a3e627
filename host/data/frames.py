"""Data that is given in Python: one path or many, a data frame, or arrays."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from fuzzynose.data.sheets import NumberedRows, Sheet, sheet_under
from fuzzynose.errors import InputError

AnyPath = str | PathLike[str]

_BLOCK_ROWS = 4096


class Frame(Protocol):
    """What pandas' and Polars' data frames share."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, heading: Any, /) -> Any: ...


class Arrays(NamedTuple):
    """Columns of equal length, and their headings."""

    headings: Sequence[str]
    cells: Sequence[Any]

    @classmethod
    def of(cls, table: Any) -> "Arrays":
        """From a data frame, or from rows x columns, which are named x0, x1 and so on."""
        if all(isinstance(heading, str) for heading in getattr(table, "columns", [None])):
            if len(set(headings := list(table.columns))) < len(headings):
                raise InputError("Two columns of the data have the same name. Rename one.")
            return cls(headings, [np.asarray(table[heading]) for heading in headings])
        rows = np.asarray(table, dtype=None if hasattr(table, "shape") else object)
        if rows.ndim != 2:
            raise InputError(
                f"The data has the shape {rows.shape}. Give rows x inputs, a data frame or paths."
            )
        return cls([f"x{index}" for index in range(rows.shape[1])], list(rows.T))

    def with_column(self, heading: str, values: Any, argument: str) -> "Arrays":
        """It replaces a column of that heading. `argument` is the caller's name for `values`."""
        cells, rows = np.asarray(values), len(self.cells[0])
        if cells.shape != (rows,):
            raise InputError(
                f"{argument}: has the shape {cells.shape}. Give one value for each of {rows:,} rows."
            )
        columns = dict(zip(self.headings, self.cells, strict=True)) | {heading: cells}
        return Arrays(list(columns), list(columns.values()))

    def sheets(self) -> list[Sheet]:
        """As a file's would be, so that the same rules find the labels, the clock and the recordings."""

        def rows() -> NumberedRows:
            for first in range(0, len(self.cells[0]) if self.cells else 0, _BLOCK_ROWS):
                texts = (_texts(column[first : first + _BLOCK_ROWS]) for column in self.cells)
                yield from enumerate(zip(*texts, strict=True), first + 1)

        if sheets := sheet_under(self.headings, Path("the data"), "", rows):
            return sheets
        raise InputError("The data has no rows. Give some readings.")


Data = AnyPath | Iterable[AnyPath] | Frame | Arrays


def is_paths(data: Any) -> bool:
    """Whether it is one path or many, and not rows of readings."""
    if isinstance(data, str | PathLike | Iterator):
        return True
    is_flat = isinstance(data, Collection) and getattr(data, "ndim", 1) == 1 and not hasattr(data, "columns")
    return is_flat and isinstance(next(iter(data), ""), str | PathLike)


def as_given(data: Any) -> list[Path] | Arrays:
    if isinstance(data, str | PathLike):
        return [Path(data)]
    if is_paths(data):
        return [Path(each) for each in data]
    return data if isinstance(data, Arrays) else Arrays.of(data)


def _texts(cells: Any) -> list[str]:
    texts = cells.astype(str) if cells.dtype.kind == "M" else cells.tolist()
    return ["" if text in ("nan", "None", "<NA>", "NaT") else text for text in map(str, texts)]
