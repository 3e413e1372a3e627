"""Streaming features: small operations that each read inputs or earlier signals."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.signals import activity, difference, filtered, level, mean, reading
from fuzzynose.codegen.signals.operation import Quantity

# The registry. The generated C defines their routines in this order.
AnySignal = (
    reading.Reading
    | level.Level
    | level.LinearLevel
    | mean.Mean
    | mean.Departure
    | activity.Activity
    | filtered.Filtered
    | difference.Difference
)
Signal = Annotated[AnySignal, Field(discriminator="op")]


def check_signals(signals: Sequence[Signal], input_count: int) -> None:
    """Raise ValueError unless each signal reads only what exists and cannot overflow."""
    for index, signal in enumerate(signals):
        if any(each >= input_count for each in signal.inputs):
            raise ValueError(f"signal {index} reads an input that does not exist")
        if not all(each < index and signal.may_read(signals[each]) for each in signal.sources):
            raise ValueError(f"signal {index} reads a later signal, or one that is not a level")


def quantities_of(signals: Sequence[Signal], inputs: Sequence[Channel]) -> list[Quantity]:
    known: list[Quantity] = []
    for signal in signals:
        known.append(signal.quantity(inputs, known))
    return known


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
