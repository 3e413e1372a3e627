"""The R0 that a board holds. No request returns it, but it follows from one sweep's Rs and ln(Rs/R0)."""

import math
from collections.abc import Iterator
from statistics import median

from fuzzynose.link.board import Board
from fuzzynose.link.probes import last_read
from fuzzynose.link.samples import Sample
from fuzzynose.rig.circuit import ohms_for_millivolts
from fuzzynose.rig.model import Rig

_SWEEPS = 3  # the next sweep may already have overwritten what the drivers read for one of them
_AMPLE_PERIOD_MS = 2000  # past it, the request comes long before the next sweep


def held_baseline(board: Board, rig: Rig, samples: Iterator[Sample]) -> dict[str, float]:
    """Ohms, for each log-ratio channel that allows it to be worked out. Uses up a few of `samples`."""
    # With a cycled heater, a sample repeats an earlier sweep's value.
    channels = [each for each in rig.channels if rig.readout(each).is_log_ratio and not each.heater_cycle]
    if not channels:
        return {}
    found: dict[str, list[float]] = {}
    for _ in range(1 if rig.period_ms > _AMPLE_PERIOD_MS else _SWEEPS):
        sample = next(samples)
        read = last_read(board, rig)
        while board.connection.samples:  # they came before the reply, so the last is its sweep
            sample = next(samples)
        for channel in channels:
            value = read[channel.name]
            rs = ohms_for_millivolts(channel, value) if channel.is_analog else value
            if 0 < (r0 := rs / math.exp(sample.values[channel.name])) < math.inf:
                found.setdefault(channel.name, []).append(r0)
    return {name: median(each) for name, each in found.items()}
