"""Dates and times in the names of files, sheets and folders."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzynose.data.sheets import Sheet
from fuzzynose.data.times import DAY_S, day_numbers, epoch_tick

_TIME = r"(?:[-_T ]*(?:at )?([01]\d|2[0-3])[-_.:h]?([0-5]\d)(?:[-_.:m]?([0-5]\d))?)?(?!\d)"
_DATE = re.compile(
    rf"(?<![^\W_T])((?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d|[0-3]\d[-.][0-3]\d[-.]20\d\d){_TIME}"
)
_TRIPLE = re.compile(r"(?<!\d)(\d\d)[-.:](\d\d)[-.:](\d\d)(?!\d)")  # a short date, or a time of day
_EPOCH = re.compile(r"(?<![^\W_])(?:\d{10}|\d{13})(?![^\W_])")
_DAY = re.compile(r"(?<![a-z])day[ _-]?(\d{1,4})(?!\d)", re.IGNORECASE)
_YEARS = range(15, 50)  # that a short date may have


class NamedTime(NamedTuple):
    day: float  # since 1970, or as numbered; NaN if no name has it
    seconds: float  # since the start of day 0; NaN likewise


def named_times(sheets: Sequence[Sheet]) -> list[NamedTime]:
    """Each sheet's time, from its own name or else a folder's. A folder gives only the day."""
    paths = [(sheet.title, sheet.path.absolute()) for sheet in sheets]
    names = [(f"{title} {path.stem}", path.parent.name, path.parent.parent.name) for title, path in paths]
    dates = [next(filter(None, map(_DATE.search, some)), None) for some in names]
    texts = sorted({date[1].replace("_", "-") for date in dates if date})
    day_of = dict(zip(texts, day_numbers(texts).tolist(), strict=True))
    triples = [_TRIPLE.search(_DATE.sub("", own)) for own, *_ in names]
    short_dates = _short_dates([triple[0] for triple in triples if triple])
    found = []
    for some, date, triple in zip(names, dates, triples, strict=True):
        numbered = next(filter(None, map(_DAY.search, some)), None)
        day = day_of[date[1].replace("_", "-")] if date else float(numbered[1]) if numbered else np.nan
        if (epoch := _EPOCH.search(some[0])) and (tick := epoch_tick(np.array([float(epoch[0])]))):
            found.append(NamedTime(int(epoch[0]) * tick // DAY_S, int(epoch[0]) * tick))
        elif date and date[2] and date.string is some[0]:
            found.append(NamedTime(day, day * DAY_S + _seconds(date.groups("0")[1:])))
        elif triple and not short_dates:
            found.append(NamedTime(day, float(np.nan_to_num(day)) * DAY_S + _seconds(triple.groups())))
        else:
            found.append(NamedTime(short_dates[triple[0]] if triple else day, np.nan))
    return found


def _short_dates(triples: Sequence[str]) -> dict[str, float]:
    """Their days, if all are valid dates within two years, which times of day rarely are."""
    fields = [re.split(r"\D", triple) for triple in triples]
    for year in (2, 0) if triples else ():
        years = {int(each[year]) for each in fields}
        if not years <= set(_YEARS) or max(years) - min(years) > 1:
            continue
        full = ["-".join([*each[:year], f"20{each[year]}", *each[year + 1 :]]) for each in fields]
        if not np.isnan(days := day_numbers(full)).any():
            return dict(zip(triples, days.tolist(), strict=True))
    return {}


def _seconds(fields: Sequence[str]) -> int:
    hour, minute, second = map(int, fields)
    return 3600 * hour + 60 * minute + second
