"""Dates and times as seconds and days, and the sampling period that they show."""

import math
import re
from collections.abc import Iterable
from datetime import datetime

import numpy as np
from dateutil import parser

from fuzzynose.data.arrays import Floats
from fuzzynose.data.cells import find_stamps

DAY_S = 86_400
TICKS = {1.0: "seconds", 1e-3: "milliseconds", 60.0: "minutes", DAY_S: "days"}
_USUAL_MINUTES = (2, 3, 4, 5, 6, 10, 15, 20, 30, 60)  # between the rows of slow loggers
_EPOCH = datetime(1970, 1, 1)
_EPOCH_S = (6e8, 4e9)  # 1989 to 2096
_SPREADSHEET_DAYS = (32_000, 72_000)  # the same years, as days since 1900

_LONGEST_TITLE = 500


def past_midnight(clocks: Floats) -> Floats:
    """Times of day as seconds since the first midnight."""
    return clocks + np.cumsum(np.diff(clocks, prepend=np.nan) < -0.75 * DAY_S) * DAY_S


def day_numbers(dates: Iterable[str]) -> Floats:
    """Days since 1970. 01/02/2024 is read in the order that keeps the dates closest together."""
    ways = [np.array([_day_number(date, day_first) for date in dates], float) for day_first in (True, False)]
    return min(ways, key=lambda days: np.nansum(np.abs(np.diff(days[~np.isnan(days)]))))


def _day_number(date: str, day_first: bool) -> float:
    try:
        return (parser.parse(date, dayfirst=day_first and not date[:4].isdigit()) - _EPOCH).days
    except (ValueError, OverflowError):
        return np.nan


def stated_start(titles: Iterable[str]) -> float | None:
    """The start time in the lines above a table, in local seconds since 1970; None if absent or ambiguous."""
    lines = [" ".join(re.sub(r'[;|"]|(?<!\d),|,(?! \d{4})', " ", t[:_LONGEST_TITLE]).split()) for t in titles]
    found = [(line.lower(), date, clock) for line in lines for date, clock in find_stamps(line)]
    whole = [(line, date, clock) for line, date, clock in found if date and not math.isnan(clock)]
    stamps = {(date, clock) for line, date, clock in whole if re.search(r"start|beg[aiu]n", line)}
    stamps = stamps or {(date, clock) for _, date, clock in whole}
    if not stamps:  # "Date: ..." and "Time: ..." on a line each
        clocks = {clock for line, date, clock in found if not date and re.match(r"\W*(start|time)", line)}
        dates = {date for _, date, _ in found if date}
        stamps = {(dates.pop(), clocks.pop())} if len(dates) == len(clocks) == 1 else set()
    if len(stamps) != 1:
        return None
    date, clock = stamps.pop()
    # 01/02/2024 can be read in two ways; in 01.02.2024 the day always comes first.
    day, other = _day_number(date, True), _day_number(date, "." in date)
    return day * DAY_S + clock if day == other and re.search(r"(?:19|20)\d\d", date) else None


def epoch_tick(clock: Floats) -> float | None:
    """The unit of a clock that counts from 1970."""
    start = np.fmin.reduce(clock)
    return next((tick for tick in (1.0, 1e-3, 1e-6, 1e-9) if _EPOCH_S[0] < start * tick < _EPOCH_S[1]), None)


def guess_tick(step: float, start: float) -> float | None:
    """The unit of a clock that states none; None if the step is plausible in two units."""
    is_whole_ms = step > 5e-4 and abs(step * 1000 - np.rint(step * 1000)) < 0.01
    if _SPREADSHEET_DAYS[0] < start < _SPREADSHEET_DAYS[1] and step < 0.05 and not is_whole_ms:
        return DAY_S
    if step < 9.5 or step in (30, 60):
        return 1.0
    is_usual_in_seconds = any(abs(step / 60 - minutes) < 0.02 for minutes in _USUAL_MINUTES)
    return None if step < 95 or is_usual_in_seconds else 1e-3


def usual_step(steps: Floats) -> float | None:
    """The step between rows, ignoring pauses and restarts; None if the steps are uneven."""
    steps = steps[~np.isnan(steps)][:100_000]
    if 2 * np.count_nonzero(steps < 0) > len(steps):
        steps = -steps
    forward = steps[steps > 0]
    if not len(forward):
        return None
    step = float(np.median(forward))
    even = steps[(steps >= 0) & (steps < 2.5 * step)]
    if len(even) < 0.7 * len(steps):
        return None
    # A clock coarser than the period has steps of zero, or of one and two ticks.
    is_exact = np.count_nonzero(np.abs(even - step) < step / 100) >= 0.85 * len(even)
    return step if is_exact else float(even.mean())
