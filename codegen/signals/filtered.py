"""An input with the effect of humidity and temperature taken out."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import FAILED, INT16_MAX, Int16Array, Scale
from fuzzynose.codegen.recurrences import Memory
from fuzzynose.codegen.signals.operation import Index, Operation, Quantity, Rows, StateArray

FILTER_BITS = 20
COEFFICIENT_MAX = 1 << 29  # so that the filter's products fit 64 bits

Coefficient = Annotated[int, Field(ge=-COEFFICIENT_MAX, le=COEFFICIENT_MAX)]


class Filtered(Operation):
    """Huerta's filter, R(t) - R(t-1) exp(b1 dH + b2 dH^2 + b3 dH dT), in the input's own integers.

    R is input + bias. The b are for the inputs' integers, and have `bits` bits of fraction.
    """

    input_fields = ("input", "humidity", "temperature")
    routine = "filtered"
    state_array = StateArray("filters", "int16_t", 3)
    stack_bytes = 60

    op: Literal["filtered"] = "filtered"
    input: Index
    humidity: Index
    temperature: Index
    bias: Coefficient
    b: tuple[Coefficient, Coefficient, Coefficient]
    bits: Annotated[int, Field(ge=FILTER_BITS, le=60)]

    @property
    def shift(self) -> int:
        return self.bits - FILTER_BITS

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        d_r, d_h, d_t = (
            rows.change(rows.held[:, index], memory, cell).astype(np.int64)
            for cell, index in enumerate(self.inputs)
        )
        one = 1 << FILTER_BITS
        exponent = (d_h * (self.b[0] + self.b[1] * d_h + self.b[2] * d_t)) >> self.shift
        exponent = np.clip(exponent, -one, one)
        growth = np.zeros_like(exponent)  # exp(exponent) - 1, by Horner's rule
        for term in range(6, 0, -1):
            growth = (exponent * ((one + growth) // term)) >> FILTER_BITS
        before = rows.held[:, self.input] - d_r + self.bias
        filtered = d_r - ((before * growth + one // 2) >> FILTER_BITS)
        return np.asarray(np.clip(filtered, FAILED, INT16_MAX), dtype=np.int16)

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        source = Quantity.linear_in(inputs[self.input])
        return Quantity(f"filtered({source.name})", source.unit, Scale(per_unit=source.scale.per_unit))
