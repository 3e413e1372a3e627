"""A sheet's rows as columns of numbers and codes, with the rows that are not data set aside."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fuzzynose.data.arrays import Codes, Floats, Indexes, Mask
from fuzzynose.data.cells import CellType, kind_of, parse_stamps
from fuzzynose.data.numerals import is_garbled, not_a_number, parse_numbers, without_unit
from fuzzynose.data.roles import Roles
from fuzzynose.data.sheets import Block, Sheet
from fuzzynose.data.structure import Row, Structure, trimmed
from fuzzynose.data.tally import Tally
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES

TOO_MANY_CLASSES = (
    f"has more than the limit of {MAX_CLASSES} classes. "
    "Check where the labels come from (--label-column, --label-from), or use fewer."
)
_MOST_TEXTS = (
    4 * MAX_CLASSES
)  # a column with more distinct values is free text, and later values are not kept
_ROWS_PER_GARBLED_CELL = 100
_SUMMARY = re.compile(
    r'"?(?:((?:grand |sub)?totals?)|sum|mean|average|avg|median|min|max|std|stdev)\b', re.IGNORECASE
)


@dataclass
class Cells:
    """One column. Numbers have `numbers`, text has `codes`, and time stamps both: a clock and a date."""

    kind: CellType
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    codes: Codes = field(default_factory=lambda: np.empty(0, np.int32))
    texts: dict[str, int] = field(default_factory=dict)  # text to code, in the order of the codes
    complaint: str = ""  # why it cannot be used as numbers


@dataclass(frozen=True)
class Table:
    columns: list[Cells]
    lines: Codes
    damaged: Mask  # rows that lost or gained cells, and of which nothing is kept


def read_table(sheet: Sheet, roles: Roles, labelled: bool, tally: Tally) -> Table:
    """Read every column as the kind that its first rows have, unless its role needs its text."""
    structure = sheet.structure
    readers = [_ColumnReader(sheet, roles, index) for index in range(len(structure.fields))]
    kinds = [reader.cells.kind for reader in readers]
    lines, damaged, skip = [], [], structure.first_row
    for block in sheet.blocks():
        numbers, columns, broken = _read_clean(block, skip, kinds) or _read_any(sheet, block, skip, tally)
        skip = 0
        for reader, cells in zip(readers, columns, strict=False):
            reader.add(cells, numbers)
        lines.append(numbers)
        damaged += broken
        is_named = labelled and not roles.is_label_guessed
        if is_named and roles.label is not None and len(readers[roles.label].cells.texts) > _MOST_TEXTS:
            raise InputError(f"{sheet.place}: {TOO_MANY_CLASSES}")
    every_line = np.concatenate(lines)
    if 2 * len(damaged) > len(every_line) > 2:
        raise InputError(
            f"{sheet.place}, line {damaged[0]}: most rows do not have the {len(structure.fields)} cells of "
            "the header or the first rows. Keep one table in a file, with a cell for each column."
        )
    is_damaged = np.isin(every_line, damaged) if damaged else np.zeros(len(every_line), bool)
    table = Table([reader.finish(tally) for reader in readers], every_line, is_damaged)
    measured = [
        c.numbers for i, c in enumerate(table.columns) if c.kind is CellType.NUMBER and i not in roles.reasons
    ]
    table.damaged[_shifted_rows(measured)] = True
    what = "Ignored {rows} with too few, too many or shifted cells"
    tally.add(what, sheet.place, table.lines[table.damaged])
    return table


_Read = tuple[Codes, Sequence[Row | Floats], list[int]]  # line numbers, columns, and the damaged lines


def _read_clean(block: Block, skip: int, kinds: Sequence[CellType]) -> _Read | None:
    """NumPy's parser is three times as fast, but takes only full rows of plain numbers."""
    lines = block.text.removesuffix("\n").split("\n")[skip:]
    if not any(map(str.strip, lines)) or CellType.NUMBER not in kinds or any(map(_SUMMARY.match, lines[-3:])):
        return None
    if ' "' in block.text or "#" in block.text or block.text.count('"') % 2:
        return None
    dtype = np.dtype([(str(i), float if kind is CellType.NUMBER else object) for i, kind in enumerate(kinds)])
    try:
        rows = np.loadtxt(
            lines, dtype, comments=None, delimiter=block.delimiter.strip(" ") or None, quotechar='"', ndmin=1
        )
    except ValueError:
        return None
    if len(rows) != len(lines):
        return None
    columns = [
        rows[str(i)].copy() if k is CellType.NUMBER else rows[str(i)].tolist() for i, k in enumerate(kinds)
    ]
    return np.arange(len(lines), dtype=np.int32) + (block.first_line + skip), columns, []


def _read_any(sheet: Sheet, block: Block, skip: int, tally: Tally) -> _Read:
    structure = sheet.structure
    width = len(structure.fields)
    starts_with_number = structure.fields[0].kind is CellType.NUMBER
    probe = next((i for i, column in enumerate(structure.fields) if column.kind is CellType.NUMBER), 0)
    numbers, rows = block.split()
    kept_numbers, kept, damaged = [], [], []
    for number, row in zip(numbers[skip:], rows[skip:], strict=True):
        is_plain = len(row) == width and row[probe][-1:].isdigit() and row[0] not in structure.header[:1]
        if not is_plain or "#" in row[0] or (not starts_with_number and _SUMMARY.match(row[0])):
            if skipped := _why_skipped(row, structure):
                tally.add(skipped, sheet.place, [number])
                continue
            if len(row) < structure.least_width or len(trimmed(row)) > width:
                damaged.append(number)
                row = []
            row = [*row, *[""] * width][:width]
        kept_numbers.append(number)
        kept.append(row)
    return np.array(kept_numbers, np.int32), list(zip(*kept, strict=True)), damaged


