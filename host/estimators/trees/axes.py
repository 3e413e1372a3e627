"""The columns that granular trees are grown on.

Low and high order the rows as the reading does, and medium as its distance from the mean does. So the
trees are grown on those two axes rather than on the three memberships. The splits on offer part the rows
in the same ways, and no rows merge where a membership is flat or underflows float32.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.estimators.trees.granulator import FuzzyGranulator, row_blocks

_SPAN_BITS = 40  # scikit-learn takes values within 1e-7 for equal, so an axis is stretched far past that
_MEDIAN_ROWS = 256


@dataclass(frozen=True)
class Axes:
    """The columns that the trees split: each reading's level, then each one's distance from its mean."""

    feature: NDArray[np.intp]
    is_band: NDArray[np.bool_]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    origin: NDArray[np.float64]
    gain: NDArray[np.float64]

    @classmethod
    def over(cls, readings: NDArray[Any], granulator: FuzzyGranulator, bands: bool) -> Self:
        low, mean, high = granulator.centers_.T
        # Levels start from a typical reading, where float32 is then finest, whatever the outliers.
        sample = np.sort(readings[:: 1 + len(readings) // _MEDIAN_ROWS], axis=0)
        typical = np.clip(sample[len(sample) // 2], low, high)
        gain = np.ldexp(1.0, np.minimum(_SPAN_BITS - np.frexp(high - low)[1], 1000))
        columns = np.arange(len(low) * (2 if bands else 1))
        feature, is_band = columns % len(low), columns >= len(low)
        origin = np.where(is_band, mean[feature], typical[feature])
        return cls(feature, is_band, low[feature], high[feature], origin, gain[feature])

    @property
    def mean_levels(self) -> NDArray[np.float64]:
        """Where each band's centre lies on its feature's level axis."""
        return (self.origin[self.is_band] - self.origin[~self.is_band]) * self.gain[self.is_band]

    def position(self, values: NDArray[Any], columns: NDArray[np.intp] | slice) -> NDArray[np.float32]:
        """Where readings lie on those axes. It never falls as they rise; a band splits its magnitude."""
        clamped = np.clip(values, self.low[columns], self.high[columns])
        clamped -= self.origin[columns]
        clamped *= self.gain[columns]
        positions: NDArray[np.float32] = clamped.astype(np.float32)
        return positions

    def project(self, readings: NDArray[Any]) -> NDArray[np.float32]:
        """Rows x axes, stored by column, which is how a splitter reads them."""
        table = np.empty((len(readings), len(self.feature)), dtype=np.float32, order="F")
        count = readings.shape[1]
        for rows in row_blocks(readings):
            table[rows, :count] = self.position(readings[rows], slice(count))
            if self.is_band.any():
                table[rows, count:] = np.abs(self.position(readings[rows], slice(count, None)))
        return table
