"""One sheet, read: its columns, and the label, recording, time and day of each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzynose.data.cells import Kind
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.names import clock_tick, tidy
from fuzzynose.data.roles import Roles
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.table import Cells, Codes, Floats, Table, read_table
from fuzzynose.data.tally import Tally
from fuzzynose.data.times import DAY_S, epoch_tick, stamp_seconds, usual_step

_PAUSE_S, _PAUSE_STEPS = 1800, 100  # a gap longer than both ends a recording
_NO_TEXT = ("", "?", "NA", "N/A", "#N/A", "NaN", "nan")


@dataclass(frozen=True)
class Words:
    """A word for each row."""

    codes: Codes  # index into texts, or -1 for none
    texts: Sequence[str]

    @classmethod
    def from_cells(cls, cells: Cells) -> "Words":
        """Spaces around a word, and the ".0" that pandas gives whole numbers, do not make another word."""
        found: dict[str, int] = {}
        texts = (tidy(text) for text in cells.texts)
        whole = (
            text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdigit() else text for text in texts
        )
        codes = [-1 if text in _NO_TEXT else found.setdefault(text, len(found)) for text in whole]
        return cls(np.array(codes, np.int32)[cells.codes], list(found))

    def counts(self) -> Counter[str]:
        """The rows that have each word."""
        rows: Counter[str] = Counter()
        counts = np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:].tolist()
        for text, count in zip(self.texts, counts, strict=True):
            rows[text] += count
        return rows

    def recode(self, codes: Sequence[int]) -> Codes:
        """For each row, the entry of `codes` for its word; -1 where it has none."""
        return np.array([*codes, -1], np.int32)[self.codes]


@dataclass
class Part:
    sheet: Sheet
    roles: Roles
    table: Table
    labels: Words | None = None  # from a column
    recordings: Words | None = None
    recording_column: str | None = None  # that `recordings` came from
    days: Words | None = None
    clock: Floats | None = None
    tick_s: float | None = None  # the clock's unit, if known

    def __len__(self) -> int:
        return len(self.table.lines)


def read_part(sheet: Sheet, roles: Roles, recipe: Recipe, labelled: bool, tally: Tally) -> Part:
    table = read_table(sheet, roles, labelled, tally)
    part = Part(sheet, roles, table)
    if not len(part):
        return part
    if roles.label is not None:
        part.labels = Words.from_cells(table.columns[roles.label])
        part.labels.codes[table.damaged] = -1
    if roles.recording is not None:
        ids = Words.from_cells(table.columns[roles.recording])
        if recipe.recording_column or not _counts_rows(ids, part.labels):
            part.recordings = _filled_down(ids)
            part.recording_column = roles.names[roles.recording] if part.recordings else None
    date = None if roles.date is None else table.columns[roles.date]
    if date is not None:
        part.days = _filled_down(Words.from_cells(date))
    if roles.clock is not None:
        clock = table.columns[roles.clock]
        if clock.kind is Kind.STAMP:
            part.clock, part.tick_s = stamp_seconds(clock, date), 1.0
        elif clock.kind is Kind.NUMBER:
            part.clock, tick = clock.numbers, epoch_tick(clock.numbers)
            part.tick_s = clock_tick(roles.names[roles.clock], sheet.layout.fields[roles.clock].unit) or tick
            if tick and date is None:
                days, codes = np.unique(np.floor(clock.numbers * tick / DAY_S), return_inverse=True)
                part.days = Words(codes.astype(np.int32), [str(day) for day in days])
    if part.recordings is None and part.clock is not None:
        part.recordings = _runs(part.clock, part.tick_s)
    return part


def _counts_rows(ids: Words, labels: Words | None) -> bool:
    """Whether the ids number the rows, perhaps afresh for each class, and not the recordings."""
    if len(ids.texts) < 2 or np.mean(np.diff(ids.codes) == 1) < 0.75:
        return False
    if labels is None or 2 * len(ids.texts) > len(ids.codes):
        return True
    return len(np.unique(ids.codes.astype(np.int64) << 32 | labels.codes + 1)) > len(ids.texts)


def _runs(clock: Floats, tick_s: float | None) -> Words | None:
    """Recordings one below another: the clock starts afresh, or shows that the logger was long at rest."""
    steps = np.diff(clock, prepend=np.nan)
    is_start = (steps < 0) & (clock[steps < 0] == clock[0]).all()
    if tick_s and (step := usual_step(steps)):
        is_start |= steps > max(_PAUSE_S / tick_s, _PAUSE_STEPS * step)
    count = np.count_nonzero(is_start)
    if not 0 < 5 * count <= len(clock):
        return None
    return Words(np.cumsum(is_start, dtype=np.int32), [str(number + 1) for number in range(count + 1)])


def _filled_down(words: Words) -> Words | None:
    """A row without a word takes that of the row before."""
    has_word = words.codes >= 0
    if not has_word.any():
        return None
    if has_word.all():
        return words
    last = np.maximum.accumulate(np.where(has_word, np.arange(len(has_word)), has_word.argmax()))
    return Words(words.codes[last], words.texts)
