"""The commands that put a rig's parts on the simulator's bench (firmware/sim/parts.c)."""

from collections.abc import Iterator, Mapping
from enum import IntEnum

from fuzzynose.project.tables import target_of
from fuzzynose.rig.circuit import ASSUMED_LOAD_OHMS, millivolts_for_ohms
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.rig.sources import Source

_NUMBERS = {Source.MUX: 0, Source.DHT22: 1, Source.PIN: 2}  # a part on I2C goes by its address
_ROOM_CLIMATE = (22.0, 45.0)

Stimulus = Mapping[str, float]
"""By channel name: the millivolts on its converter's input, or its degC or %RH."""


class Fault(IntEnum):
    NONE = 0
    ABSENT = 1  # does not answer
    STALLED = 2  # answers, but never finishes a measurement
    GARBLED = 3  # sends wrong bits
    HOLDS_BUS = 4  # keeps its data line low


def fitting(rig: Rig) -> Iterator[str]:
    """Fit each part, with the sensors in ordinary air."""
    pins = rig.hardware
    if rig.multiplexer:
        select = " ".join(str(pins.digital[pin]) for pin in rig.multiplexer.select)
        yield f"mux {pins.analog[rig.multiplexer.signal]} {select}"
    for channel in rig.channels:
        if channel.kind in (Source.ADS1115, Source.SHT3X, Source.DHT22):
            yield f"{channel.kind} {target_of(rig, channel).address}"
        if channel.is_analog:
            ohms = 2 * (channel.total_load_ohms or ASSUMED_LOAD_OHMS)
            yield from setting(rig, {channel.name: millivolts_for_ohms(channel, ohms)})
        elif channel.kind is not Source.CUSTOM:
            yield from setting(rig, {channel.name: _ROOM_CLIMATE[channel.input]})


def setting(rig: Rig, stimulus: Stimulus) -> Iterator[str]:
    for name, value in stimulus.items():
        channel = _channel(rig, name)
        target = target_of(rig, channel)
        lead = target.address if channel.kind is Source.PIN else target.input
        yield f"set {_number(rig, channel)} {lead} {value}"


def failing(rig: Rig, name: str, fault: Fault) -> str:
    return f"fault {_number(rig, _channel(rig, name))} {fault:d}"


def _channel(rig: Rig, name: str) -> RigChannel:
    return {channel.name: channel for channel in rig.channels if channel.kind is not Source.CUSTOM}[name]


def _number(rig: Rig, channel: RigChannel) -> int:
    return _NUMBERS.get(channel.kind, target_of(rig, channel).address)
