"""What the page's SVG plots share: rulers, lines and the classes' colours."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

_PALETTE = ("#3a78c9", "#ee8a1f", "#2f9e6e", "#d6497a", "#8a5fd0", "#b59a12", "#1fb1c4", "#96603d")
_GOLDEN_ANGLE = 137.508
_ROUNDING = 1e-9  # of a step: a tick this far past an end of the ruler is at that end


@dataclass(frozen=True)
class Ruler:
    """Maps low..high to the pixels start..end."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool = False  # then low is above 0

    @classmethod
    def around(cls, values: ArrayLike, start: float, end: float, margin: float = 0.05) -> Self:
        numbers = np.asarray(values, dtype=np.float64)
        finite = numbers[np.isfinite(numbers)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        room = (high - low) * margin if high > low else abs(low) / 10 or 1
        return cls(low - room, high + room, start, end)

    def __call__(self, values: ArrayLike) -> NDArray[np.float64]:
        """Values past an end are drawn at it."""
        numbers, ends = np.asarray(values, np.float64), np.array([self.low, self.high])
        if self.logarithmic:
            numbers, ends = np.log(np.maximum(numbers, self.low)), np.log(ends)
        return np.asarray(np.interp(numbers, ends, (self.start, self.end)).round(1))

    @property
    def ticks(self) -> list[tuple[float, float]]:
        """Round values, each with its pixel."""
        steps = max(2, round(abs(self.end - self.start) / 65))
        values = (_powers_of_ten if self.logarithmic else _round_values)(self.low, self.high, steps)
        return [(value, float(self(value))) for value in values]


def _round_values(low: float, high: float, steps: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten: at least two, and about `steps` intervals at most."""
    if high <= low:
        return [low]
    least = (high - low) / steps
    sizes = [factor * 10.0 ** math.floor(math.log10(least)) for factor in (10, 5, 2, 1, 0.5)]
    for size, finer in pairwise([*sizes, 0]):
        multiples = range(math.ceil(low / size - _ROUNDING), math.floor(high / size + _ROUNDING) + 1)
        if finer < least and len(multiples) > 1:
            break
    return [multiple * size for multiple in multiples]


def _powers_of_ten(low: float, high: float, steps: int) -> list[float]:
    """Evenly spaced ones, `steps` + 2 at most."""
    exponents = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
    return [10.0**exponent for exponent in exponents[:: 1 + max(len(exponents) - 1, 0) // (steps + 2)]]


def line(xs: ArrayLike, ys: ArrayLike) -> str:
    """An SVG path through these pixels, broken at NaN."""
    steps, command = [], "M"
    for x, y in zip(np.asarray(xs).tolist(), np.asarray(ys).tolist(), strict=True):
        if y != y:
            command = "M"
        else:
            steps.append(f"{command}{x:g},{y:g}")
            command = " "
    return "".join(steps)


def colours(count: int) -> list[str]:
    more = (f"hsl({n * _GOLDEN_ANGLE % 360:.0f} 60% {38 + n % 3 * 11}%)" for n in range(len(_PALETTE), count))
    return [*_PALETTE[:count], *more]


def evenly(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` of the indexes below `count`, the first and last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
