"""Measuring a board's channels, pins and I2C bus."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fuzzynose.link.board import Board
from fuzzynose.link.probes import ask, last_read, rig_of, unpack
from fuzzynose.link.protocol import Probe
from fuzzynose.link.samples import Gap, Sample, samples
from fuzzynose.rig.model import Rig
from fuzzynose.rig.sources import Source
from fuzzynose.rig.wiring import claimed_pins

_FROM_S, _UNTIL_S = 2.5, 13.5  # a DHT22 may not answer in the first 2 s after a reset
_SLOW_PERIOD_MS = 2000  # past it, sweeps are asked for and not waited for
_LONGEST_PERIOD_MS = 30_000  # that is waited for, where they cannot be asked for
_MOST_RESTARTS = 3
_PIN_PROBES = 12
_ADDRESSES = range(0x08, 0x78)  # the rest are reserved

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class PinProbe:
    """Millivolts, from a few tries."""

    plain: Floats  # an open pin keeps the pull-up's charge, so only the first shows where it lay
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
    result = Survey(rig=rig_of(board))
    _watch(board, result)
    if rig := result.rig:
        # The pins come before the bus, whose pull-ups stay on.
        hardware, claimed = rig.hardware, claimed_pins(rig)
        own = [channel.source for channel in rig.channels if channel.kind is Source.PIN]
        free = [pin for pin in hardware.analog if pin not in claimed and pin not in rig.bus_pins]
        result.pins = {pin: _probe_pin(board, rig, pin) for pin in (*own, *free)}
        if not claimed & set(hardware.i2c):
            result.addresses = [each for each in _ADDRESSES if ask(board, Probe.I2C, each) == b"\1"]
    return result


def _watch(board: Board, result: Survey) -> None:
    rig, raw = result.rig, list[dict[str, float]]()
    is_slow = board.identity.period_ms > _SLOW_PERIOD_MS
    hurry = partial(ask, board, Probe.SWEEP) if rig and is_slow else None
    if not rig and board.identity.period_ms > _LONGEST_PERIOD_MS:
        return
    for event in samples(board, wait=False, prompt=hurry):
        if isinstance(event, Gap):
            result.restarts += event.missed is None
            if result.restarts == _MOST_RESTARTS:
                break
            continue
        if event.time_s < _FROM_S:
            continue
        result.samples.append(event)
        if rig:
            raw.append(last_read(board, rig))
        if event.time_s >= _UNTIL_S:
            break
    if rig and raw:
        analog = (channel.name for channel in rig.channels if channel.is_analog)
        result.millivolts = {name: np.array([each[name] for each in raw]) for name in analog}


def _probe_pin(board: Board, rig: Rig, pin: str) -> PinProbe:
    has_pull_up = pin in rig.hardware.digital  # pins that are only inputs have none
    replies = [ask(board, Probe.PIN, rig.hardware.analog[pin] | has_pull_up << 8) for _ in range(_PIN_PROBES)]
    steps = np.array([unpack(board, "<2H", reply) for reply in replies])
    return PinProbe(*(rig.hardware.converter.step_mv * steps.T))
