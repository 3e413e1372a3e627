"""When a recording began, as the lines above its table state it."""

import math
import re
from collections.abc import Iterable
from datetime import UTC

from dateutil import parser

from fuzzynose.data.cells import find_stamps

_LONGEST_TITLE = 500


def stated_start(titles: Iterable[str]) -> float | None:
    """Seconds since 1970, by the clock on the wall; None unless the titles leave no doubt."""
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
    midnight = _midnight(date)
    return None if midnight is None else midnight + clock


def _midnight(date: str) -> float | None:
    """None for such as 01/02/2024. With full stops, the day comes first wherever they are used."""
    if not re.search(r"(?:19|20)\d\d", date):
        return None
    orders = [False] if date[:4].isdigit() else [True] if "." in date else [True, False]
    try:
        days = {parser.parse(date, dayfirst=order, ignoretz=True) for order in orders}
    except (ValueError, OverflowError):
        return None
    return days.pop().replace(tzinfo=UTC).timestamp() if len(days) == 1 else None
