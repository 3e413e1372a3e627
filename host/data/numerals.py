"""A column of cells as numbers."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from fuzzynose.data.arrays import Floats
from fuzzynose.data.cells import CellType, decimal_mark, kind_of, parse_number
from fuzzynose.data.units import is_unit

_FAR_OFF = 30  # about the square root of 1000, the factor by which a wrong mark changes a number
_GARBLED = re.compile(r"[-\d]*(?:[.,][-\d]*){2,}")
_QUANTITY = re.compile(r"\s*[-+]?[\d.,]*\d\s?([^\d\s.,]+)\s*")


def shared_unit(cells: Sequence[str]) -> str:
    """The known unit that follows most of a column's numbers, as in `23 ppm`; "" if there is none."""
    counted = [cell for cell in cells if any(map(str.isdigit, cell))]
    units = Counter(match[1] for match in map(_QUANTITY.fullmatch, counted) if match)
    return next((unit for unit, count in units.items() if 2 * count > len(counted) and is_unit(unit)), "")


def without_unit(cell: str, unit: str) -> str:
    """Removes the unit from a number or missing value; any other cell is unchanged."""
    bare = cell.rstrip().removesuffix(unit).rstrip()
    return bare if unit and bare and kind_of(bare) is not CellType.TEXT else cell


def likelier_mark(cell: str, others: Iterable[float | None]) -> str | None:
    """The decimal mark with which a cell such as 1.021 fits the other values of its column, if it has any."""
    sizes = [abs(other) for other in others if other and math.isfinite(other)]
    if not sizes:
        return None
    own, other = ".," if "." in cell else ",."
    is_count = max(sizes) >= 100 and all(size.is_integer() for size in sizes)
    return other if is_count or abs(parse_number(cell, other) or 0) < _FAR_OFF * max(sizes) else own


def parse_numbers(cells: Sequence[str], decimal: str) -> tuple[Floats, list[int]]:
    """The numbers, and the positions of the cells that are not numbers or gaps, which become NaN.

    With `decimal` "?", a cell such as 1,234 is one of those.
    """
    joined = "\0".join(cells)
    if "_" not in joined and ("." if decimal == "," else ",") not in joined:
        with suppress(ValueError):
            plain = joined.replace(",", ".").split("\0") if decimal == "," else cells
            return np.array([cell or "nan" for cell in plain], dtype=np.float64), []
    parsed = {cell: parse_number(cell, "," if decimal == "," else ".") for cell in set(cells)}
    foreign = "." if decimal == "," else ","
    doubtful = {cell for cell in parsed if foreign in cell and decimal_mark(cell) == "?"}
    if doubtful:
        others = (number for cell, number in parsed.items() if cell not in doubtful)
        mark = None if decimal == "?" else likelier_mark(min(doubtful), others) or decimal
        parsed |= {cell: parse_number(cell, mark) if mark else None for cell in doubtful}
    numbers = [parsed[cell] for cell in cells]
    return np.array(numbers, dtype=np.float64), [i for i, number in enumerate(numbers) if number is None]


def is_garbled(cell: str) -> bool:
    """Whether it is like 0.90.9067: two numbers merged when a serial line dropped bytes."""
    return _GARBLED.fullmatch(cell.strip()) is not None


def not_a_number(place: str, line: int, column: str, cell: str) -> str:
    cause = "is not a number. Correct it, or empty the cell"
    if parse_number(cell) is not None:
        cause = "could have a decimal comma or a thousands mark. Save the numbers without commas"
    return f'{place}, line {line}, column {column}: "{cell.strip()[:40]}" {cause}.'
