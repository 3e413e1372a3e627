"""The base-2 logarithm of an integer, from a table of 33 entries."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

LOG_BITS = 10  # of fraction
STEPS_PER_LN = (1 << LOG_BITS) / math.log(2)
DECADE = round(STEPS_PER_LN * math.log(10))
LOG_TABLE = np.rint(np.log2(1 + np.arange(33) / 32) * (1 << LOG_BITS)).astype(np.int32)


@cache
def _logarithms() -> NDArray[np.int16]:
    values = np.maximum(np.arange(1 << 16), 1)
    exponent = np.frexp(values)[1] - 1
    normal = values << (15 - exponent)
    index, fraction = (normal >> 10) & 31, (normal >> 2) & 255
    within = LOG_TABLE[index] + ((np.diff(LOG_TABLE)[index] * fraction) >> 8)
    return np.asarray((exponent << LOG_BITS) + within, dtype=np.int16)


def log2(values: NDArray[np.int32]) -> NDArray[np.int16]:
    """1024 log2(value), with the value first clamped to 1..65535."""
    return _logarithms().take(values, mode="clip")


def wide_log2(wholes: NDArray[np.float64]) -> NDArray[np.int32]:
    """The same for whole numbers of up to 32 bits, from their highest 16."""
    dropped = np.maximum(np.frexp(wholes)[1] - 16, 0)
    return np.asarray(log2(np.ldexp(wholes, -dropped).astype(np.int32)) + (dropped << LOG_BITS))


def wide_exp2(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The least whole number from 1 whose `wide_log2` is at least this."""
    dropped = np.maximum(logarithms // (1 << LOG_BITS) - 15, 0).astype(np.int32)
    highest = np.searchsorted(_logarithms()[1:], logarithms - (dropped << LOG_BITS)) + 1.0
    return np.asarray(np.ldexp(highest, dropped))
