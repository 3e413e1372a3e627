"""One input of the program, and what training taught about its healthy readings."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, model_validator

from fuzzynose.codegen.integers import FAILED, INT16_MAX, LEAST_READING, Int16, Int16Array, Scale, UInt16
from fuzzynose.limits import MAX_NAME_BYTES
from fuzzynose.schema import Frozen


def _check_name(name: str) -> str:
    if not 0 < len(name.encode()) <= MAX_NAME_BYTES or "\0" in name:
        raise ValueError(f"a name takes 1 to {MAX_NAME_BYTES} bytes, none of them NUL")
    return name


Name = Annotated[str, AfterValidator(_check_name)]


class Channel(Frozen):
    """All bounds are in the integers of `scale`."""

    name: Name
    unit: str = ""
    categories: tuple[str, ...] = ()
    scale: Scale = Scale()
    low: Int16  # the range of the training rows
    high: Int16
    least: Int16 = LEAST_READING  # outside least..most, the smell is unknown
    most: Int16 = INT16_MAX
    floor: Annotated[Int16, Field(ge=LEAST_READING)] = LEAST_READING  # below it, the channel is railed
    rail: Annotated[Int16, Field(ge=LEAST_READING)] | None = (
        None  # and at this value, the converter's full scale or its out-of-range marker
    )
    frozen_after: UInt16 = 0  # this many repeats of a reading are a fault; 0 for never

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.low > self.high or self.least > self.most:
            raise ValueError("a range ends before it starts")
        return self

    def is_railed(self, readings: Int16Array) -> NDArray[np.bool_]:
        return np.asarray(((readings < self.floor) & (readings > FAILED)) | (readings == self.rail))

    @property
    def middle(self) -> int:
        """Stands in for the channel until it has given a sound reading."""
        return (self.low + self.high) // 2
