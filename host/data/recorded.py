"""The files that `record` writes: their format, and a strict reader for it.

    # fuzzynose recording 2
    # started,2027-01-04T13:49:02.250+01:00
    # baseline,mq3 [kOhm],41.2
    time [s],label,mq3 [ln(Rs/R0)]
    0,clean air,0.002

Format 1 begins at the header. Both are UTF-8, and each line ends in a line feed.
"""

import csv
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import BinaryIO

from fuzzynose.data.cells import CellType
from fuzzynose.data.names import split_heading
from fuzzynose.data.sheets import Block, Sheet
from fuzzynose.data.structure import Field, Row, Structure
from fuzzynose.errors import InputError
from fuzzynose.text import spreadsheet_cell

FORMAT = 2
_TITLE = "# fuzzynose recording"
TITLE, STARTED, BASELINE = f"{_TITLE} {FORMAT}", "# started", "# baseline"
TIME, LABEL = "time [s]", "label"

_BLOCK_BYTES = 1 << 18  # also the longest line
_ANY_TITLE = re.compile(rf'(?:\ufeff)?"?{_TITLE} (\d{{1,9}})\b')  # also as a spreadsheet saves it
_NUMBER = r"-?(?:0|[1-9][0-9]{0,11})(?:\.[0-9]{0,15}[1-9])?(?:e[+-][0-9]{2,3})?"  # as "%.12g" writes it
_TEXT = r'(?:[^",\x00-\x1f]{0,9999}+|"(?:[^"\x00-\x1f]|""){0,9999}+")'
_HEADER = re.compile(rf"{re.escape(TIME)},{LABEL}(?:,(?=[^,\n]){_TEXT})+\n")
_BASELINE = re.compile(rf"{BASELINE},{_TEXT},{_NUMBER}\n")
_CUT_ROW = ["0"]  # too short, so that it is counted as damaged and nothing is read from it


def guarded(text: str) -> str:
    """Escapes text that a spreadsheet would run as a formula. `_unguarded` reverses this exactly."""
    bare = text.lstrip("'")
    return text if spreadsheet_cell(bare) == bare else f"'{text}"


def _unguarded(cell: str) -> str:
    return cell[1:] if guarded(cell[1:]) == cell else cell


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


class _Foreign(Exception):
    """`record` did not write this."""


@dataclass(frozen=True)
class _Head:
    """The lines above the rows."""

    header: Row  # empty if the file ends before it does
    lines: int
    started: datetime | None
    baseline: dict[str, float]


def open_recorded(path: Path) -> list[Sheet] | None:
    """None unless the file is as `record` left it; no sheet if it was cut off before its first row."""
    try:
        with path.open("rb") as file:
            head = _read_head(path, file)
            offset = file.tell()
            if not (head.header and _has_rows(file, len(head.header))):
                return []
    except _Foreign:
        return None
    blocks = partial(_blocks, path, offset, head.lines + 1)
    started_s = head.started.replace(tzinfo=UTC).timestamp() if head.started else None
    return [Sheet(path, "", "fuzzynose recordings", _structure(head.header), blocks, started_s=started_s)]


def baseline_of(path: Path) -> dict[str, float]:
    """R0 at the start, by headings such as "mq3 [kOhm]". Empty if the file does not say."""
    with suppress(_Foreign), path.open("rb") as file:
        return _read_head(path, file).baseline
    return {}


def span_of(path: Path) -> tuple[datetime, datetime] | None:
    """The times of its first row and of one step past its last; None if the file does not give them."""
    with suppress(_Foreign, OSError, ValueError, OverflowError), path.open("rb") as file:
        if started := _read_head(path, file).started:
            rows_at = file.tell()
            file.seek(max(rows_at, file.seek(0, os.SEEK_END) - _BLOCK_BYTES))
            *_, before, last = [b"0", b"0", *file.read().split(b"\n")[:-1]]
            before_s, last_s = (float(line.partition(b",")[0]) for line in (before, last))
            return started, started + timedelta(seconds=last_s + max(last_s - before_s, 0.001))
    return None


def _read_head(path: Path, file: BinaryIO) -> _Head:
    """Leaves the file at its first row."""

    def next_line() -> str:
        """Empty if it was cut off."""
        whole, _ = _split_off_cut(file, file.readline(_BLOCK_BYTES))
        return whole

    line, count, started, baseline = next_line(), 1, None, {}
    if (title := _ANY_TITLE.match(line)) and int(title[1]) > FORMAT:
        raise InputError(
            f"{path}: is a recording of format {title[1]}, and this fuzzynose reads up to format {FORMAT}. "
            "To read it, upgrade fuzzynose."
        )
    if line == f"{TITLE}\n":
        started, count = _start_in(line) if (line := next_line()) else None, 3
        while _BASELINE.fullmatch(line := next_line()):
            _, name, value = _cells(line)[0]
            baseline[name] = float(value)
            count += 1
        if not line:
            return _Head((), count, started, baseline)
    if not _HEADER.fullmatch(line):
        raise _Foreign
    return _Head(_cells(line)[0], count, started, baseline)


def _start_in(line: str) -> datetime:
    with suppress(ValueError):
        started = datetime.fromisoformat(line.removeprefix(f"{STARTED},").rstrip())
        if started.tzinfo and line == f"{STARTED},{stamp(started)}\n":
            return started
    raise _Foreign


def _split_off_cut(file: BinaryIO, data: bytes) -> tuple[str, bool]:
    """The whole lines of what was just read, and whether the file then ends within a line."""
    whole, end, rest = data.rpartition(b"\n")
    if rest and (b"\r" in rest or file.read(1)):
        raise _Foreign
    try:
        return (whole + end).decode(), bool(rest)
    except UnicodeDecodeError:
        raise _Foreign from None


def _runs_of_lines(file: BinaryIO) -> Iterator[tuple[str, bool]]:
    while data := file.read(_BLOCK_BYTES):
        yield _split_off_cut(file, data + file.readline(_BLOCK_BYTES))


def _cells(text: str) -> list[list[str]]:
    rows = list(csv.reader(text.split("\n")[:-1]))
    return [list(map(_unguarded, row)) for row in rows] if "'" in text else rows


def _has_rows(file: BinaryIO, width: int) -> bool:
    """Checks every row, and that the first is at 0 s."""
    rows = re.compile(rf"(?:{_NUMBER},{_TEXT}(?:,(?:{_NUMBER}|-?inf)?){{{width - 2}}}\n)*+")
    opening = ""
    for text, _ in _runs_of_lines(file):
        opening = opening or text[:2]
        if not rows.fullmatch(text) or opening not in ("", "0,"):
            raise _Foreign
    return bool(opening)


def _structure(header: Row) -> Structure:
    fields = [Field(*split_heading(heading), CellType.NUMBER) for heading in header]
    fields[1] = Field(LABEL, "", CellType.TEXT)
    return Structure(tuple(fields), tuple(header), first_row=0, title_rows=0, least_width=len(fields))


def _blocks(path: Path, offset: int, line: int) -> Iterator[Block]:
    """The rows, which begin at this byte offset and line number."""

    def split(first: int, text: str, is_cut: bool) -> tuple[Sequence[int], Sequence[Row]]:
        rows = _cells(text) + [_CUT_ROW] * is_cut
        return range(first, first + len(rows)), rows

    with path.open("rb") as file:
        file.seek(offset)
        for text, is_cut in _runs_of_lines(file):
            yield Block(partial(split, line, text, is_cut), "" if is_cut or "'" in text else text, ",", line)
            line += text.count("\n")
