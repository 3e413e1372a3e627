"""How a table's columns become LAMDA's features: text as categories, `_lo`/`_hi` pairs as intervals."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.lamda.adequacy import Floats
from fuzzynose.errors import InputError

Key = int | str  # a column's position, or its name in a data frame
T = TypeVar("T")


def position_of(key: Key, names: Sequence[str], parameter: str) -> int:
    if isinstance(key, Integral) and 0 <= int(key) < len(names):
        return int(key)
    if isinstance(key, str) and key in names:
        return names.index(key)
    raise InputError(
        f"{parameter}: there is no column {key!r}. Give a name, or a position under {len(names)}."
    )


def by_column(
    setting: T | Sequence[T] | Mapping[Key, T] | None, names: Sequence[str], parameter: str
) -> dict[int, Any]:
    """Spread a setting for all columns, for each, or for some."""
    if setting is None:
        return {}
    if isinstance(setting, Mapping):
        return {position_of(key, names, parameter): value for key, value in setting.items()}
    values = np.asarray(setting, dtype=object)
    if values.shape not in ((), (len(names),)):
        raise InputError(
            f"{parameter}: has {values.size} values. Give one, or one for each of {len(names)} columns."
        )
    return dict(enumerate(np.broadcast_to(values, len(names))))


def is_text(cells: NDArray[Any]) -> bool:
    """True if the column has words and no numbers."""
    if cells.dtype.kind not in "OU":
        return False
    kinds = {isinstance(cell, str) and not _is_number(cell) for cell in cells if not _is_missing(cell)}
    return kinds == {True}


def words_of(cells: NDArray[Any]) -> set[str]:
    return {str(cell) for cell in cells if not _is_missing(cell)}


def as_numbers(table: NDArray[Any], categories: Mapping[int, Sequence[str]], names: Sequence[str]) -> Floats:
    """NaN where missing; a word becomes its index in `categories`, or their count if it is new."""
    if table.dtype.kind not in "OU" and not categories:
        return table.astype(np.float64, copy=False)
    numbers = np.empty(table.shape, order="F")
    for column, cells in enumerate(table.T):
        codes = {word: code for code, word in enumerate(categories.get(column, ()))}
        try:
            numbers[:, column] = [
                np.nan if _is_missing(cell) else codes.get(str(cell), len(codes)) if codes else float(cell)
                for cell in cells.tolist()
            ]
        except ValueError as error:
            raise InputError(
                f"column {names[column]}: {error}. Use NaN for a missing value, or make it qualitative."
            ) from error
    return numbers


def _is_missing(cell: object) -> bool:
    # pandas' NA cannot be compared, and pandas is not a dependency.
    return cell is None or type(cell).__name__ == "NAType" or cell != cell or cell == ""


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
