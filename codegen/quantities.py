"""What each signal means to a person: its name, its unit, and the scale of its integers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Scale
from fuzzynose.codegen.logarithm import LOG_BITS
from fuzzynose.codegen.signals import (
    Activity,
    Departure,
    Difference,
    Filtered,
    Level,
    LinearLevel,
    Mean,
    Reading,
    Signal,
)


@dataclass(frozen=True)
class Quantity:
    name: str
    unit: str
    scale: Scale
    categories: tuple[str, ...] = ()


def quantities_of(signals: Sequence[Signal], inputs: Sequence[Channel]) -> list[Quantity]:
    known: list[Quantity] = []
    for signal in signals:
        known.append(_quantity(signal, inputs, known))
    return known


def _quantity(signal: Signal, inputs: Sequence[Channel], known: Sequence[Quantity]) -> Quantity:
    match signal:
        case Reading():
            channel = inputs[signal.input]
            return Quantity(channel.name, channel.unit, channel.scale, channel.categories)
        case Level():
            channel = inputs[signal.input]
            return Quantity(f"ln {channel.name}", "", _logarithm_of(channel.scale.per_unit))
        case LinearLevel():
            channel = inputs[signal.input]
            offset = channel.scale.offset - signal.bias / channel.scale.per_unit
            scale = Scale(per_unit=channel.scale.per_unit / (1 << signal.drop), offset=offset)
            return Quantity(channel.name, channel.unit, scale)
        case Filtered():
            channel = inputs[signal.input]
            return Quantity(f"filtered({channel.name})", channel.unit, Scale(per_unit=channel.scale.per_unit))
        case Mean():
            source = known[signal.source]
            return replace(source, name=f"mean{1 << signal.shift}({source.name})")
        case Departure():
            source = known[signal.source]
            name = f"rise{1 << signal.shift}({source.name})"
            return Quantity(name, source.unit, Scale(per_unit=source.scale.per_unit))
        case Activity():
            source = known[signal.source]
            scale = _logarithm_of(source.scale.per_unit * (1 << signal.shift))
            return Quantity(f"activity{1 << signal.shift}({source.name})", "", scale)
        case Difference():
            left, right = known[signal.left], known[signal.right]
            scale = Scale(per_unit=left.scale.per_unit, offset=left.scale.offset - right.scale.offset)
            return Quantity(f"{left.name} - {right.name}", left.unit, scale)


def _logarithm_of(per_unit: float) -> Scale:
    """Decodes the log2 of an integer to the natural logarithm of the value that the integer stood for."""
    return Scale(per_unit=(1 << LOG_BITS) / math.log(2), offset=-math.log(per_unit))
