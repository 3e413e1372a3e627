"""Levels: inputs brought into 0..LEVEL_MAX."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import INT16_MAX, Int16, Int16Array, Scale
from fuzzynose.codegen.logarithm import log2
from fuzzynose.codegen.recurrences import Memory
from fuzzynose.codegen.signals.operation import LEVEL_MAX, Index, Operation, Quantity, Rows


class Level(Operation):
    """log2(input + bias), with LOG_BITS of fraction."""

    input_fields = ("input",)
    is_level = needs_log2 = True
    routine = "level"

    op: Literal["level"] = "level"
    input: Index
    bias: Annotated[int, Field(ge=0, le=INT16_MAX)]

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return log2(rows.held[:, self.input].astype(np.int32) + self.bias)

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        channel = inputs[self.input]
        return Quantity(f"ln {channel.name}", "", Scale.of_logarithms(channel.scale.per_unit))


class LinearLevel(Operation):
    """(input + bias) >> drop, clamped to a level's range, where a logarithm is of no use."""

    input_fields = ("input",)
    is_level = follows_input = True
    routine = "linear_level"

    op: Literal["linear_level"] = "linear_level"
    input: Index
    bias: Int16
    drop: Annotated[int, Field(ge=0, le=4)]

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        biased = rows.held[:, self.input].astype(np.int32) + self.bias
        return np.asarray(np.clip(biased >> self.drop, 0, LEVEL_MAX), dtype=np.int16)

    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity:
        source = Quantity.linear_in(inputs[self.input])
        offset = source.scale.offset - self.bias / source.scale.per_unit
        return replace(source, scale=Scale(per_unit=source.scale.per_unit / (1 << self.drop), offset=offset))
