"""Array types and small operations that the readers share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
LabelCodes = NDArray[np.int16]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


def coded(cells: Sequence[object]) -> Codes:
    """A number for each distinct cell, in order of first appearance."""
    codes: dict[object, int] = {}
    return np.fromiter((codes.setdefault(cell, len(codes)) for cell in cells), np.int32, len(cells))


def distinct_pairs(first: Codes, second: Codes) -> int:
    """How many different combinations the rows have. Codes may be -1."""
    return len(np.unique(first.astype(np.int64) << 32 | second + 1))


def first_of_each(codes: Codes) -> Indexes:
    """Where each distinct code first appears, in the order of the codes."""
    return np.unique(codes, return_index=True)[1]
