"""Detecting the format of a sketch's lines, by opening the first of them as a file would be opened."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from fuzzynose.data.cells import CellType
from fuzzynose.data.files import Excerpt
from fuzzynose.data.importers import open_lines
from fuzzynose.data.importers.by_sensor import with_a_column_a_sensor
from fuzzynose.data.lines import is_bare
from fuzzynose.data.names import join_heading, numbered_name
from fuzzynose.data.numerals import parse_numbers, without_unit
from fuzzynose.data.sheets import NumberedRows, Sheet
from fuzzynose.data.structure import Row, trimmed
from fuzzynose.errors import InputError

_WARMING = re.compile(
    r"[^\d,;|\t:=]*\b(?:warming|warm[- ]?up|pre-?heat\w*|heating|calibrating|stabili[sz]ing|wait(?:ing)?)\b"
    r"\D*(?:\d[\d./:]*\D*)?|\.+",
    re.IGNORECASE,
)
_BOOT_LOADER = re.compile(r"\s*load[: ]0x")  # an ESP's, whose lines would pass for pairs


class Line(NamedTuple):
    seconds: float  # when it came; NaN if that is not known
    text: str


def is_warming(text: str) -> bool:
    """Whether a line says that the readings are yet to come. It may hold a number, but no more."""
    return _WARMING.fullmatch(text.strip()) is not None


@dataclass(frozen=True)
class Printout:
    sheet: Sheet
    lines: Sequence[Line]  # that it was detected from
    columns: Sequence[int]  # in which numbers are printed

    @property
    def headings(self) -> list[str]:
        fields = self.sheet.structure.fields
        return [join_heading(fields[i].name or numbered_name(i), fields[i].unit) for i in self.columns]

    def rows(self, texts: Iterable[str]) -> NumberedRows:
        """Below the header. The texts begin with those of `lines`."""
        assert self.sheet.follow
        return islice(self.sheet.follow(texts), self.sheet.structure.first_row, None)

    def numbers(self, row: Row) -> list[float] | None:
        """NaN where a read failed; None if the row is a message, or has lost or gained cells."""
        structure = self.sheet.structure
        least_width = max(structure.least_width, self.columns[-1] + 1)
        if len(row) < least_width or len(trimmed(row)) > len(structure.fields):
            return None
        numbers = []
        for index in self.columns:
            field = structure.fields[index]
            (number,), refused = parse_numbers([without_unit(row[index], field.suffix)], field.decimal)
            if refused:
                return None
            numbers.append(float(number) if math.isfinite(number) else math.nan)
        return None if all(map(math.isnan, numbers)) else numbers

    def readings(self) -> list[tuple[float, list[float]]]:
        """The time and the numbers of each row of `lines`."""
        rows = self.rows(line.text for line in self.lines)
        return [(self.lines[at - 1].seconds, numbers) for at, row in rows if (numbers := self.numbers(row))]


def detect_format(lines: Sequence[Line]) -> Printout | None:
    """None if the lines hold no readings."""
    lines = [line for line in lines if not is_warming(line.text) and not _BOOT_LOADER.match(line.text)]
    # A greeting such as "Hello, world" may be taken for a header that does not fit.
    found = _open(lines) or _open([line for line in lines if is_bare(line.text)])
    return found and _aligned_to_pause(found)


def _open(lines: Sequence[Line]) -> Printout | None:
    try:
        sheets = open_lines(Excerpt(Path("sketch"), content="".join(f"{line.text}\n" for line in lines)))
        if not sheets or not sheets[0].follow:
            return None
        sheet = _one_sensor_a_line(sheets[0]) or sheets[0]
        fields = sheet.structure.fields
        numeric = [
            index for index, field in enumerate(fields) if field.kind in (CellType.NUMBER, CellType.GAP)
        ]
        if sheet.structure.header and not fields[0].name:
            numeric = [index for index in numeric if index]  # the rows' numbers
        if not numeric:
            return None
        found = Printout(
            sheet, lines, [index for index in numeric if fields[index].kind is CellType.NUMBER] or numeric
        )
        rows = [row for _, row in found.rows(line.text for line in lines) if found.numbers(row)]
    except InputError:
        return None
    # What was printed only at the start, such as the result of a calibration, is no column.
    printed = [i for i in numeric if any(i < len(row) and row[i].strip() for row in rows[-2:])]
    return replace(found, columns=printed) if printed else None


def _one_sensor_a_line(sheet: Sheet) -> Sheet | None:
    """Lines of a word and a number: a word that changes on every line names a sensor, not a class."""
    fields = sheet.structure.fields
    if sheet.structure.header or [field.kind for field in fields] != [CellType.TEXT, CellType.NUMBER]:
        return None
    words = [row[0] for _, row in islice(sheet.rows(), sheet.structure.first_row, None) if len(row) == 2]
    if any(word == following for word, following in pairwise(words)):
        return None
    named = (replace(fields[0], name="sensor"), replace(fields[1], name="value"))
    return with_a_column_a_sensor(replace(sheet, structure=replace(sheet.structure, fields=named)))


def _aligned_to_pause(found: Printout) -> Printout:
    """A sample of several lines begins after the sketch's pause, wherever the listening began."""
    gaps = [after.seconds - before.seconds for before, after in pairwise(found.lines)]
    longest = max((gap for gap in gaps[len(gaps) // 2 :] if gap > 0), default=math.inf)
    start = next((index + 1 for index, gap in enumerate(gaps) if gap > longest / 2), 0)
    later = _open(found.lines[start:]) if start else None
    is_rotated = (
        later and later.headings != found.headings and sorted(later.headings) == sorted(found.headings)
    )
    return later if later and is_rotated else found
