"""A sheet's rows as columns of numbers and codes, with the rows that are not data set aside."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.cells import Kind, decimal_mark, kind_of, parse_number, parse_stamp
from fuzzynose.data.layout import Field, Layout, Row, trimmed
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.tally import Tally
from fuzzynose.errors import InputError

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]


@dataclass
class Cells:
    """One column. Numbers have `numbers`, text has `codes`, and time stamps both: a clock and a date."""

    kind: Kind
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    codes: Codes = field(default_factory=lambda: np.empty(0, np.int32))
    texts: dict[str, int] = field(default_factory=dict)  # to their codes, in the order of those
    complaint: str = ""  # why it cannot be used as numbers


@dataclass(frozen=True)
class Table:
    columns: list[Cells]
    lines: NDArray[np.int32]
    damaged: NDArray[np.bool_]  # rows that lost or gained cells, and of which nothing is kept


def read_table(sheet: Sheet, as_text: Collection[int], tally: Tally) -> Table:
    """Read every column as the kind that its first rows have, or as text if its index is in `as_text`."""
    layout = sheet.layout
    readers = [
        _ColumnReader(sheet.place, index, column, index in as_text)
        for index, column in enumerate(layout.fields)
    ]
    lines, damaged, skip = [], [], layout.first_row
    for block in sheet.blocks():
        numbers, rows = block.split()
        numbers, rows, broken = _sort_rows(sheet, numbers[skip:], rows[skip:], tally)
        skip = 0
        for reader, cells in zip(readers, zip(*rows, strict=True), strict=False):
            reader.add(cells, numbers)
        lines.append(np.array(numbers, np.int32))
        damaged.append(np.isin(lines[-1], broken))
    table = Table([reader.finish() for reader in readers], np.concatenate(lines), np.concatenate(damaged))
    if 2 * table.damaged.sum() > len(table.lines) > 2:
        raise InputError(
            f"{sheet.place}, line {table.lines[table.damaged][0]}: most rows do not have the "
            f"{len(layout.fields)} cells of the first ones. Keep one table in a file."
        )
    _blank_shifted_rows(table)
    tally.add(
        "Read as empty {rows} with too few, too many or shifted cells",
        sheet.place,
        table.lines[table.damaged],
    )
    return table


def _sort_rows(
    sheet: Sheet, numbers: Sequence[int], rows: Sequence[Row], tally: Tally
) -> tuple[list[int], list[Row], list[int]]:
    """The line numbers and cells of the data rows, all of one width, and the lines that are damaged."""
    layout = sheet.layout
    width = len(layout.fields)
    probe = next((i for i, column in enumerate(layout.fields) if column.kind is Kind.NUMBER), 0)
    kept_numbers, kept, damaged = [], [], []
    for number, row in zip(numbers, rows, strict=True):
        if (
            len(row) != width
            or not row[probe][-1:].isdigit()
            or row[0] in layout.header[:1]
            or "#" in row[0][:1]
        ):
            skipped = _why_skipped(row, layout)
            if skipped:
                tally.add(skipped, sheet.place, [number])
                continue
            if len(row) < layout.least_width or len(trimmed(row)) > width:
                damaged.append(number)
                row = []
            row = [*row, *[""] * width][:width]
        kept_numbers.append(number)
        kept.append(row)
    return kept_numbers, kept, damaged


def _why_skipped(row: Row, layout: Layout) -> str | None:
    cells = tuple(cell.strip() for cell in trimmed(row))
    if not cells:
        return "Skipped {empty rows}"
    if cells == layout.header:
        return "Skipped {repeated headers}"
    has_numbers = any(column.kind is Kind.NUMBER for column in layout.fields)
    is_words = has_numbers and not any(kind_of(cell) is Kind.NUMBER for cell in cells)
    is_whole = layout.least_width <= len(row) and len(cells) <= len(layout.fields)
    is_lone_title = len(cells) == 1 and layout.fields[0].kind is not Kind.TEXT and len(layout.fields) > 1
    is_comment = cells[0].startswith("#") and (layout.fields[0].kind is not Kind.TEXT or not is_whole)
    is_message = is_words and (not is_whole or (is_lone_title and kind_of(cells[0]) is Kind.TEXT))
    return "Skipped {lines} of text between the readings" if is_message or (is_comment and is_words) else None


def not_a_number(place: str, line: int, column: str, cell: str) -> str:
    cause = "is not a number. Correct it, or empty the cell"
    if parse_number(cell) is not None:
        cause = "could have a decimal comma or a thousands mark. Save the numbers without commas"
    return f'{place}, line {line}, column {column}: "{cell.strip()[:40]}" {cause}.'


class _ColumnReader:
    def __init__(self, place: str, index: int, column: Field, as_text: bool) -> None:
        self._place, self._column = place, column
        self._title = f'"{column.name}"' if column.name else str(index + 1)
        self._cells = Cells(Kind.TEXT if as_text else Kind.NUMBER if column.kind is Kind.GAP else column.kind)
        self._numbers: list[Floats] = []
        self._codes: list[Codes] = []

    def add(self, cells: Row, lines: Sequence[int]) -> None:
        if self._cells.kind is Kind.NUMBER:
            self._numbers.append(self._parse_numbers(cells, lines))
            return
        if self._cells.kind is Kind.STAMP:
            cells, clocks = zip(*(parse_stamp(cell) or ("", math.nan) for cell in cells), strict=True)
            self._numbers.append(np.array(clocks))
        texts = self._cells.texts
        for text in dict.fromkeys(cells):
            texts.setdefault(text, len(texts))
        self._codes.append(np.fromiter(map(texts.__getitem__, cells), np.int32, len(cells)))

    def _parse_numbers(self, cells: Row, lines: Sequence[int]) -> Floats:
        decimal = self._column.decimal
        if decimal == "." and "_" not in "".join(cells):
            try:
                return np.array(cells, dtype=np.float64)
            except ValueError:
                pass
        parsed = {cell: parse_number(cell, "," if decimal == "," else ".") for cell in dict.fromkeys(cells)}
        for cell, number in parsed.items():
            if not self._cells.complaint and (number is None or decimal == decimal_mark(cell) == "?"):
                self._cells.complaint = not_a_number(self._place, lines[cells.index(cell)], self._title, cell)
        return np.array([parsed[cell] for cell in cells], dtype=np.float64)

    def finish(self) -> Cells:
        cells = self._cells
        cells.numbers = np.concatenate([cells.numbers, *self._numbers])
        cells.numbers[np.isinf(cells.numbers)] = np.nan
        cells.codes = np.concatenate([cells.codes, *self._codes])
        self._numbers.clear()
        return cells


def _blank_shifted_rows(table: Table) -> None:
    """Find short rows that a spreadsheet has padded: alone in ending early, and with values out of place."""
    columns = [cells.numbers for cells in table.columns if cells.kind is Kind.NUMBER]
    columns = [numbers for numbers in columns if 2 * np.isnan(numbers).sum() < len(numbers)]
    if len(columns) < 2:
        return
    ends_early = np.isnan(columns[-1])
    around = np.pad(ends_early, 1)
    suspects = np.flatnonzero(ends_early & ~around[:-2] & ~around[2:])
    if not len(suspects) or (~ends_early).sum() < 5:
        return
    for numbers in columns:
        low, high = np.fmin.reduce(numbers[~ends_early]), np.fmax.reduce(numbers[~ends_early])
        slack = max(high - low, min(abs(low), abs(high)) / 2, 1 if low == high else 0)
        table.damaged[suspects] |= (numbers[suspects] < low - slack) | (numbers[suspects] > high + slack)
    for numbers in columns:
        numbers[table.damaged] = np.nan
