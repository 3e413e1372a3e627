"""Long tables, as databases export them: a row for each reading of each sensor."""

import sys
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from fuzzynose.data.arrays import Codes, Floats, Mask, coded, first_of_each
from fuzzynose.data.cells import CellType, parse_stamps
from fuzzynose.data.names import is_clock, join_heading, key
from fuzzynose.data.numerals import parse_numbers
from fuzzynose.data.sheets import MESSAGE, NumberedRows, Sheet, in_blocks
from fuzzynose.data.structure import SAMPLE_ROWS, Field, Row, known_structure, trimmed
from fuzzynose.data.times import DAY_S, day_numbers
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_SENSORS

_UNITS = ("unit", "units", "uom", "unitofmeasurement", "einheit", "unidad")
_NO_VALUE = ("unavailable", "unknown")
_MOST_SENSORS = 4 * MAX_SENSORS  # room for --columns to choose from


def find_fields(sheet: Sheet, keys: Sequence[str]) -> list[int]:
    """The columns that have one of these names, the likeliest first."""
    fields = sheet.fields
    return [index for wanted in keys for index, field in enumerate(fields) if key(field.name) == wanted]


def heading_of(field: Field) -> str:
    return f"{field.name} [{field.unit}]" if field.unit and not field.suffix else field.name


@dataclass(frozen=True)
class Plan:
    """Indexes of the columns."""

    sheet: Sheet
    names: Sequence[int]  # that together name the sensor
    value: int
    unit: int | None
    clock: int | None

    @classmethod
    def of(cls, sheet: Sheet, names: Sequence[int], value: int) -> "Plan":
        fields = sheet.fields
        clocks = [i for i, field in enumerate(fields) if field.kind is CellType.STAMP and field.has_clock]
        clocks.sort(key=lambda index: not is_clock(fields[index].name))  # `_time`, rather than `_start`
        clocks += [i for i, f in enumerate(fields) if f.kind is CellType.NUMBER and is_clock(f.name)]
        unit = next(iter(find_fields(sheet, _UNITS)), None)
        return cls(sheet, names, value, unit, next(iter(clocks), None))

    def others(self) -> list[int]:
        taken = (*self.names, self.value, self.unit, self.clock)
        return [i for i, field in enumerate(self.sheet.fields) if i not in taken and field.name]

    def reading(self, row: Row) -> list[str] | None:
        """A row's cells, tidied; None if it is no reading."""
        structure = self.sheet.structure
        width = len(structure.fields)
        if len(row) <= max(*self.names, self.value) or (len(row) > width and len(trimmed(row)) > width):
            return None
        cells = [cell.strip() for cell in row[:width]] + [""] * (width - len(row))
        name = cells[self.names[0]]
        if not name or name == structure.fields[self.names[0]].name or cells[0].startswith("#"):
            return None
        if cells[self.value].lower() in _NO_VALUE:
            cells[self.value] = ""
        return cells


