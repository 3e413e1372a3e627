"""The fixed-point formats of LAMDA, and the tables that Python and C share.

position    a value within its training range: 0..ONE. Taught classes reach further, to +-REACH.
membership  0..FULL_SCORE.
cost        -log2(membership) in 4096ths: 0..MAX_COST. Products of memberships are sums of costs.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import FULL_SCORE
from fuzzynose.codegen.lamda import adequacy

Integers = NDArray[np.int64]

ONE = 65534  # leaves a 16-bit value free to mark a missing position
STRICTEST = 65535  # an exigency of 1
REACH = 1 << 21
MIN_WIDTH = round(adequacy.MIN_WIDTH * ONE)
MAX_WIDTH = int(adequacy.MAX_WIDTH * ONE)
MIN_RHO = round(adequacy.MIN_RHO * ONE)
MAX_COST = 15 << 12
MAX_GAUSSIAN_COST = 512 << 12  # in a product
NEVER = 1 << 30  # more than the cost of any product
TOP_RANK = (1 << 31) - 1

# Bits of a quotient. Each one costs an AVR time, and only a product adds up their errors.
QUOTIENT_BITS = {"minmax": 11, "probabilistic": 14}

POWERS = np.rint(32768 * 2 ** -(np.arange(17) / 16)).astype(np.int64)
LOGARITHMS = np.rint(4096 - 4096 * np.log2(1 + np.arange(65) / 64)).astype(np.int64)
# Half the overlap of two triangles that cross, by their distance in 256ths of their summed half-widths.
_CLOSENESS = np.linspace(1, 0, 257)
OVERLAPS = np.rint(16384 * _CLOSENESS**2 / (2 - _CLOSENESS**2)).astype(np.int64)


def _interpolate(table: Integers, at: Integers) -> Integers:
    """`table` falls, and `at` is in 256ths of an entry."""
    start = table[at >> 8]
    return np.asarray(start - ((start - table[(at >> 8) + 1]) * (at & 255) + 128 >> 8))


def _costs() -> Integers:
    value = np.arange(1, FULL_SCORE + 2)
    doublings = 16 - np.frexp(value)[1].astype(np.int64)
    return (doublings - 1 << 12) + _interpolate(LOGARITHMS, (value << doublings >> 1) & 0x3FFF)


def _memberships() -> Integers:
    cost = np.arange(MAX_COST + 1)
    return (_interpolate(POWERS, cost & 0xFFF) >> (cost >> 12)) - 1


# Every result of the C's cost_of and membership_of, and of its overlaps interpolated.
COST_OF = _costs().astype(np.uint16)
MEMBERSHIP_OF = _memberships().astype(np.uint16)
OVERLAP_AT = _interpolate(OVERLAPS, np.arange(65536)).astype(np.uint16)


def binomial_costs(centres: Integers) -> tuple[Integers, Integers]:
    """The cost at the end nearer the centre, and its rise to the other end: odd if that is at 0."""
    half = np.maximum(np.minimum(centres, ONE - centres), MIN_RHO) >> 1
    least = COST_OF[FULL_SCORE - half].astype(np.int64)
    return least, (COST_OF[half - 1] - least) & ~1 | (centres > ONE // 2)


def gaussian_sharpness(sigmas: Integers) -> Integers:
    """A distance times this is the square root of its cost, with 25 bits of fraction."""
    return np.rint(2**25 * math.sqrt(math.log2(math.e) / 2) / sigmas).astype(np.int64)


def triangle_sharpness(width: int) -> int:
    """A distance under two half-widths, times this, is its share of them with 24 bits of fraction."""
    return min(round(2**23 / width), (2**24 - 1) // (2 * width - 1))


def exigency_costs(exigency: int) -> tuple[int, int]:
    """The costs of the weights of the T-norm and of the T-conorm."""
    strict, lenient = (
        int(COST_OF[weight >> 1]) if weight else NEVER for weight in (exigency, STRICTEST - exigency)
    )
    return strict, lenient
