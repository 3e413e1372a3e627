"""How much a level moves from row to row."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array, Scale, UInt16
from fuzzynose.codegen.logarithm import log2
from fuzzynose.codegen.recurrences import Memory, running_sum
from fuzzynose.codegen.signals.operation import Index, Operation, Quantity, Rows, Shift, StateArray


class Activity(Operation):
    """log2 of 2**shift times a level's mean absolute change; that sum saturates at 65535."""

    source_fields = ("source",)
    is_level = needs_log2 = True
    drift = 0.5
    routine = "activity"
    state_array = StateArray("activities", "uint16_t", 2)

    source: Index
    shift: Shift
    op: Literal["activity"] = "activity"
    usual: UInt16  # the sum that a fresh row starts from
    quiet: UInt16  # added to the sum, so that stillness has a logarithm

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        change = np.abs(rows.change(rows.signals[self.source], memory, 1))
        total = running_sum(change, self.shift, np.full_like(change, self.usual), 65535, rows.fresh, memory)
        return log2(total + self.quiet)

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        source = earlier[self.source]
        scale = Scale.of_logarithms(source.scale.per_unit * (1 << self.shift))
        return Quantity(f"activity{1 << self.shift}({source.name})", "", scale)

    @property
    def variant(self) -> int:
        return self.shift  # an AVR shifts by a constant far faster
