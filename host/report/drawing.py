"""What the page's SVG plots share: rulers, lines and the classes' colours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike, NDArray

_PALETTE = ("#3a78c9", "#ee8a1f", "#2f9e6e", "#d6497a", "#8a5fd0", "#b59a12", "#1fb1c4", "#96603d")
_GOLDEN_ANGLE = 137.508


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
        locator = (
            LogLocator(numticks=steps + 2) if self.logarithmic else MaxNLocator(steps, steps=[1, 2, 5, 10])
        )
        values = locator.tick_values(self.low, self.high)
        return [(float(v) + 0.0, float(self(v))) for v in values if self.low <= v <= self.high]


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
