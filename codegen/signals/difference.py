"""One signal less another."""

from collections.abc import Sequence
from typing import Literal

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array, Scale
from fuzzynose.codegen.recurrences import Memory
from fuzzynose.codegen.signals.operation import Index, Operation, Quantity, Rows


class Difference(Operation):
    source_fields = ("left", "right")
    takes_departures = is_batched = True
    routine = "difference"

    op: Literal["difference"] = "difference"
    left: Index
    right: Index

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return rows.signals[self.left] - rows.signals[self.right]

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        left, right = earlier[self.left], earlier[self.right]
        scale = Scale(per_unit=left.scale.per_unit, offset=left.scale.offset - right.scale.offset)
        return Quantity(f"{left.name} - {right.name}", left.unit, scale)
