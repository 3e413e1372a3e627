"""The signal that changes nothing."""

from collections.abc import Sequence
from typing import Literal

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.recurrences import Memory
from fuzzynose.codegen.signals.operation import Index, Operation, Quantity, Rows


class Reading(Operation):
    """An input as it was given."""

    input_fields = ("input",)
    follows_input = True

    op: Literal["reading"] = "reading"
    input: Index

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return rows.readings[:, self.input]

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        channel = inputs[self.input]
        return Quantity(channel.name, channel.unit, channel.scale, channel.categories)
