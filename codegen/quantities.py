"""What each signal means to a person: its name, its unit, and the scale of its integers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Scale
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
            return Quantity(f"ln {channel.name}", "", Scale.of_logarithms(channel.scale.per_unit))
        case LinearLevel():
            source = _straight(inputs[signal.input])
            offset = source.scale.offset - signal.bias / source.scale.per_unit
            scale = Scale(per_unit=source.scale.per_unit / (1 << signal.drop), offset=offset)
            return replace(source, scale=scale)
        case Filtered():
            source = _straight(inputs[signal.input])
            return Quantity(f"filtered({source.name})", source.unit, Scale(per_unit=source.scale.per_unit))
        case Mean():
            source = known[signal.source]
            return replace(source, name=f"mean{1 << signal.shift}({source.name})")
        case Departure():
            source = known[signal.source]
            name = f"rise{1 << signal.shift}({source.name})"
            return Quantity(name, source.unit, Scale(per_unit=source.scale.per_unit))
        case Activity():
            source = known[signal.source]
            scale = Scale.of_logarithms(source.scale.per_unit * (1 << signal.shift))
            return Quantity(f"activity{1 << signal.shift}({source.name})", "", scale)
        case Difference():
            left, right = known[signal.left], known[signal.right]
            scale = Scale(per_unit=left.scale.per_unit, offset=left.scale.offset - right.scale.offset)
            return Quantity(f"{left.name} - {right.name}", left.unit, scale)


def _straight(channel: Channel) -> Quantity:
    """What an input's integers are linear in."""
    if channel.scale.logarithmic:
        return Quantity(f"ln {channel.name}", "", channel.scale.straight)
    return Quantity(channel.name, channel.unit, channel.scale)
