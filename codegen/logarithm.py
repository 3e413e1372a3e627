"""The base-2 logarithm of a 16-bit integer, from a table of 33 entries."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array

LOG_BITS = 10  # of fraction
LOG_TABLE = np.rint(np.log2(1 + np.arange(33) / 32) * (1 << LOG_BITS)).astype(np.int32)


@cache
def _logarithms() -> Int16Array:
    values = np.maximum(np.arange(1 << 16), 1)
    exponent = np.frexp(values)[1] - 1
    normal = values << (15 - exponent)
    index, fraction = (normal >> 10) & 31, (normal >> 2) & 255
    within = LOG_TABLE[index] + ((np.diff(LOG_TABLE)[index] * fraction) >> 8)
    return np.asarray((exponent << LOG_BITS) + within, dtype=np.int16)


def log2(values: NDArray[np.int32]) -> Int16Array:
    """1024 log2(value), with the value first clamped to 1..65535."""
    return _logarithms().take(values, mode="clip")
