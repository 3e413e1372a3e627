"""What one step concludes. The numbers are those of the C enums."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array


class _Worded(IntEnum):
    @property
    def word(self) -> str:
        return self.name.lower().replace("_", "-")


class Status(_Worded):
    OK = 0
    UNKNOWN = 1
    WARMING_UP = 2
    FAULT = 3


class Cause(_Worded):
    """Why a verdict is not ok. Where several apply, the highest is given."""

    NONE = 0
    AMBIGUOUS = 1  # no class stands out
    UNFAMILIAR = 2  # too far from the nearest class
    OUT_OF_RANGE = 3  # this and those below name an input
    FROZEN = 4  # this and those below are faults
    RAILED = 5
    MISSING = 6
    FAILED = 7


@dataclass(frozen=True)
class Trace:
    """Every output of NAME_step, a row for each reading."""

    status: NDArray[np.uint8]
    cause: NDArray[np.uint8]
    input: NDArray[np.uint8]  # the input that `cause` names, else 0
    nearest: NDArray[np.uint8]
    confidence: NDArray[np.uint8]  # per cent; 0 on a fault
    distance: NDArray[np.uint16]  # from the nearest class's envelope
    features: Int16Array
    scores: NDArray[np.uint16]  # smoothed

    def outputs(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(Trace)}

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return replace(self, **{name: values[rows] for name, values in self.outputs().items()})
