"""Gathering readings that come one or a few at a time into rows."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from fuzzynose.data.files import TextFile
from fuzzynose.data.sheets import MESSAGE, NumberedRows, Sheet, sheet_under
from fuzzynose.data.structure import SAMPLE_ROWS, Row
from fuzzynose.data.times import stated_start


class Readings(NamedTuple):
    """What one line holds."""

    line: int
    cells: Mapping[int, str]  # by sensor
    lead: Row = ()  # the cells that go before the sensors', if this line begins a row
    is_first: bool = False  # it is known to begin a row


def no_readings(line: int, text: str) -> Readings:
    """A message or an empty line, which is passed on so that it is counted."""
    return Readings(line, {}, MESSAGE if text.strip() else ())


def sheet_of_log(
    file: TextFile, form: str, headings: Row, rows_of: Callable[[Iterable[str]], NumberedRows]
) -> list[Sheet]:
    """The lines before the first readings may state when the log began."""
    sheets = sheet_under(headings, file.path, form, lambda: rows_of(file.lines()))
    first = next((line for line, row in rows_of(file.lines()) if row and row is not MESSAGE), 1)
    started_s = stated_start(islice(file.lines(), min(first - 1, SAMPLE_ROWS)))
    return [replace(sheet, started_s=started_s, follow=rows_of) for sheet in sheets]


def scans(
    readings: Iterable[Readings], sensors: int, *, in_order: bool = False, held: Collection[int] = ()
) -> NumberedRows:
    """A row ends when it is full or a sensor repeats; with `in_order`, also when one is out of order.

    A sensor that is `held` keeps its last value in the rows that have none for it.
    """
    start: Readings | None = None
    cells: dict[int, str] = {}
    kept = [""] * sensors

    def row(first: Readings) -> tuple[int, Row]:
        whole = kept.copy()
        for sensor, cell in cells.items():
            whole[sensor] = cell
            if sensor in held:
                kept[sensor] = cell
        cells.clear()
        return first.line, [*first.lead, *whole]

    for each in readings:
        if not each.cells:
            yield each.line, each.lead
            continue
        if start:
            is_again = min(each.cells) <= max(cells) if in_order else not cells.keys().isdisjoint(each.cells)
            if is_again or each.is_first:
                yield row(start)
                start = None
        start = start or each
        cells.update(each.cells)
        if len(cells) == sensors or (in_order and sensors - 1 in cells):
            yield row(start)
            start = None
    if start:
        yield row(start)