class LongTable:
    """Every reading, in the file's order. Equal cells share their memory."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.lines = plan, array("i")
        self.columns: list[list[str]] = [[] for _ in plan.sheet.fields]
        self._skipped: list[tuple[int, Row]] = []
        for line, row in islice(plan.sheet.rows(), plan.sheet.structure.first_row, None):
            if cells := plan.reading(row):
                self.lines.append(line)
                for column, cell in zip(self.columns, cells, strict=True):
                    column.append(sys.intern(cell))
            else:
                self._skipped.append((line, MESSAGE if trimmed(row) else ()))
        self.seconds = self._seconds()

    def _seconds(self) -> Floats:
        """In the clock's own unit if that is a number; NaN where there is no time."""
        if self.plan.clock is None or not self.lines:
            return np.full(len(self.lines), np.nan)
        cells, field = self.columns[self.plan.clock], self.plan.sheet.fields[self.plan.clock]
        if field.kind is CellType.NUMBER:
            numbers = parse_numbers([cell.removesuffix(field.suffix) for cell in cells], field.decimal)[0]
            return np.where(np.abs(numbers) < 1e20, numbers, np.nan)
        dates, clocks = parse_stamps(cells)
        days = day_numbers(dict.fromkeys(dates))[coded(dates)] if field.has_date else 0
        return np.asarray(np.array(clocks) + days * DAY_S)

    def keep(self, is_kept: Mask) -> None:
        """Keep these readings, and count the others as skipped lines."""
        if not is_kept.all():
            kept = np.flatnonzero(is_kept).tolist()
            self._skipped += [(self.lines[index], MESSAGE) for index in np.flatnonzero(~is_kept).tolist()]
            self.columns = [[column[index] for index in kept] for column in self.columns]
            self.lines, self.seconds = array("i", (self.lines[i] for i in kept)), self.seconds[is_kept]

    def tuples(self, indexes: Sequence[int]) -> list[tuple[str, ...]]:
        """Each reading's cells in these columns."""
        return list(zip(*(self.columns[index] for index in indexes), strict=True)) or [()] * len(self.lines)

    def sensors(self) -> Codes:
        return coded(self.tuples(self.plan.names))

    def headings(self, sensors: Codes) -> list[str]:
        """For each sensor, the parts of its name that tell it from the others, and its unit."""
        plan, fields = self.plan, self.plan.sheet.fields
        firsts = first_of_each(sensors).tolist()
        if len(firsts) > _MOST_SENSORS:
            raise InputError(
                f"{plan.sheet.place}: has rows for {len(firsts):,} sensors, past the limit of {MAX_SENSORS}. "
                "Export fewer."
            )
        parts = [i for i in plan.names if len({self.columns[i][first] for first in firsts}) > 1]
        headings = []
        for first, unit in zip(firsts, self._units(sensors, len(firsts)), strict=True):
            name = " ".join(self.columns[index][first] for index in parts or plan.names[:1])
            name = name if any(map(str.isalpha, name)) else f"sensor{name}"
            unit = unit or ("" if fields[plan.value].suffix else fields[plan.value].unit)
            headings.append(join_heading(name, unit))
        return headings

    def _units(self, sensors: Codes, count: int) -> list[str]:
        units = [""] * count
        cells = [] if self.plan.unit is None else self.columns[self.plan.unit]
        for line, sensor, unit in zip(self.lines, sensors.tolist(), cells, strict=False):
            units[sensor] = units[sensor] or unit
            if unit and key(unit) != key(units[sensor]):
                raise InputError(
                    f'{self.plan.sheet.place}, line {line}: a sensor\'s unit changes from "{units[sensor]}" '
                    f'to "{unit}". Give each sensor one unit, and each quantity its own name.'
                )
        return units

    def sheet(
        self, form: str, leads: Sequence[tuple[str, Row]], sensors: Codes, rows: Callable[[], NumberedRows]
    ) -> Sheet:
        """Its rows have the `leads`, given as a heading and some cells, and then a cell for each sensor."""
        source, headings = self.plan.sheet, self.headings(sensors)
        samples: list[list[str]] = [[] for _ in headings]
        for sensor, cell in zip(sensors.tolist(), self.columns[self.plan.value], strict=True):
            if cell and len(samples[sensor]) < SAMPLE_ROWS:
                samples[sensor].append(cell)
        structure = known_structure(
            [*(heading for heading, _ in leads), *headings],
            [*(cells for _, cells in leads), *samples],
            ";" if source.fields[self.plan.value].decimal == "," else ",",
        )
        skipped = sorted(self._skipped)

        def every_row() -> NumberedRows:
            yield from rows()
            yield from skipped

        # The times are written here, so their decimal points say nothing of the file's.
        alone = known_structure(headings, samples, ";") if source.form == "semicolons" else structure
        fields = (*structure.fields[: len(leads)], *alone.fields[-len(headings) :])
        structure = replace(structure, fields=fields, title_rows=source.structure.title_rows)
        blocks = partial(in_blocks, every_row)
        return replace(source, form=f"{source.form}, {form}", structure=structure, blocks=blocks, follow=None)
