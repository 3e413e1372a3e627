"""The integer types of the program, and the scale between a user's value and its integer."""

import math
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from fuzzynose.codegen.logarithm import STEPS_PER_LN, wide_exp2, wide_log2
from fuzzynose.schema import Frozen

INT16_MIN, INT16_MAX = -32768, 32767
INT32_MAX = (1 << 31) - 1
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
    """whole = round((value - offset) * per_unit), halves to even. The integer is that, saturating.

    On a logarithmic scale the integer is 1024 log2(whole + 1), as NAME_logarithm gives it in C. It saturates
    where the value is negative, and from a whole of INT32_MAX.
    """

    per_unit: Annotated[float, Field(gt=0)] = 1.0
    offset: float = 0.0
    logarithmic: bool = False

    @classmethod
    def of_logarithms(cls, per_unit: float) -> "Scale":
        """Decodes 1024 log2(value * per_unit) to ln(value)."""
        return cls(per_unit=STEPS_PER_LN, offset=-math.log(per_unit))

    @property
    def straight(self) -> "Scale":
        """A linear scale of the same integers: this one, or that of the values' natural logarithms."""
        return self.of_logarithms(self.per_unit) if self.logarithmic else self

    def encode(self, values: ArrayLike) -> Int16Array:
        """NaN and infinities become MISSING."""
        numbers = np.asarray(values, dtype=np.float64)
        with np.errstate(over="ignore"):
            wholes = np.rint((numbers - self.offset) * self.per_unit)
        if self.logarithmic:
            logarithms = wide_log2(np.nan_to_num(wholes).clip(0, INT32_MAX) + 1)
            wholes = np.select([numbers < self.offset, wholes < INT32_MAX], [-np.inf, logarithms], np.inf)
        return np.where(np.isfinite(numbers), wholes.clip(LEAST_READING, INT16_MAX), MISSING).astype(np.int16)

    def decode(self, integers: ArrayLike) -> NDArray[np.float64]:
        """MISSING becomes NaN."""
        return np.where(np.asarray(integers) == MISSING, np.nan, self.value_of(integers))

    def value_of(self, integers: ArrayLike) -> NDArray[np.float64]:
        """It never falls as they rise. A step of a logarithmic scale gives the least value in it."""
        codes = np.asarray(integers, dtype=np.float64)
        wholes = np.where(codes < 0, -1, wide_exp2(codes) - 1) if self.logarithmic else codes
        with np.errstate(over="ignore"):
            return np.asarray(wholes / self.per_unit + self.offset)

    def steps_per_unit(self, value: float) -> float:
        """How fast the integer rises near this value."""
        if self.logarithmic:
            return STEPS_PER_LN / (max(value - self.offset, 0) + 1 / self.per_unit)
        return self.per_unit
