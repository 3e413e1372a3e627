"""Data that is given in Python: one path or many, a data frame, or arrays."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from fuzzynose.data.sheets import NumberedRows, Sheet, sheet_under
from fuzzynose.errors import InputError
from fuzzynose.files import user_path

_BLOCK_ROWS = 4096


class Arrays(NamedTuple):
    """Columns of equal length, by their headings."""

    columns: dict[str, NDArray[Any]]
    is_named: bool = True  # if not, the headings are x0, x1 and so on

    @classmethod
    def of(cls, table: Any) -> "Arrays":
        """From a data frame, a dict of columns, or rows x columns."""
        if not (isinstance(table, Mapping) or hasattr(table, "columns")):
            rows = np.asarray(table, dtype=None if hasattr(table, "shape") else object)
            if rows.ndim != 2:
                raise InputError(
                    f"The data has the shape {rows.shape}. Give paths, one data frame, or rows x inputs."
                )
            return cls({f"x{index}": column for index, column in enumerate(rows.T)}, is_named=False)
        keys = list(getattr(table, "columns", table))
        columns = {key if isinstance(key, str) else f"x{key}": np.atleast_1d(table[key]) for key in keys}
        if len(columns) < len(keys) or len({column.shape for column in columns.values()}) != 1:
            raise InputError("The data needs columns of one length, each with a name of its own.")
        return cls(_index_columns(table) | columns, any(isinstance(key, str) for key in keys))

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def with_column(self, heading: str, values: Any, argument: str) -> "Arrays":
        """It replaces a column of that heading. `argument` is the caller's name for `values`."""
        if (cells := np.asarray(values)).shape != (self.rows,):
            raise InputError(
                f"{argument}: has the shape {cells.shape}. Give one value for each of {self.rows:,} rows."
            )
        return Arrays(self.columns | {heading: cells})

    def sheets(self) -> list[Sheet]:
        """As a file's would be, so that the same rules find the labels, the clock and the recordings."""

        def rows() -> NumberedRows:
            for first in range(0, self.rows, _BLOCK_ROWS):
                texts = (_texts(column[first : first + _BLOCK_ROWS]) for column in self.columns.values())
                yield from enumerate(zip(*texts, strict=True), first + 1)

        return sheet_under(list(self.columns), Path("the data"), "", rows)


def as_given(data: Any) -> list[Path] | Arrays:
    """Paths, if it is one or many; otherwise a table, which has rows."""
    data = [data] if isinstance(data, str | PathLike) else data
    is_table = isinstance(data, Arrays | Mapping) or len(getattr(data, "shape", ())) > 1
    if not is_table and isinstance(data, Iterable):
        data = list(data)
        if all(isinstance(each, str | PathLike) for each in data):
            return list(map(user_path, data))
    table = data if isinstance(data, Arrays) else Arrays.of(data)
    if not table.rows:
        raise InputError("The data has no rows. Give some readings.")
    return table


def _index_columns(frame: Any) -> dict[str, NDArray[Any]]:
    """Those levels of a pandas index that have a name, or hold times."""
    index = getattr(frame, "index", None)
    levels = [index.get_level_values(level) for level in range(index.nlevels)] if index is not None else []
    return {
        str(each.name or "time"): np.asarray(each) for each in levels if each.name or each.dtype.kind == "M"
    }


def _texts(cells: NDArray[Any]) -> list[str]:
    if cells.dtype.kind in "iuf":  # the same digits as str(), several times faster
        return to_json(cells.tolist())[1:-1].decode().split(",")
    texts = cells.astype(str) if cells.dtype.kind == "M" else cells.tolist()
    return ["" if text in ("nan", "None", "<NA>", "NaT") else text for text in map(str, texts)]
