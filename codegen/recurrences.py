"""The loops whose every row depends on the one before, which NumPy cannot vectorise.

`memory` holds what the C keeps in its state, and is updated in place. A `fresh` row restarts it.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fuzzynose.codegen.integers import FAILED, INT16_MAX, LEAST_READING, MISSING, Int16Array
from fuzzynose.codegen.verdict import Cause

Memory = NDArray[np.int64]
Flags = NDArray[np.bool_]


@njit(cache=True, nogil=True)
def running_sum(
    values: NDArray[np.int32], shift: int, seeds: NDArray[np.int32], most: int, fresh: Flags, memory: Memory
) -> NDArray[np.int32]:
    """2**shift times the running mean of values >= 0, up to `most`; a fresh row sets it to its seed."""
    sums = np.empty(len(values), np.int32)
    total = memory[0]
    for row in range(len(values)):
        total = seeds[row] if fresh[row] else min(total + values[row] - (total >> shift), most)
        sums[row] = total
    memory[0] = total
    return sums


@njit(cache=True, nogil=True)
def smooth(scores: NDArray[np.uint16], shift: int, fresh: Flags, memory: Memory) -> NDArray[np.uint16]:
    """The running mean of each class's score."""
    smoothed = np.empty_like(scores)
    for row in range(len(scores)):
        for index in range(scores.shape[1]):
            score, mean = np.int64(scores[row, index]), memory[index]
            memory[index] = score if fresh[row] else mean - (mean >> shift) + (score >> shift)
            smoothed[row, index] = memory[index]
    return smoothed


@njit(cache=True, nogil=True)
def watch(
    readings: Int16Array, starts: Flags, bounds: Memory, may_miss: bool, warm_up: int, memory: Memory
) -> tuple[Int16Array, Flags, Flags, NDArray[np.uint8], NDArray[np.uint8]]:
    """Check each input's health. A row of `bounds` is floor, rail, frozen_after, least, most, middle.

    Returns the last sound readings, the fresh rows, those warming up, and each row's cause and input.
    `memory` is the last sound readings, then their repeats, then the age.
    """
    rows, count = readings.shape
    held = np.empty_like(readings)
    fresh, warming = np.empty(rows, np.bool_), np.empty(rows, np.bool_)
    causes, inputs = np.zeros(rows, np.uint8), np.zeros(rows, np.uint8)
    for row in range(rows):
        if starts[row]:
            memory[:] = 0
        age = memory[-1]
        worst, missing = 0, 0
        for index in range(count):
            value, cause = readings[row, index], 0
            if value == MISSING:
                cause = Cause.MISSING.value
            elif value == FAILED:
                cause = Cause.FAILED.value
            elif value < bounds[index, 0] or value == bounds[index, 1]:
                cause = Cause.RAILED.value
            if cause:
                memory[count + index] = 0
                if age == 0:
                    memory[index] = bounds[index, 5]
                if value == MISSING:
                    missing += 1
                    if may_miss and missing < count:
                        cause = 0
            else:
                is_repeat = value == memory[index] and LEAST_READING < value < INT16_MAX
                repeats = min(memory[count + index] + 1, 65535) if is_repeat else 0
                memory[index], memory[count + index] = value, repeats
                if 0 < bounds[index, 2] <= repeats:
                    cause = Cause.FROZEN.value
                elif not bounds[index, 3] <= value <= bounds[index, 4]:
                    cause = Cause.OUT_OF_RANGE.value
            held[row, index] = memory[index]
            if cause > worst:
                worst, inputs[row] = cause, index
        memory[-1] = max(age - 1, 0) if worst > Cause.FROZEN.value else min(age + 1, warm_up + 1)
        fresh[row], warming[row], causes[row] = age == 0, memory[-1] <= warm_up, worst
    return held, fresh, warming, causes, inputs
