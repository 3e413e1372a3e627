"""The commands that put a rig's parts on the simulator's bench (firmware/sim/parts.c)."""

import math
from collections.abc import Iterator, Mapping
from enum import IntEnum

from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.circuit import ASSUMED_LOAD_OHMS, millivolts_for_ohms, source_ohms
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.rig.parts.pin import AnalogPin

OPEN = math.nan
"""In place of millivolts: the wire is off at the converter's input."""

Stimulus = Mapping[str, float]
"""By channel name: the millivolts on its converter's input, or a digital sensor's value in its unit."""


class Fault(IntEnum):
    NONE = 0
    ABSENT = 1  # does not answer
    STALLED = 2  # answers, but never finishes a measurement
    GARBLED = 3  # sends wrong bits
    HOLDS_BUS = 4  # keeps its data line low


class Tolerance(IntEnum):
    """An end of the data sheets' ranges."""

    LOW = -1  # the shortest times and the least resistances
    TYPICAL = 0
    HIGH = 1


def fitting(board: BoardSpec, rig: Rig | None) -> Iterator[str]:
    """Fit the board's analog pins and then the rig's chips, with the sensors in ordinary air."""
    chips = [part for part in rig.parts if part.is_simulated and type(part) is not AnalogPin] if rig else []
    for part in (AnalogPin(board, None, ()), *chips):
        for arguments in part.simulated_chips():
            yield f"fit {part.name} {' '.join(map(str, arguments))}"
    if rig:
        yield from setting(rig, {name: _typical(each) for name, each in simulated_channels(rig).items()})


def setting(rig: Rig, stimulus: Stimulus) -> Iterator[str]:
    channels = simulated_channels(rig)
    for name, value in stimulus.items():
        channel = channels[name]
        args, ohms = rig.driver_args(channel), source_ohms(channel, value) if channel.is_analog else 0
        yield f"set {channel.part.name} {args.address} {args.input} {value} {ohms}"


def failing(rig: Rig, name: str, fault: Fault) -> str:
    channel = simulated_channels(rig)[name]
    return f"fault {channel.part.name} {rig.driver_args(channel).address} {fault:d}"


def simulated_channels(rig: Rig) -> dict[str, RigChannel]:
    return {channel.name: channel for channel in rig.channels if channel.part.is_simulated}


def _typical(channel: RigChannel) -> float:
    if channel.is_analog:
        return millivolts_for_ohms(channel, 2 * (channel.total_load_ohms or ASSUMED_LOAD_OHMS))
    return channel.part.quantity(channel).typical
