"""Running means, and departures from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array, Scale
from fuzzynose.codegen.recurrences import Memory, running_sum
from fuzzynose.codegen.signals.operation import Index, Operation, Quantity, Rows, Shift, StateArray


class _Running(Operation):
    source_fields = ("source",)
    routine = "mean"
    state_array = StateArray("sums", "uint32_t", 1)

    source: Index
    shift: Shift

    def mean(self, rows: Rows, memory: Memory) -> Int16Array:
        level = rows.signals[self.source].astype(np.int32)
        total = running_sum(level, self.shift, level << self.shift, 1 << 31, rows.fresh, memory)
        return (total >> self.shift).astype(np.int16)


class Mean(_Running):
    """The running mean of a level."""

    is_level = follows_input = True

    op: Literal["mean"] = "mean"

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return self.mean(rows, memory)

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        source = earlier[self.source]
        return replace(source, name=f"mean{1 << self.shift}({source.name})")


class Departure(_Running):
    """A level less its running mean."""

    is_departure = True

    op: Literal["departure"] = "departure"

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return rows.signals[self.source] - self.mean(rows, memory)

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        source = earlier[self.source]
        return Quantity(
            f"rise{1 << self.shift}({source.name})", source.unit, Scale(per_unit=source.scale.per_unit)
        )
