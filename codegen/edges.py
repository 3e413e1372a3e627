"""Readings chosen to find any difference between a board and the interpreter."""

import numpy as np

from fuzzynose.codegen.integers import FAILED, INT16_MAX, MISSING, Int16Array
from fuzzynose.codegen.program import Program

_LONGEST_RUN = 1200  # of one repeated reading; a longer limit goes unreached


def edge_readings(program: Program, seed: int = 0) -> Int16Array:
    """One stream with each input's bounds and their neighbours, full-scale swings, noise, and a freeze."""
    rng = np.random.default_rng(seed)
    low = np.array([channel.low for channel in program.inputs])
    high = np.array([channel.high for channel in program.inputs])

    def ordinary(rows: int) -> Int16Array:
        return rng.integers(low, high, (rows, len(low)), endpoint=True).astype(np.int16)

    parts = [ordinary(min(program.warm_up, _LONGEST_RUN) + 8)]
    for index, channel in enumerate(program.inputs):
        bounds = [channel.low, channel.high, channel.least, channel.most, channel.floor, channel.rail or 0]
        values = np.unique(
            np.clip(np.add.outer([*bounds, FAILED, INT16_MAX], [-1, 0, 1]), MISSING, INT16_MAX)
        )
        rows = ordinary(2 * len(values))  # a sound row after each, so that faults do not pile up
        rows[::2, index] = values
        parts.append(rows)
    floors = [channel.floor for channel in program.inputs]
    extremes = [floors, *(np.full(len(low), value) for value in (INT16_MAX, MISSING, FAILED))]
    parts.append(np.array([*extremes[:2] * 8, *extremes], np.int16))
    parts.append(rng.integers(floors, INT16_MAX, (64, len(low)), endpoint=True).astype(np.int16))
    repeats = [channel.frozen_after for channel in program.inputs if 0 < channel.frozen_after <= _LONGEST_RUN]
    parts += [np.repeat(ordinary(1), min(repeats, default=0) + 3, axis=0), ordinary(8)]
    return np.concatenate(parts)
