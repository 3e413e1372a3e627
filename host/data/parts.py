"""One sheet, read: its columns, and the label, recording, time and day of each row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzynose.data.arrays import Codes, Floats, Indexes, distinct_pairs
from fuzzynose.data.cells import CellType
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.names import NO_TEXT, clock_tick, find, tidy
from fuzzynose.data.roles import Roles, find_column
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.table import Cells, Table, read_table
from fuzzynose.data.tally import Tally
from fuzzynose.data.times import DAY_S, day_numbers, epoch_tick, past_midnight, usual_step

_PAUSE_S, _PAUSE_STEPS = 1800, 100  # a gap longer than both ends a recording
_RESTART_STEPS = 16  # a clock has restarted if it falls by more steps, at most once in so many rows


@dataclass(frozen=True)
class Words:
    """A word for each row."""

    codes: Codes  # index into texts, or -1 for none
    texts: Sequence[str]

    @classmethod
    def from_cells(cls, cells: Cells) -> "Words":
        """Spaces around a word, and the ".0" that pandas gives whole numbers, do not make another word."""
        if cells.kind is CellType.NUMBER:
            numbers, inverse = np.unique(cells.numbers, return_inverse=True)
            texts_of = {f"{number:.15g}": code for code, number in enumerate(numbers)}
            cells = Cells(CellType.TEXT, codes=inverse.astype(np.int32), texts=texts_of)
        found: dict[str, int] = {}
        texts = (re.sub(r"^(-*\d+)\.0$", r"\1", tidy(text)) for text in cells.texts)
        codes = [-1 if text in NO_TEXT else found.setdefault(text, len(found)) for text in texts]
        return cls(np.array(codes, np.int32)[cells.codes], list(found))

    @classmethod
    def none(cls, rows: int) -> "Words":
        return cls(np.full(rows, -1, np.int32), ())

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
    recording_column: str | None = None  # the source of `recordings`
    days: Words | None = None  # from a column
    clock: Floats | None = None
    tick_s: float | None = None  # the clock's unit, if known
    count_column: str | None = None  # the source of `clock`, if it was recognised only by its values
    is_row_count: bool = False  # the clock gives an order but no time: uneven or small integer steps
    order: Indexes | None = None  # of the rows by recording and time; None if the file has that order
    step: float | None = None  # the clock's usual step, in its own unit

    def __len__(self) -> int:
        return len(self.table.lines)

    @property
    def ids(self) -> Codes:
        """For each row, its recording within the part."""
        return self.recordings.codes if self.recordings else np.zeros(len(self), np.int32)

    def index(self, name: str) -> int:
        """The position of a column, which must exist."""
        index = find_column(name, self.roles.names)
        assert index is not None
        return index

    def words(self, index: int) -> Words:
        return Words.from_cells(self.table.columns[index])


def read_part(sheet: Sheet, roles: Roles, recipe: Recipe, labelled: bool, tally: Tally) -> Part:
    table = read_table(sheet, roles, labelled, tally)
    part = Part(sheet, roles, table)
    if not len(part):
        return part
    if roles.label is not None:
        part.labels = part.words(roles.label)
        part.labels.codes[table.damaged] = -1
        if roles.is_label_guessed and not "".join(part.labels.texts).strip(",;|\t '\""):
            part.labels = None  # stray separators
    if roles.recording is not None:
        ids = part.words(roles.recording)
        if recipe.recording_column or not _counts_rows(ids, part.labels):
            take_ids(part, roles.recording, ids)
    if roles.date is not None:
        part.days = _filled_down(part.words(roles.date))
    if roles.clock is not None:
        take_clock(part, roles.clock, is_named=roles.names[roles.clock] != recipe.count_column)
    return part


def take_ids(part: Part, index: int, ids: Words) -> None:
    part.recordings = _filled_down(ids)
    part.recording_column = part.roles.names[index] if part.recordings else None


def take_clock(part: Part, index: int, is_named: bool) -> None:
    cells, name = part.table.columns[index], part.roles.names[index]
    if cells.kind is CellType.STAMP:
        date = None if part.roles.date is None else part.table.columns[part.roles.date]
        if date is not None and date.kind is CellType.STAMP:
            part.clock = cells.numbers + day_numbers(date.texts)[date.codes] * DAY_S
        else:
            part.clock = past_midnight(cells.numbers)
        part.tick_s = 1.0
    elif cells.kind is CellType.NUMBER:
        part.clock = cells.numbers
        part.tick_s = clock_tick(name, part.sheet.fields[index].unit) or epoch_tick(part.clock)
        if not is_named:
            part.count_column = name
            steps = np.diff(np.unique(part.clock[~np.isnan(part.clock)]))
            are_small_integers = bool((steps % 1 == 0).all() and steps.sum() < 10 * len(steps))
            part.is_row_count = not part.tick_s and are_small_integers
    if part.recordings is None and part.clock is not None:
        part.recordings = _runs(part.clock, part.tick_s)


def column_numbers(parts: Sequence[Part], name: str) -> Floats | None:
    """A column across all parts, with words as codes; None unless it has the same type in all."""
    indexes = [find(name, part.roles.names) for part in parts]
    columns = [part.table.columns[i] for part, i in zip(parts, indexes, strict=True) if i is not None]
    kinds = {cells.kind for cells in columns} if len(columns) == len(parts) else set()
    if kinds == {CellType.NUMBER}:
        return np.concatenate([cells.numbers for cells in columns])
    if kinds != {CellType.TEXT}:
        return None
    codes: dict[str, int] = {}
    words = map(Words.from_cells, columns)
    numbers = [each.recode([codes.setdefault(text, len(codes)) for text in each.texts]) for each in words]
    return np.concatenate(numbers).astype(np.float64)


def pieces_of(parts: Sequence[Part]) -> Codes:
    """For each row, a number for its file, or for its recording if ids or a clock divide the file."""
    counts = np.cumsum([0, *(len(part.recordings.texts) if part.recordings else 1 for part in parts)])
    return np.concatenate([part.ids + int(first) for part, first in zip(parts, counts, strict=False)])


def _counts_rows(ids: Words, labels: Words | None) -> bool:
    """Whether the ids are row numbers, perhaps restarting for each class, rather than recordings."""
    if len(ids.texts) < 2 or np.mean(np.diff(ids.codes) == 1) < 0.75:
        return False
    if labels is None or 2 * len(ids.texts) > len(ids.codes):
        return True
    return distinct_pairs(ids.codes, labels.codes) > len(ids.texts)


def _runs(clock: Floats, tick_s: float | None) -> Words | None:
    """Splits a file into recordings where the clock restarts or has a long pause; None if it does neither."""
    steps = np.diff(clock, prepend=np.nan)
    step, falls = usual_step(steps), steps < 0
    is_seldom = np.count_nonzero(falls) * _RESTART_STEPS <= len(clock)
    is_start = falls & (clock[falls] == clock[0]).all()
    if step and is_seldom and np.fmax.reduce(clock) - np.fmin.reduce(clock) < 0.8 * step * len(clock):
        is_start |= steps < -_RESTART_STEPS * step
    if tick_s and step:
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
