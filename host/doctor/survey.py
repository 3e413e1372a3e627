"""Measuring a board's channels, pins and I2C bus."""

import math
import struct
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from fuzzynose.errors import DeviceError
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Refused
from fuzzynose.link.protocol import SENSOR_FAILED, Kind, Probe
from fuzzynose.link.samples import Gap, Sample, samples
from fuzzynose.rig.model import Rig
from fuzzynose.rig.parts import PARTS

_FROM_S = 0.5 + max(part.startup_s for part in PARTS)
_UNTIL_S = _FROM_S + 11
_SLOW_PERIOD_MS = 2000  # with a longer period, sweeps are requested
_LONGEST_PERIOD_MS = 30_000  # with a longer one, firmware that takes no such request is not watched
_MOST_RESTARTS = 3
_PIN_PROBES = 12
_ADDRESSES = range(0x08, 0x78)  # the rest are reserved
# A chip may not acknowledge its address while it measures, which at a short period is most of the time.
# Each try takes over a millisecond, so these outlast a measurement.
_TRIES_FOR_A_PART = 100

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class PinProbe:
    """Millivolts, from a few tries."""

    plain: Floats  # an open pin keeps the pull-up's charge, so only the first is its own voltage
    pulled: Floats  # with the chip's pull-up, if the pin has one


@dataclass
class Survey:
    """A model's firmware cannot be probed, and leaves all but `samples` and `restarts` empty."""

    samples: list[Sample] = field(default_factory=list)
    restarts: int = 0
    rig: Rig | None = None  # that the firmware was built for
    millivolts: dict[str, Floats] = field(default_factory=dict)  # by analog channel; NaN if its chip failed
    pins: dict[str, PinProbe] = field(default_factory=dict)  # the channels' analog pins, and the free ones
    addresses: list[int] | None = None  # that answer; None if the bus's pins have another use

    @property
    def seconds(self) -> Floats:
        return np.array([sample.time_s for sample in self.samples])

    def values(self, channel: str) -> Floats:
        return np.array([sample.values[channel] for sample in self.samples])


def survey(board: Board) -> Survey:
    result = Survey(rig=_rig_of(board))
    _watch(board, result)
    if rig := result.rig:
        # The pins come before the bus, whose pull-ups stay on.
        hardware, claimed = rig.hardware, {claim.pin for claim in rig.claims}
        own = [channel.source for channel in rig.channels if channel.source in hardware.analog]
        free = [pin for pin in hardware.analog if pin not in claimed and pin not in rig.bus_pins]
        result.pins = {pin: _probe_pin(board, rig, pin) for pin in (*own, *free)}
        if not claimed & set(hardware.i2c):
            result.addresses = scan_bus(board, rig)
    return result


def scan_bus(board: Board, rig: Rig) -> list[int]:
    """The I2C addresses that answer."""
    tries = {address: _TRIES_FOR_A_PART for part in rig.parts if part.i2c for address in part.addresses}
    return [
        address
        for address in _ADDRESSES
        if any(_ask(board, Probe.I2C, address) == b"\1" for _ in range(tries.get(address, 1)))
    ]


def _ask(board: Board, probe: Probe, which: int = 0) -> bytes:
    return board.connection.ask(Kind.PROBE, probe, *which.to_bytes(2, "little"))


def _unpack(board: Board, layout: str, reply: bytes) -> tuple[int, ...]:
    try:
        return struct.unpack(layout, reply)
    except struct.error as error:
        raise DeviceError(f"{board.name}: sent a malformed reply. Run `fuzzynose flash`.") from error


def _rig_of(board: Board) -> Rig | None:
    """None unless it has firmware for recording that this version can read."""
    text = b""
    try:
        while len(text) < 0xFF00 and (part := _ask(board, Probe.RIG, len(text))):
            text += part
        return Rig.model_validate_json(text)
    except (Refused, ValidationError):
        return None


def _watch(board: Board, result: Survey) -> None:
    rig, raw = result.rig, list[tuple[int, ...]]()
    is_slow = board.identity.period_ms > _SLOW_PERIOD_MS
    ask_for_sweep = partial(_ask, board, Probe.SWEEP) if rig and is_slow else None
    if not rig and board.identity.period_ms > _LONGEST_PERIOD_MS:
        return
    for event in samples(board, wait=False, prompt=ask_for_sweep):
        if isinstance(event, Gap):
            result.restarts += event.missed is None
            if result.restarts == _MOST_RESTARTS:
                break
            continue
        if event.time_s < _FROM_S:
            continue
        result.samples.append(event)
        if rig:
            raw.append(_unpack(board, f"<{len(rig.channels)}i", _ask(board, Probe.RAW)))
        if event.time_s >= _UNTIL_S:
            break
    if rig and raw:
        result.millivolts = _millivolts(rig, np.array(raw))


def _millivolts(rig: Rig, raw: NDArray[np.int64]) -> dict[str, Floats]:
    """`raw` is samples x channels, as the drivers read them."""
    found = {}
    for channel, column in zip(rig.channels, raw.T, strict=True):
        if channel.is_analog:
            step_mv = rig.converter(channel).step_mv / rig.driver_args(channel).samples
            found[channel.name] = np.where(column == SENSOR_FAILED, math.nan, step_mv * column)
    return found


def _probe_pin(board: Board, rig: Rig, pin: str) -> PinProbe:
    has_pull_up = pin in rig.hardware.digital  # pins that are only inputs have none
    replies = [
        _ask(board, Probe.PIN, rig.hardware.analog[pin] | has_pull_up << 8) for _ in range(_PIN_PROBES)
    ]
    steps = np.array([_unpack(board, "<2H", reply) for reply in replies])
    return PinProbe(*(rig.hardware.converter.step_mv * steps.T))
