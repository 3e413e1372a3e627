"""Telling a counter or a clock from a sensor by its values."""

from enum import Enum, auto

import numpy as np

from fuzzynose.data.arrays import Floats, Indexes, LabelCodes, Mask

LEAST_ROWS = 12  # in fewer, a sensor may well seem to count
_SHORTEST_RUN = 16  # a counter that restarts sooner is an index of sensors, heater steps or repeats
_USUALLY = 0.85
_EXACT = 0.02  # of a step
_STEADY = 0.2  # of the usual rate
_MOST_SORTED_ROWS = 1_000_000


class Counting(Enum):
    NO = auto()
    IN_ORDER = auto()  # it orders the rows, but its steps are uneven
    EVENLY = auto()


def counting(numbers: Floats, is_within: Mask, labels: LabelCodes) -> Counting:
    """Whether it is monotonic apart from restarts, as a clock or a row number is.

    `is_within` is True for each step that stays in one file or recording. A clock's steps may jitter, come
    in bursts or be rounded to nothing.
    """
    steps = np.diff(numbers)
    is_step = is_within & ~np.isnan(steps)
    rises, falls = np.count_nonzero(steps[is_step] > 0), np.count_nonzero(steps[is_step] < 0)
    if max(rises, falls) < LEAST_ROWS - 1 or min(rises, falls) * (_SHORTEST_RUN - 1) > max(rises, falls):
        return Counting.NO
    usual = np.median(steps[is_step])
    if usual and np.mean(np.abs(steps[is_step] / usual - 1) <= _EXACT) >= _USUALLY:
        return Counting.EVENLY
    is_first = np.append(True, ~is_step | (steps < 0))
    runs, firsts = np.cumsum(is_first), np.flatnonzero(is_first)
    lag = int(np.clip(np.median(np.bincount(runs)[1:]) // 3, 1, 16))
    is_whole = runs[lag:] == runs[:-lag]
    rates = (numbers[lag:] - numbers[:-lag])[is_whole]
    rate = np.median(rates) if rises > falls and len(rates) else 0
    # A restart falls by more than one step.
    if not rate > 0 or np.count_nonzero(is_step & (steps < 0) & (steps > -rate)) > 1:
        return Counting.NO
    of_rate = labels[lag:][is_whole]
    scatter = max(np.median(np.abs(rates[of_rate == label] / rate - 1)) for label in np.unique(of_rate))
    if scatter < _EXACT / 2:
        return Counting.EVENLY
    # A response to a smell may rise steadily too, but each exposure covers the same values again.
    lows, highs = np.sort(numbers[firsts]), np.sort(np.maximum.reduceat(numbers, firsts))
    is_continued = (lows[1:] >= highs[:-1]).all()
    ages = np.arange(len(runs)) - firsts[runs - 1]
    is_steady = scatter < _STEADY and not _bends(rates / rate, ages[lag:][is_whole])
    restarts = lows[-1] - lows[0] < rate
    is_clock = (is_steady and (is_continued or restarts)) or (
        is_continued and len(firsts) > 2 * labels.max() + 1
    )
    return Counting.IN_ORDER if is_clock else Counting.NO


def _bends(rates: Floats, ages: Indexes) -> bool:
    """Whether its rate differs between the first and second halves of its runs."""
    is_late = ages > np.median(ages)
    return bool(is_late.any() and abs(np.median(rates[is_late]) - np.median(rates[~is_late])) > _STEADY / 2)


def cycles(numbers: Floats, is_within: Mask) -> bool:
    """Whether it cycles through a few evenly spaced integers, such as 0, 1, 2, 0, 1, 2."""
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
    """The number of rows per value, if the values are evenly spaced and equally common; else 0."""
    if len(numbers) > _MOST_SORTED_ROWS:
        return 0
    values, rows = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) < LEAST_ROWS:
        return 0
    steps, usual = np.diff(values), int(np.median(rows))
    is_even = np.mean(np.abs(steps - np.median(steps)) <= _EXACT * np.median(steps)) >= _USUALLY
    return usual if is_even and np.mean(rows == usual) >= _USUALLY else 0
