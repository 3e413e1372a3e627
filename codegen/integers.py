"""The integer types of the program, and the scale between a user's value and its integer."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from fuzzynose.schema import Frozen

INT16_MIN, INT16_MAX = -32768, 32767
MISSING = INT16_MIN  # no value was given
FAILED = INT16_MIN + 1  # the sensor did not answer
LEAST_READING = INT16_MIN + 2
FULL_SCORE = 32767  # a class's score when its membership is 1

Int16 = Annotated[int, Field(ge=INT16_MIN, le=INT16_MAX)]
UInt8 = Annotated[int, Field(ge=0, le=255)]
UInt16 = Annotated[int, Field(ge=0, le=65535)]
Int16Array = NDArray[np.int16]
Optimize = Literal["speed", "size"]


class Scale(Frozen):
    """integer = round((value - offset) * per_unit), halves to even, saturating."""

    per_unit: Annotated[float, Field(gt=0)] = 1.0
    offset: float = 0.0

    def encode(self, values: ArrayLike) -> Int16Array:
        """NaN and infinities become MISSING."""
        numbers = np.asarray(values, dtype=np.float64)
        with np.errstate(over="ignore"):
            scaled = np.clip(np.rint((numbers - self.offset) * self.per_unit), LEAST_READING, INT16_MAX)
        return np.where(np.isfinite(numbers), scaled, MISSING).astype(np.int16)

    def decode(self, integers: ArrayLike) -> NDArray[np.float64]:
        """MISSING becomes NaN."""
        codes = np.asarray(integers)
        return np.where(codes == MISSING, np.nan, codes / self.per_unit + self.offset)
