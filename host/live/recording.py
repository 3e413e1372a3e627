"""A recording's file: a new CSV, to which each row is added as it comes."""

import csv
import io
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import BinaryIO

from fuzzynose.codegen.c.text import identifiers
from fuzzynose.data.recorded import BASELINE, LABEL, STARTED, TIME, TITLE, guarded, span_of, stamp

_SYNC_S = 1.0
_MOST_CLOCK_LEAD = timedelta(hours=1)  # a recording dated further ahead than this was made by another clock


def csv_line(cells: Iterable[str | float]) -> str:
    """NaN is an empty cell, and text stays text in a spreadsheet."""
    line = io.StringIO()
    csv.writer(line).writerow(
        guarded(cell) if isinstance(cell, str) else "" if math.isnan(cell) else f"{cell:.12g}"
        for cell in cells
    )
    return line.getvalue().removesuffix("\r\n") + "\n"


def _stem(smell: str) -> str:
    return identifiers([smell])[0].lower()


def recordings_of(folder: Path, smell: str) -> int:
    """How many of the files here have rows of this class."""
    return len(_files_of(folder, smell))


def is_repeated(folder: Path, smell: str) -> bool:
    """Whether the two latest recordings here are both of this class."""
    latest = {path for *_, path in _dated(folder)[-2:]}
    return len(latest) == 2 and latest <= _files_of(folder, smell)


def _files_of(folder: Path, smell: str) -> set[Path]:
    cell = f",{csv_line([smell]).rstrip()},".encode()
    return {path for path in folder.glob(f"{_stem(smell)}-*.csv") if cell in path.read_bytes()}


def _dated(folder: Path) -> list[tuple[datetime, datetime, Path]]:
    """The start and end of each recording that has them, earliest first."""
    return sorted(
        (*span, path) for path in folder.glob("*.csv") if path.is_file() and (span := span_of(path))
    )


def _free_moment(folder: Path, now: datetime) -> datetime:
    """Now, unless the recordings here are not yet over, as when a simulated board outruns the PC's clock.

    Recordings that overlap in time would be taken for sensors that ran side by side.
    """
    for start, end, _ in _dated(folder):
        if start - now < _MOST_CLOCK_LEAD:
            now = max(now, end)
    return now


class Recording:
    """The file is made and dated with the first row, under a name that no other has."""

    def __init__(
        self, folder: Path, smell: str, now: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self.smell, self._now = folder, smell, now
        self._file: BinaryIO | None = None
        self._synced = -math.inf
        self.baseline: Mapping[str, float] = {}  # by heading; to be set before the first row
        self.path: Path | None = None
        self.rows = self.smell_rows = 0

    def add(self, seconds: float, label: str, values: Mapping[str, float]) -> None:
        """`values` is by heading."""
        text = csv_line([round(seconds, 3), label, *values.values()])
        if self._file is None:
            text = self._head(values) + text
            self._file = self._create()
        data, size = text.encode(), self._file.tell()
        try:
            while data:
                data = data[self._file.write(data) :]
            if time.monotonic() - self._synced >= _SYNC_S:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            self._file.truncate(size)
            raise OSError(error.errno, error.strerror, str(self.path)) from error
        self.rows += 1
        self.smell_rows += label == self.smell

    def discard(self) -> None:
        """Take back every row so far."""
        self.close()
        if self.path:
            self.path.unlink()
        self._file = self.path = None
        self.rows = self.smell_rows = 0

    def close(self) -> None:
        if self._file:
            with self._file:
                os.fsync(self._file.fileno())

    def _head(self, headings: Iterable[str]) -> str:
        started = _free_moment(self._folder, self._now()).astimezone()
        baseline = ((BASELINE, *each) for each in self.baseline.items())
        return "".join(
            map(csv_line, [[TITLE], [STARTED, stamp(started)], *baseline, [TIME, LABEL, *headings]])
        )

    def _create(self) -> BinaryIO:
        paths = (self._folder / f"{_stem(self.smell)}-{number:03}.csv" for number in count(1))
        self.path = next(path for path in paths if not os.path.lexists(path))
        return self.path.open("xb", buffering=0)
