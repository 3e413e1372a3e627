"""When each row was taken, from clocks, title lines, file names or the order of the rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from fuzzynose.data.arrays import Codes, Floats
from fuzzynose.data.cells import CellType, parse_number, parse_stamp
from fuzzynose.data.grouping.named_times import NamedTime, named_times
from fuzzynose.data.names import names_a_device
from fuzzynose.data.parts import Part
from fuzzynose.data.times import DAY_S, day_numbers, epoch_tick

_HOUR_S = 3600
_NIGHT_HOURS = 4  # after a longer pause, a new date counts as a new day
_LEAST_SAVING_S = 10  # between files that were saved as they were recorded, and not copied or unpacked
_INSTANT = 1e-5  # the seconds assumed between rows, where only the start time is known


@dataclass(frozen=True)
class Moments:
    keys: Floats  # for each row, in the files' order; they sort as the rows were taken, and may be NaN
    source: str  # for the user
    is_clock: bool = False  # the keys are times, not just an order
    is_shared: bool = False  # rows with the same key were taken at the same time


def row_times(parts: Sequence[Part]) -> tuple[Floats, Floats]:
    """For each row, its seconds since 1970 and a number for its date; NaN where not known."""
    named = list(zip(parts, named_times([part.sheet for part in parts]), strict=True))
    seconds = np.concatenate([_seconds(*each) for each in named])
    return seconds, np.concatenate([_dates(*each) for each in named])


def find_moments(parts: Sequence[Part], seconds: Floats, days: Floats) -> list[Moments]:
    """Every source of the rows' order, the best first. One is valid if recordings do not overlap in it."""
    sources = []
    if not np.isnan(seconds).all():
        is_named = all(_is_relative(part) and part.sheet.started_s is None for part in parts)
        source = "The time in the files' names" if is_named else "The time"
        sources.append(Moments(seconds, source, is_clock=True, is_shared=True))
    if len(clocks := [part.clock for part in parts if part.clock is not None]) == len(parts):
        is_clock = not parts[0].is_row_count
        source = "The time" if is_clock else "The order of the rows"
        is_shared = len(parts) == 1 and _is_one_log(parts[0])
        sources.append(Moments(np.concatenate(clocks), source, is_clock, is_shared))
    if numbers := _file_numbers(parts):
        rows = np.concatenate([n + np.arange(len(p)) / len(p) for n, p in zip(numbers, parts, strict=True)])
        if not np.isnan(days).any():
            keys = days + rows / (max(numbers) + 1)
            sources.append(Moments(keys, "The date, with the order on each day,"))
        source = "The order of the files" if len(parts) > 1 else "The order in the file"
        sources.append(Moments(rows, source))
    saved = np.array([part.sheet.path.stat().st_mtime for part in parts if len(parts) > 1])
    if len(saved) and np.quantile(np.diff(np.sort(saved)), 0.2) > _LEAST_SAVING_S:
        keys = np.repeat(saved, [len(part) for part in parts])
        sources.append(Moments(keys, "The time when the files were saved"))
    return sources


def find_days(seconds: Floats, days: Floats) -> Codes | None:
    """For each row, a code that rises with the date, or -1; None if no file has dates."""
    if (is_timed := ~np.isnan(seconds)).any():
        days = days.copy()
        days[is_timed] = _working_days(seconds[is_timed])
    if np.isnan(days).all():
        return None
    return np.where(np.isnan(days), -1, np.unique(days, return_inverse=True)[1]).astype(np.int32)


def _dates(part: Part, named: NamedTime) -> Floats:
    """For each row, a number for its day, from a column or else a name; NaN if neither has one."""
    if part.days is None:
        return np.full(len(part), named.day)
    texts = part.days.texts
    if all(map(parse_stamp, texts)):
        return day_numbers(texts)[part.days.codes]
    numbers = [parse_number(text) for text in texts]
    if None in numbers:  # words such as "Monday" tell the days apart, though not their order
        numbers = [crc32(text.encode(errors="replace")) for text in texts]
    return np.array(numbers, np.float64)[part.days.codes]


def _working_days(seconds: Floats) -> Floats:
    """A session that goes past midnight counts as one day, until it has lasted 24 hours."""
    hours, of_row = np.unique(seconds // _HOUR_S, return_inverse=True)
    is_first = np.diff(hours, prepend=-np.inf) > _NIGHT_HOURS
    began = hours[is_first][np.cumsum(is_first) - 1]
    return np.asarray(began // 24 + (hours - began) // 24)[of_row]


def _is_one_log(part: Part) -> bool:
    """Whether its ids are sensors on one clock: the column's name says so, or the ids alternate."""
    if part.recordings is None or part.clock is None or part.is_row_count:
        return False
    takes_turns = np.mean(np.diff(part.recordings.codes, prepend=0) != 0) > 0.5
    is_monotonic = np.mean(np.diff(part.clock, prepend=0) < 0) < 0.05
    return names_a_device(part.recording_column or "") or bool(takes_turns and is_monotonic)


def _is_relative(part: Part) -> bool:
    """Whether it has no clock that counts from 1970."""
    return part.clock is None or not part.tick_s or epoch_tick(part.clock) != part.tick_s


def _seconds(part: Part, named: NamedTime) -> Floats:
    """Seconds since 1970; NaN if not known."""
    if part.clock is not None and part.tick_s and not _is_relative(part):
        return part.clock * part.tick_s
    start = part.sheet.started_s or named.seconds
    if part.clock is not None and part.tick_s and not part.recordings:
        index = part.roles.clock
        is_time_of_day = index is not None and part.sheet.fields[index].kind is CellType.STAMP
        if np.isnan(start) and is_time_of_day:
            return part.clock + named.day * DAY_S
        return (part.clock - float(np.fmin.reduce(part.clock))) * part.tick_s + start
    return np.arange(len(part)) * _INSTANT + start


def _file_numbers(parts: Sequence[Part]) -> list[int] | None:
    """A number in the files' names that runs through all the classes, or is the time of day."""
    if len(parts) == 1:
        return [0]
    for digits in zip(*(re.findall(r"[0-9]{1,9}", part.sheet.path.stem) for part in parts), strict=False):
        numbers = list(map(int, digits))
        is_run = max(numbers) - min(numbers) < 1.5 * len(parts) or set(map(len, digits)) in ({4}, {6})
        if is_run and len(set(numbers)) == len(parts):
            return numbers
    return None
