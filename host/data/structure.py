"""Finding the header and the kind of each column in the first rows of a table."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from fuzzynose.data.cells import CellType, decimal_mark, kind_of, parse_number, parse_stamp
from fuzzynose.data.names import (
    LABELS,
    RECORDINGS,
    ROW_NUMBERS,
    join_heading,
    key,
    may_count,
    role_key,
    split_heading,
)
from fuzzynose.data.numerals import likelier_mark, shared_unit, without_unit
from fuzzynose.data.units import is_unit
from fuzzynose.errors import InputError

Row = Sequence[str]

SAMPLE_ROWS = 120
_FEW_VALUES = 12
_TAIL_OF_NUMBER = re.compile(
    r"^\d*\.\d+(?=[A-Z]\w)"
)  # the end of an earlier run's output, joined to the header
_COMMENT_MARK = re.compile(r"^(?:[#;]+|//+|% )\s*(?=\w)")
_STRAY_ROWS = 2  # of numbers above a header, such as "Points,1334" or the tail of an earlier run


@dataclass(frozen=True)
class Field:
    """A column, as far as the first rows show."""

    name: str  # "" if it has none
    unit: str
    kind: CellType
    decimal: str = "."  # "?" if 1,234 could be read either way
    doubtful: str = ""  # a cell such as 1.234, where semicolons suggest that the point may mark thousands
    suffix: str = ""  # the unit, where it follows the number in each cell
    is_coded: bool = False  # a few whole numbers, as class codes are
    is_counter: bool = False  # rises in even steps
    is_unique: bool = False
    has_date: bool = False
    has_clock: bool = False


@dataclass(frozen=True)
class Structure:
    fields: tuple[Field, ...]
    header: tuple[str, ...]  # its cells as written; empty if there is none
    first_row: int  # the index of the first row after titles and header
    title_rows: int
    least_width: int  # a row with fewer cells has lost some


def trimmed(row: Row) -> Row:
    """Without its trailing cells that are empty, or hold only the separators of an earlier saving."""
    end = len(row)
    while end and not row[end - 1].strip().strip(",;"):
        end -= 1
    return row[:end]


def find_structure(place: str, rows: Sequence[Row], delimiter: str) -> Structure | None:
    """None if the rows hold no data."""
    units = [shared_unit(cells) for cells in _columns(rows, max(map(len, rows), default=0))]
    structure = _find_structure(place, [list(map(without_unit, row, units)) for row in rows], delimiter)
    return structure and _with_suffixes(structure, units)


def known_structure(headings: Row, columns: Sequence[Row], delimiter: str = ",") -> Structure:
    """The structure of rows with known headings and no titles, from a sample of each column."""
    units = [shared_unit(cells) for cells in columns]
    bare = [[without_unit(cell, unit) for cell in cells] for cells, unit in zip(columns, units, strict=True)]
    fields = _describe(headings, bare, delimiter)
    return _with_suffixes(Structure(fields, tuple(headings), 0, 0, len(fields)), units)


def _with_suffixes(structure: Structure, units: Sequence[str]) -> Structure:
    fields = [
        replace(field, unit=unit, suffix=unit) if unit else field
        for field, unit in zip(structure.fields, units, strict=False)
    ]
    return replace(structure, fields=(*fields, *structure.fields[len(fields) :]))


def _find_structure(place: str, rows: Sequence[Row], delimiter: str) -> Structure | None:
    filled = {index: cells for index, row in enumerate(rows) if (cells := trimmed([c.strip() for c in row]))}
    numeric = [row for row in filled.values() if _has_number(row)] or list(filled.values())
    if not numeric:
        return None
    widths = Counter(map(len, numeric[len(numeric) // 3 :]))
    width = max(widths, key=lambda width: (widths[width], width))
    width = max(wider for wider in widths if 4 * widths[wider] >= widths[width])  # last cells may be empty
    kinds = [_kind(cells) for cells in _columns([row for row in numeric if len(row) >= width], width)]
    header, first_row = _find_header(filled, kinds)
    above = filled.get(first_row - 1, ())
    if not header and delimiter == "," and _is_words(above):
        header = above  # narrower than the rows, as when decimal commas split the numbers
    body = [row for index, row in filled.items() if index >= first_row]
    if not body:
        return None
    titles = sum(index < first_row for index in filled) - bool(header)
    headings = _uncommented(header, width)
    if header and len(body) > 1 and _is_unit_row(body[0], kinds):
        units = [cell.strip("[]()-=") for cell in body.pop(0)] + [""] * len(header)
        headings = list(map(join_heading, headings, units))
        first_row = next(index for index in filled if index >= first_row) + 1
    if header and len(header) < width:
        is_indexed = kinds[0] is not CellType.NUMBER or _is_counter([row[0] for row in body])
        if len(header) + 1 < width or not is_indexed:
            raise InputError(
                f"{place}, line {first_row}: the header has {len(header)} names, but the rows have {width} "
                "cells. Name every column; with decimal commas, separate cells with semicolons."
            )
        headings.insert(0, "")
    if not header:
        headings = [""] * width
    body = [row for row in body if len(row) >= width and _has_number(row)] or body
    fields = _describe(headings, _columns(body, len(headings)), delimiter)
    is_optional = all(field.kind is not CellType.NUMBER for field in fields[width:])
    return Structure(fields, tuple(header), first_row, titles, width if is_optional else len(fields))


def _has_number(row: Row) -> bool:
    return CellType.NUMBER in map(kind_of, row)


def _uncommented(header: Row, width: int) -> list[str]:
    """Removes a comment mark before the first name. A lone `#` is a name, unless that makes too many."""
    if len(header) > width and header[0] in ("#", ";", "//", "%"):
        return list(header[1:])
    return [_COMMENT_MARK.sub("", header[0]), *header[1:]] if header else []


def _columns(rows: Sequence[Row], width: int) -> list[list[str]]:
    return [[row[index] for row in rows if index < len(row)] for index in range(width)]


def _kind(cells: Row) -> CellType:
    counts = Counter(map(kind_of, cells))
    present = len(cells) - counts[CellType.GAP]
    if not present:
        return CellType.GAP
    if counts[CellType.STAMP] * 2 >= present:
        return CellType.STAMP
    return CellType.NUMBER if counts[CellType.NUMBER] * 10 >= present else CellType.TEXT


def _find_header(rows: dict[int, Row], kinds: Sequence[CellType]) -> tuple[Row, int]:
    """The header (empty if none) and the index of the row after it."""
    numeric = [index for index, kind in enumerate(kinds) if kind is CellType.NUMBER]
    if not numeric:
        return _find_header_among_words(rows, len(kinds))
    best: tuple[bool, int, int] | None = None  # (has the rows' width, score, index)
    data: list[int] = []
    for index, row in rows.items():
        found = [kind_of(row[column]) for column in numeric if column < len(row)]
        is_wide = len(row) >= len(kinds) or (len(row) == len(kinds) - 1 and _is_words(row))
        if is_wide and _names_columns(row, found) and not _recurs(index, rows, kinds):
            if not (best and _is_unit_row(row, kinds)):
                merit = len(set(row) - {""}) + _names_label(row) - (CellType.STAMP in map(kind_of, row))
                best = max(best or (False, 0, 0), (len(row) == len(kinds), merit, index))
        elif len(row) >= len(kinds) and CellType.NUMBER in found:
            data.append(index)
            if len(data) > _STRAY_ROWS + (0 if best or len(kinds) > 2 else 10):
                break
    if best:
        return rows[best[2]], best[2] + 1
    return (), next((index for index, row in rows.items() if index in data[:1] or not _is_title(row)), 0)


def _is_title(row: Row) -> bool:
    return kind_of(row[0]) is CellType.TEXT and sum(kind_of(cell) is CellType.NUMBER for cell in row) < 2


def _names_columns(row: Row, found: Sequence[CellType]) -> bool:
    if found.count(CellType.TEXT) > found.count(CellType.NUMBER):
        return True
    positions = [cell for cell in row if cell]
    is_positions = len(positions) > 2 and positions == [str(index) for index in range(len(positions))]
    return is_positions or _names_label(row)


def _names_label(row: Row) -> bool:
    return key(row[0]) in LABELS or key(row[-1]) in LABELS


def _is_words(row: Row) -> bool:
    """Whether it has two or more cells, all text, and no `name:value` such as a boot loader prints."""
    return len(row) > 1 and all(kind_of(cell) is CellType.TEXT and ":" not in cell for cell in row)


def _recurs(index: int, rows: dict[int, Row], kinds: Sequence[CellType]) -> bool:
    """Whether a row has a word that is also found among the data of its column."""
    row = rows[index]
    words = [column for column, kind in enumerate(kinds[: len(row)]) if kind is CellType.TEXT and row[column]]
    return any(
        other[column] == row[column] and other != row and _has_number(other)
        for column in words
        for later, other in rows.items()
        if later > index and column < len(other)
    )


def _find_header_among_words(rows: dict[int, Row], width: int) -> tuple[Row, int]:
    (index, first), *others = [(index, row) for index, row in rows.items() if len(row) >= width]
    recurs = any(a == b for _, row in others if row != first for a, b in zip(first, row, strict=False))
    return ((), index) if recurs else (first, index + 1)


def _is_unit_row(row: Row, kinds: Sequence[CellType]) -> bool:
    """Units under the header, or a rule of dashes."""
    cells = [cell for cell, kind in zip(row, kinds, strict=False) if kind is CellType.NUMBER and cell]
    units = [cell for cell in cells if cell.strip("-=")]
    return bool(cells) and all(is_unit(cell) or cell[0] + cell[-1] in ("[]", "()") for cell in units)


def _is_counter(cells: Row) -> bool:
    numbers = [number for cell in cells if (number := parse_number(cell)) is not None]
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) < 2:
        return False
    usual = median(steps)
    return usual > 0 and sum(abs(step - usual) <= usual / 10 for step in steps) >= 0.8 * len(steps)


def _decimals(columns: Sequence[dict[str, str]], delimiter: str) -> list[str]:
    """Each column's decimal mark, from its own cells or else from the other columns."""
    shown = {mark for marks in columns for mark in marks.values()}
    own = [_own_decimal(marks, delimiter == ";" or "," in shown) for marks in columns]
    known = set(own) - {""}
    decimals = []
    for marks, mark in zip(columns, own, strict=True):
        if not mark and len(known) != 1 and any("," in cell for cell in marks):
            mark = "?" if known or delimiter == "," else ","
        decimals.append(mark or ("," if known == {","} else "."))
    return decimals