def _why_skipped(row: Row, structure: Structure) -> str | None:
    cells = tuple(cell.strip() for cell in trimmed(row))
    if not cells:
        return "Skipped {empty rows}"
    if cells == structure.header:
        return "Skipped {repeated headers}"
    fields = structure.fields
    summary = _SUMMARY.fullmatch(cells[0].rstrip(":"))  # "average" may also be a class
    if summary and (summary[1] or fields[0].kind is not CellType.TEXT) and len(cells) > 1:
        return "Skipped {rows} of totals or averages"
    is_whole = structure.least_width <= len(row) and len(cells) <= len(fields)
    starts_out_of_place = kind_of(cells[0]) is CellType.TEXT and fields[0].kind is not CellType.TEXT
    is_comment = cells[0].startswith("#") and (starts_out_of_place or not is_whole)
    is_words = any(f.kind is CellType.NUMBER for f in fields) and CellType.NUMBER not in map(kind_of, cells)
    is_remark = starts_out_of_place and len(cells) == 1 < len(fields)
    if (is_comment and not cells[0].endswith(("!", "?"))) or is_remark or (is_words and not is_whole):
        return "Skipped {lines} of text between the readings"
    return None


class _ColumnReader:
    def __init__(self, sheet: Sheet, roles: Roles, index: int) -> None:
        column = sheet.fields[index]
        self._place, self._decimal, self._title = sheet.place, column.decimal, f'"{roles.names[index]}"'
        self._suffix = column.suffix
        kind = CellType.NUMBER if column.kind is CellType.GAP else column.kind
        self.cells = Cells(CellType.TEXT if index in roles.as_text else kind)
        self._keeps_all_texts = index in (roles.recording, roles.date)
        self._numbers, self._codes = (
            bytearray(),
            bytearray(),
        )  # these grow in place, whereas arrays would be copied
        self._garbled: list[tuple[int, str]] = []

    def add(self, cells: Row | Floats, lines: Codes) -> None:
        if isinstance(cells, np.ndarray):
            self._numbers += cells.data
        elif self.cells.kind is CellType.NUMBER:
            cells = [without_unit(cell, self._suffix) for cell in cells] if self._suffix else cells
            numbers, refused = parse_numbers(cells, self._decimal)
            self._numbers += numbers.data
            for row in refused if not self.cells.complaint else ():
                if is_garbled(cells[row]):
                    self._garbled.append((lines[row], cells[row]))
                else:
                    self._complain(lines[row], cells[row])
        elif self.cells.kind is CellType.STAMP:
            dates, clocks = parse_stamps(cells)
            self._numbers += np.array(clocks, np.float64).data
            self._add_texts(dates)
        else:
            self._add_texts(cells)

    def _add_texts(self, cells: Row) -> None:
        texts = self.cells.texts
        if len(texts) > _MOST_TEXTS and not self._keeps_all_texts:
            self._codes += np.zeros(len(cells), np.int32).data
            return
        for text in dict.fromkeys(cells):
            texts.setdefault(text, len(texts))
        self._codes += np.fromiter(map(texts.__getitem__, cells), np.int32, len(cells)).data

    def _complain(self, line: int, cell: str) -> None:
        self.cells.complaint = self.cells.complaint or not_a_number(self._place, line, self._title, cell)

    def finish(self, tally: Tally) -> Cells:
        cells = self.cells
        cells.numbers = np.frombuffer(self._numbers, np.float64)
        cells.numbers[np.isinf(cells.numbers)] = np.nan
        cells.codes = np.frombuffer(self._codes, np.int32)
        if len(self._garbled) * _ROWS_PER_GARBLED_CELL > len(cells.numbers):
            self._complain(*self._garbled[0])
        else:
            tally.add("Read {garbled numbers} as missing", self._place, [line for line, _ in self._garbled])
        return cells


def _shifted_rows(columns: Sequence[Floats]) -> Indexes:
    """Short rows that a spreadsheet has padded: isolated, ending in empty cells, with values out of range."""
    columns = [numbers for numbers in columns if 2 * np.count_nonzero(np.isnan(numbers)) < len(numbers)]
    if len(columns) < 2 or len(columns[0]) < 6:
        return np.empty(0, np.intp)
    ends_early = np.isnan(columns[-1])
    rows = np.flatnonzero(ends_early)
    rows = rows[(np.diff(rows, prepend=-2) > 1) & (np.diff(rows, append=len(ends_early) + 1) > 1)]
    if not len(rows):
        return rows
    values = np.array([numbers[rows] for numbers in columns]).T
    low = np.array([np.fmin.reduce(numbers[~ends_early]) for numbers in columns])
    high = np.array([np.fmax.reduce(numbers[~ends_early]) for numbers in columns])
    slack = np.maximum(np.maximum(high - low, np.minimum(abs(low), abs(high)) / 2), low == high)
    slack = slack * (np.isnan(values).mean(axis=1, keepdims=True) < 0.75)
    return np.compress(((values < low - slack) | (values > high + slack)).any(axis=1), rows)
