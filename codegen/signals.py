"""Streaming features: small operations that each read inputs or earlier signals.

A level lies in 0..LEVEL_MAX, so departures of levels, and differences of those, cannot overflow.
Each `compute` is the twin of a function in templates/library/signals.c.j2.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fuzzynose.codegen.integers import FAILED, INT16_MAX, Int16, Int16Array, UInt16
from fuzzynose.codegen.logarithm import log2
from fuzzynose.codegen.recurrences import Flags, Memory, running_sum
from fuzzynose.schema import Frozen

LEVEL_MAX = 16383
FILTER_BITS = 20
COEFFICIENT_MAX = 1 << 29  # of the filter, so that its products fit 64 bits
MEMORY_CELLS = 3  # the most that a signal remembers

Index = Annotated[int, Field(ge=0)]
Shift = Annotated[int, Field(ge=1, le=12)]
Coefficient = Annotated[int, Field(ge=-COEFFICIENT_MAX, le=COEFFICIENT_MAX)]


@dataclass
class Rows:
    """What signals read: some rows of the stream, and the signals computed so far."""

    readings: Int16Array
    held: Int16Array  # with each unsound reading replaced by the last sound one
    fresh: Flags
    signals: list[Int16Array] = field(default_factory=list)

    def change(self, values: Int16Array, memory: Memory, cell: int) -> NDArray[np.int32]:
        """Since the row before; 0 on a fresh row."""
        wide = values.astype(np.int32)
        change = np.diff(wide, prepend=np.int32(memory[cell]))
        change[self.fresh] = 0
        memory[cell] = wide[-1]
        return change


class _Operation(Frozen):
    input_fields: ClassVar[tuple[str, ...]] = ()
    source_fields: ClassVar[tuple[str, ...]] = ()

    @property
    def inputs(self) -> list[int]:
        return [getattr(self, name) for name in self.input_fields]

    @property
    def sources(self) -> list[int]:
        return [getattr(self, name) for name in self.source_fields]

    def with_sources(self, new_index: Mapping[int, int]) -> Self:
        return self.model_copy(update={name: new_index[getattr(self, name)] for name in self.source_fields})

    def with_inputs(self, new_index: Mapping[int, int]) -> Self:
        return self.model_copy(update={name: new_index[getattr(self, name)] for name in self.input_fields})


class Reading(_Operation):
    """An input as it was given."""

    input_fields = ("input",)
    op: Literal["reading"] = "reading"
    input: Index

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return rows.readings[:, self.input]


class Level(_Operation):
    """log2(input + bias), with LOG_BITS of fraction."""

    input_fields = ("input",)
    op: Literal["level"] = "level"
    input: Index
    bias: Annotated[int, Field(ge=0, le=INT16_MAX)]

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return log2(rows.held[:, self.input].astype(np.int32) + self.bias)


class LinearLevel(_Operation):
    """(input + bias) >> drop, clamped to a level's range, where a logarithm is of no use."""

    input_fields = ("input",)
    op: Literal["linear_level"] = "linear_level"
    input: Index
    bias: Int16
    drop: Annotated[int, Field(ge=0, le=4)]

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        biased = rows.held[:, self.input].astype(np.int32) + self.bias
        return np.asarray(np.clip(biased >> self.drop, 0, LEVEL_MAX), dtype=np.int16)


class _Running(_Operation):
    source_fields = ("source",)
    source: Index
    shift: Shift  # a new row weighs 2**-shift

    def mean(self, rows: Rows, memory: Memory) -> Int16Array:
        level = rows.signals[self.source].astype(np.int32)
        total = running_sum(level, self.shift, level << self.shift, 1 << 31, rows.fresh, memory)
        return (total >> self.shift).astype(np.int16)


class Mean(_Running):
    """The running mean of a level."""

    op: Literal["mean"] = "mean"

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return self.mean(rows, memory)


class Departure(_Running):
    """A level less its running mean."""

    op: Literal["departure"] = "departure"

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return rows.signals[self.source] - self.mean(rows, memory)


class Activity(_Running):
    """log2 of 2**shift times a level's mean absolute change; that sum saturates at 65535."""

    op: Literal["activity"] = "activity"
    usual: UInt16  # the sum that a fresh row starts from
    quiet: UInt16  # added to the sum, so that stillness has a logarithm

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        change = np.abs(rows.change(rows.signals[self.source], memory, 1))
        total = running_sum(change, self.shift, np.full_like(change, self.usual), 65535, rows.fresh, memory)
        return log2(total + self.quiet)


class Difference(_Operation):
    source_fields = ("left", "right")
    op: Literal["difference"] = "difference"
    left: Index
    right: Index

    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        return rows.signals[self.left] - rows.signals[self.right]


class Filtered(_Operation):
    """Huerta's filter, R(t) - R(t-1) exp(b1 dH + b2 dH^2 + b3 dH dT), in the input's own integers.

    R is input + bias. The b are for the inputs' integers, and have `bits` bits of fraction.
    """

    input_fields = ("input", "humidity", "temperature")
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


Signal = Annotated[
    Reading | Level | LinearLevel | Mean | Departure | Activity | Difference | Filtered,
    Field(discriminator="op"),
]


def check_signals(signals: Sequence[Signal], input_count: int) -> None:
    """Raise ValueError unless each signal reads only what exists and cannot overflow."""
    for index, signal in enumerate(signals):
        allowed = (
            Level,
            LinearLevel,
            Mean,
            Activity,
            *([Departure] if isinstance(signal, Difference) else []),
        )
        if any(each >= input_count for each in signal.inputs):
            raise ValueError(f"signal {index} reads an input that does not exist")
        if any(each >= index or not isinstance(signals[each], allowed) for each in signal.sources):
            raise ValueError(f"signal {index} reads a later signal, or one that is not a level")


def inputs_behind(signals: Sequence[Signal]) -> list[set[int]]:
    """For each signal, the inputs that it depends on."""
    behind: list[set[int]] = []
    for signal in signals:
        behind.append(set(signal.inputs).union(*(behind[source] for source in signal.sources)))
    return behind


def needed_for(signals: Sequence[Signal], wanted: Sequence[int]) -> tuple[tuple[Signal, ...], dict[int, int]]:
    """Only the signals that `wanted` need, and the new index of each."""
    needed = set(wanted)
    for index in reversed(range(len(signals))):
        if index in needed:
            needed.update(signals[index].sources)
    new_index = {old: new for new, old in enumerate(sorted(needed))}
    return tuple(signals[old].with_sources(new_index) for old in new_index), new_index
