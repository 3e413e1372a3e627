"""Telling a column that only counts, whatever it is called, from a sensor."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.table import Floats

LEAST_ROWS = 12  # in fewer, a sensor may well seem to count
_SHORTEST_RUN = 16  # a count that starts again sooner goes round sensors, heater steps or repeats
_USUALLY = 0.85
_EXACT = 0.02  # of a step
_STEADY = 0.2  # of the usual rate
_MOST_SORTED_ROWS = 1_000_000


def counts(numbers: Floats, is_within: NDArray[np.bool_], labels: NDArray[np.int16], exactly: bool) -> bool:
    """Whether it goes one way at a steady rate, whatever the class, but for restarts and pauses.

    `is_within` is True for each step that stays in one file or recording. With `exactly`, the steps must be
    equal, as a row number's are; a clock's may jitter, come in bursts or be rounded to nothing.
    """
    steps = np.diff(numbers)
    is_step = is_within & ~np.isnan(steps)
    rises, falls = np.count_nonzero(steps[is_step] > 0), np.count_nonzero(steps[is_step] < 0)
    if falls > rises:
        numbers, steps, rises, falls = -numbers, -steps, falls, rises
    if rises < LEAST_ROWS - 1 or falls * (_SHORTEST_RUN - 1) > rises:
        return False
    usual = np.median(steps[is_step])
    if usual > 0 and np.mean(np.abs(steps[is_step] - usual) <= _EXACT * usual) >= _USUALLY:
        return True
    runs = np.cumsum(np.append(True, ~is_step | (steps < 0)))
    lag = int(np.clip(np.median(np.bincount(runs)[1:]) // 3, 1, 16))
    is_whole = runs[lag:] == runs[:-lag]
    rates, of_rate = (numbers[lag:] - numbers[:-lag])[is_whole], labels[lag:][is_whole]
    rate = np.median(rates) if len(rates) else 0
    is_jumpy = np.count_nonzero(is_step & (steps < 0) & (steps > -rate)) > 1  # a restart falls further
    if exactly or is_jumpy or not np.median(np.abs(rates - rate)) < _STEADY * rate:
        return False
    return all(abs(np.median(rates[of_rate == each]) - rate) < _STEADY * rate for each in np.unique(of_rate))


def cycles(numbers: Floats, is_within: NDArray[np.bool_]) -> bool:
    """Whether it goes round and round a few evenly spaced whole numbers, as 0, 1, 2, 0, 1, 2."""
    again = np.flatnonzero(numbers[1 : _SHORTEST_RUN + 1] == numbers[0]) + 1
    if not len(again) or again[0] < 2 or len(numbers) < max(2 * LEAST_ROWS, 3 * again[0]):
        return False
    turn = numbers[: again[0]]
    steps = np.diff(turn, append=turn[0])
    is_even = (steps[:-1] == steps[0]).all() and steps[0] > 0 and (turn == np.rint(turn)).all()
    if not is_even or np.isin(numbers, turn).mean() < _USUALLY:
        return False
    return bool(np.mean(np.isin(np.diff(numbers), steps) | ~is_within) >= _USUALLY)


def numbers_evenly(numbers: Floats) -> int:
    """The rows that each value has, if the values are evenly spaced and equally common in any order; or 0."""
    if len(numbers) > _MOST_SORTED_ROWS:
        return 0
    values, rows = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) < LEAST_ROWS:
        return 0
    steps, usual = np.diff(values), int(np.median(rows))
    is_even = np.mean(np.abs(steps - np.median(steps)) <= _EXACT * np.median(steps)) >= _USUALLY
    return usual if is_even and np.mean(rows == usual) >= _USUALLY else 0
