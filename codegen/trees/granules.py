"""Low, medium and high memberships in fixed point."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from fuzzynose.codegen.integers import Int16, Int16Array
from fuzzynose.schema import Frozen

# 255 exp(-u^2 / 2) at every eighth of a sigma, up to where it rounds to 0. A 32nd of a step is interpolated.
BELL = tuple(round(255 * math.exp(-((step / 8) ** 2) / 2)) for step in range(30))
_PARTS = 32


class Constants(NamedTuple):
    """Granules as C holds them. Distances are from `low`, shifted left by `zoom` to fill 16 bits."""

    low: int
    high: int
    mean: int
    gain: int  # (distance * gain) >> shift is in 256ths of a sigma
    zoom: int
    shift: int


class Granules(Frozen):
    """The centres and the width of one feature's granules, in that feature's integers."""

    low: Int16
    mean: float
    high: Int16
    sigma: Annotated[float, Field(ge=0, le=65535)]

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not self.low <= self.mean <= self.high:
            raise ValueError("the centres of low, medium and high are out of order")
        return self

    @property
    def constants(self) -> Constants:
        zoom = min(15, 16 - (self.high - self.low).bit_length())
        sigma = min(max(self.sigma * 2**zoom, 1.0), 65535.0)
        fraction, exponent = math.frexp(8 * _PARTS / sigma)
        mean = round((self.mean - self.low) * 2**zoom)
        return Constants(self.low, self.high, mean, int(fraction * 65536), zoom, 16 - exponent)


def granulate(granules: Sequence[Granules], features: Int16Array) -> NDArray[np.uint8]:
    """Rows x (3 x features) memberships in 0..255."""
    low, high, mean, gain, zoom, shift = np.array([one.constants for one in granules], dtype=np.int64).T
    offset = (np.clip(features, low, high) - low) << zoom
    distances = np.stack([offset, np.abs(offset - mean), ((high - low) << zoom) - offset], axis=2)
    parts = np.minimum((distances * gain[:, None]) >> shift[:, None], (len(BELL) - 1) * _PARTS)
    step, part = np.divmod(parts, _PARTS)
    bell = np.array([*BELL, 0])
    memberships = bell[step] - ((bell[step] - bell[step + 1]) * part + _PARTS // 2) // _PARTS
    return np.asarray(memberships.reshape(len(features), 3 * len(granules)), dtype=np.uint8)
