"""A column of cells as numbers."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.cells import decimal_mark, parse_number

_GARBLED = re.compile(r"[-\d]*(?:[.,][-\d]*){2,}")


def likelier_mark(cell: str, others: Iterable[float]) -> str | None:
    """The decimal mark that puts a cell such as 1.021 nearest in size to one of its column's other values."""
    sizes = [math.log(abs(other)) for other in others if 0 < abs(other) < math.inf]

    def distance(mark: str) -> float:
        size = math.log(abs(parse_number(cell, mark) or 1))
        return min(abs(size - other) for other in sizes)

    return min(".,", key=distance) if sizes else None


def parse_numbers(cells: Sequence[str], decimal: str) -> tuple[NDArray[np.float64], list[int]]:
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
        others = sorted(
            abs(n) for cell, n in parsed.items() if cell not in doubtful and n and math.isfinite(n)
        )
        others = others[:: len(others) // 32 + 1]
        for cell in doubtful:
            mark = None if decimal == "?" else likelier_mark(cell, others) or decimal
            parsed[cell] = parse_number(cell, mark) if mark else None
    numbers = [parsed[cell] for cell in cells]
    return np.array(numbers, dtype=np.float64), [i for i, number in enumerate(numbers) if number is None]


def is_garbled(cell: str) -> bool:
    """Such as 0.90.9067, which a serial line makes of two numbers when it drops bytes."""
    return _GARBLED.fullmatch(cell.strip()) is not None


def not_a_number(place: str, line: int, column: str, cell: str) -> str:
    cause = "is not a number. Correct it, or empty the cell"
    if parse_number(cell) is not None:
        cause = "could have a decimal comma or a thousands mark. Save the numbers without commas"
    return f'{place}, line {line}, column {column}: "{cell.strip()[:40]}" {cause}.'
