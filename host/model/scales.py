"""Choosing an input's scale from its finite training values."""

import math

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import INT16_MAX, INT32_MAX, LEAST_READING, Scale

WILD_SHARE = 0.002  # of the values, at either end, may be clamped
_ENOUGH_STEPS = 1000  # across the training range; with fewer, an offset buys more
_SAMPLE_ROWS = 200_000
_FARTHEST = 1e307  # a scale is fitted to values up to this, so that their sums stay finite

# A linear scale has lost the signal where one of so many parts of the sorted values...
_PARTS = 20
_FEW_STEPS = 10  # ...lies within so many steps,
_COARSE_STEP = 0.005  # ...each of them over this share of the value.

_MOST_WHOLE = INT32_MAX // 2  # in training, which leaves room above
_FINE_WHOLE = 2048  # from here on, rounding to a whole number costs less than a step of the logarithm


def fit_linear(values: NDArray[np.float64]) -> Scale:
    """Whole numbers that fit stay as they are; others keep their decimals, or as many steps as fit."""
    values = values.clip(-_FARTHEST, _FARTHEST)
    if not values.size:
        return Scale()
    low, high = float(values.min()), float(values.max())
    if low >= LEAST_READING and high <= INT16_MAX and (values == np.rint(values)).all():
        return Scale()
    sample = _sample(values)
    # A few outliers saturate, so that the rest keep their resolution.
    inner_low, inner_high = np.quantile(sample, [WILD_SHARE, 1 - WILD_SHARE]).tolist()
    if (inner := inner_high - inner_low) > 0:
        low, high = max(low, inner_low - 3 * inner), min(high, inner_high + 3 * inner)
    span = high - low
    per_unit = _round_down(INT16_MAX / (max(abs(low), abs(high)) + span / 2))
    for decimals in range(10):
        if 10**decimals <= per_unit and span * 10**decimals > 0.5 and _are_whole(sample, 10**decimals):
            return Scale(per_unit=10**decimals)
    if span == 0 or span * per_unit >= _ENOUGH_STEPS:
        return Scale(per_unit=per_unit)
    per_unit = _round_down(INT16_MAX / span / 1.5)
    return Scale(per_unit=per_unit, offset=round((low + high) / 2, math.ceil(-math.log10(span)) + 1))


def _round_down(number: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    mantissa, exponent = f"{min(number, 1e300):e}".split("e")
    return float(f"{max(step for step in (1, 2, 5) if step <= float(mantissa))}e{exponent}")


def fit_logarithmic(values: NDArray[np.float64], linear: Scale, has_marker: bool) -> Scale | None:
    """A logarithmic scale, if the values are positive and `linear` loses what that would keep.

    Zeros may be among them, and one negative value, as a sketch prints for no reading.
    """
    sample = _sample(values)
    positive = sample[sample > 0]
    if not len(positive) or len(np.unique(sample[sample < 0])) > 1:
        return None
    if not has_marker and float(positive.min()) * linear.per_unit * _COARSE_STEP > 1:
        return None
    distinct, counts = np.unique(positive, return_counts=True)
    if np.allclose(linear.decode(linear.encode(distinct)), distinct, rtol=1e-9, atol=0):
        return None
    scale = Scale(per_unit=_whole_per_unit(distinct), logarithmic=True)
    if has_marker:
        return scale
    # Values that leave no decade empty, and lose only their last digit, are served well enough.
    tenths = 10 * linear.per_unit
    nearly_fit = float(distinct[0]) * tenths > 0.5 and _are_whole(distinct, tenths)
    if nearly_fit and (np.diff(np.log10(distinct)) < 1).all():
        return None
    # One value in most of the rows must not hide the others.
    positive = distinct.repeat(np.minimum(counts, 1 + len(positive) // _PARTS))
    size = 1 + len(positive) // _PARTS
    parts = (positive[first : first + size + 1] for first in range(0, len(positive), size))  # their ends meet
    return scale if any(_is_lost(part, linear, scale) for part in parts) else None


def _are_whole(values: NDArray[np.float64], factor: float) -> bool:
    """Whether they are whole numbers when multiplied by `factor`."""
    with np.errstate(over="ignore"):
        fractions = np.abs(np.modf(values * factor)[0])
    return bool(np.minimum(fractions, 1 - fractions).max() < 1e-6)


def _is_lost(ascending: NDArray[np.float64], linear: Scale, logarithmic: Scale) -> bool:
    first, last = (float(ascending[end]) * linear.per_unit for end in (0, -1))
    if last * _COARSE_STEP > 1 or last - first > _FEW_STEPS:
        return False
    kept, keepable = (len(np.unique(each.encode(ascending))) for each in (linear, logarithmic))
    return keepable >= 2 * kept


def _sample(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values[:: 1 + len(values) // _SAMPLE_ROWS]


def _whole_per_unit(ascending: NDArray[np.float64]) -> float:
    """The power of ten at which 32-bit wholes keep most digits of these values; on a tie, the nearest 1."""
    decades = np.log10(ascending[::-1][:: 1 + len(ascending) // 2000])

    def digits(power: int) -> float:
        wholes = decades + power
        return float(wholes[wholes < math.log10(_MOST_WHOLE)].clip(0, math.log10(_FINE_WHOLE)).sum())

    powers = {0, *(int(each) + more for each in np.unique(-decades.round()) for more in range(10))}
    best = max(sorted((power for power in powers if abs(power) <= 300), key=abs), key=digits)
    for power in range(best):  # once they are whole, more would only add zeros
        if float(ascending[0]) * 10.0**power > 0.5 and _are_whole(ascending, 10.0**power):
            return float(f"1e{power}")
    return float(f"1e{best}")
