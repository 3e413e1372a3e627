"""The commands that put a rig's parts on the simulator's bench (firmware/sim/parts.c)."""

import math
from collections.abc import Iterator, Mapping
from enum import IntEnum

from fuzzynose.project.tables import target_of
from fuzzynose.rig.boards import BoardSpec
from fuzzynose.rig.circuit import ASSUMED_LOAD_OHMS, millivolts_for_ohms, source_ohms
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.rig.sources import Source

_NUMBERS = {Source.MUX: 0, Source.DHT22: 1, Source.PIN: 2}  # a part on I2C goes by its address
_ROOM_CLIMATE = (22.0, 45.0)

# Least, typical and most. The ATmega's data sheet gives the ends, and Espressif's only the typical.
_PULL_UP_OHMS = {"avr": (20_000, 35_000, 50_000), "esp32": (45_000, 45_000, 45_000)}
_NO_PULL_UP = {"atmega328p": ("A6", "A7"), "esp32": ("GPIO34", "GPIO35", "GPIO36", "GPIO39")}
_FIRST_ESP32_MV = (142, 3100)  # what its calibration makes of the lowest code, and about the highest

OPEN = math.nan
"""In place of millivolts: the wire is off at the converter's input."""

Stimulus = Mapping[str, float]
"""By channel name: the millivolts on its converter's input, or its degC or %RH."""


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


def fitting_pins(board: BoardSpec) -> Iterator[str]:
    """The board's converter, with nothing wired to it."""
    converter = board.converter
    floor, ceiling = _FIRST_ESP32_MV if board.mcu == "esp32" else (0, converter.high * converter.step_mv)
    yield f"converter {converter.most_mv} {floor} {ceiling} {board.family == 'esp32':d}"
    for name, pin in board.analog.items():
        ohms = (math.inf,) * 3 if name in _NO_PULL_UP.get(board.mcu, ()) else _PULL_UP_OHMS[board.family]
        yield f"analog {pin} {' '.join(map(str, ohms))}"


def fitting(rig: Rig) -> Iterator[str]:
    """Fit each part, with the sensors in ordinary air."""
    pins = rig.hardware
    if rig.multiplexer:
        select = " ".join(str(pins.digital[pin]) for pin in rig.multiplexer.select)
        yield f"mux {pins.analog[rig.multiplexer.signal]} {select}"
    for channel in rig.channels:
        if channel.kind in (Source.ADS1115, Source.SHT3X, Source.DHT22):
            yield f"{channel.kind} {target_of(rig, channel).address}"
    for channel in rig.channels:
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
        ohms = source_ohms(channel, value) if channel.is_analog else 0
        yield f"set {_number(rig, channel)} {lead} {value} {ohms}"


def wiring(pin: int, millivolts: float, ohms: float) -> str:
    return f"set {_NUMBERS[Source.PIN]} {pin} {millivolts} {ohms}"


def failing(rig: Rig, name: str, fault: Fault) -> str:
    return f"fault {_number(rig, _channel(rig, name))} {fault:d}"


def _channel(rig: Rig, name: str) -> RigChannel:
    return {channel.name: channel for channel in rig.channels if channel.kind is not Source.CUSTOM}[name]


def _number(rig: Rig, channel: RigChannel) -> int:
    return _NUMBERS.get(channel.kind, target_of(rig, channel).address)