def _own_decimal(marks: dict[str, str], points_may_group: bool) -> str:
    shown = Counter(mark for mark in marks.values() if mark in (".", ","))
    if shown:
        return max(".,", key=shown.__getitem__)
    doubtful = next((cell for cell, mark in marks.items() if mark == "?"), "")
    if "," in doubtful or (doubtful and points_may_group):
        return likelier_mark(doubtful, (parse_number(cell) for cell, mark in marks.items() if not mark)) or ""
    return ""


def _describe(headings: Row, columns: Sequence[Row], delimiter: str) -> tuple[Field, ...]:
    kinds = [_kind(cells) for cells in columns]
    marks = [
        {cell: decimal_mark(cell) for cell in cells} if kind is CellType.NUMBER else {}
        for cells, kind in zip(columns, kinds, strict=True)
    ]
    decimals = _decimals(marks, delimiter)
    shows_point = any("." in each.values() for each in marks)
    may_group = delimiter == ";" and set(decimals) == {"."} and not shows_point
    fields = []
    for index, (heading, cells, kind) in enumerate(zip(headings, columns, kinds, strict=True)):
        name, unit = split_heading(_TAIL_OF_NUMBER.sub("", heading) if index == 0 else heading)
        codes = marks[index].keys() - {"", "?"}
        is_few = 0 < len(codes) <= min(_FEW_VALUES, len(cells) // 2)
        is_candidate = index == 0 or role_key(name) in (*RECORDINGS, *ROW_NUMBERS) or may_count(name)
        stamps = list(filter(None, map(parse_stamp, cells))) if kind is CellType.STAMP else []
        field = Field(
            name,
            unit,
            kind,
            decimals[index],
            doubtful=next(iter(marks[index]), "") if may_group and "?" in marks[index].values() else "",
            is_coded=is_few and all(code.removesuffix(".0").lstrip("-").isdigit() for code in codes),
            is_counter=kind is CellType.NUMBER and is_candidate and _is_counter(cells),
            is_unique=len(set(cells)) == len(cells),
            has_date=2 * sum(bool(date) for date, _ in stamps) > len(stamps),
            has_clock=2 * sum(not math.isnan(clock) for _, clock in stamps) > len(stamps),
        )
        fields.append(field)
    return tuple(fields)
