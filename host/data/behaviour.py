"""Finding clocks, ids and label leaks by their values, where the column's name does not identify them."""

from collections.abc import Sequence

import numpy as np

from fuzzynose.data import counters, giveaways
from fuzzynose.data.arrays import Floats, Mask
from fuzzynose.data.cells import CellType
from fuzzynose.data.counters import Counting
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.labels import Labels
from fuzzynose.data.names import climate_quantity, find
from fuzzynose.data.parts import Part, column_numbers, pieces_of, take_clock, take_ids
from fuzzynose.data.roles import COUNT, ROW_NUMBER, TIME, find_column
from fuzzynose.data.tally import Tally

_ID = "an id"
_LONG_STRETCH = 8  # rows of one label


def assign_roles(parts: Sequence[Part], labels: Labels, recipe: Recipe, tally: Tally) -> None:
    """Add to each part's `reasons`. A part with no clock or ids takes them from the columns found."""
    first = parts[0]
    asked = {find_column(c.name, first.roles.names) for c in recipe.columns}
    asked |= {find_column(c.name, first.roles.names) for c in recipe.hints if c.qualitative}
    reasons = first.roles.reasons
    free = [
        name
        for index, name in enumerate(first.roles.names)
        if index not in asked
        and reasons.get(index, COUNT) in (COUNT, ROW_NUMBER)
        and all(find(name, part.roles.names) is not None for part in parts)
        and not climate_quantity(name, first.sheet.fields[index].unit)
    ]
    judge = _Judge(parts, labels)
    found = {name: reason for name in free if (reason := judge.reason(name))}
    for name in [name for name, reason in found.items() if reason == giveaways.MAY_BE_BINNED]:
        del found[name]
        if not recipe.columns and first.index(name) not in reasons:
            tally.cautions.append(
                f'The classes are ranges of "{name}" that nearly touch. If the labels were made from that '
                "column, the accuracy means nothing: leave it out with --columns."
            )
    unexplained = [name for name in free if first.index(name) not in reasons]
    numeric = [name for name in unexplained if first.table.columns[first.index(name)].kind is CellType.NUMBER]
    sensors = numeric or unexplained
    if not recipe.columns and set(sensors) <= set(found):  # at least one input must remain
        found = {name: reason for name, reason in found.items() if name not in sensors}
    clock = next((name for name, reason in found.items() if reason == COUNT), None)
    ids = next((name for name, reason in found.items() if reason == _ID), None)
    for part in parts:
        for name, reason in found.items():
            part.roles.reasons.setdefault(part.index(name), reason)
        if ids and part.recording_column is None and recipe.is_series is not False:
            take_ids(part, part.index(ids), part.words(part.index(ids)))
        if clock and not judge.has_clock:
            take_clock(part, part.index(clock), is_named=False)
            part.is_row_count |= clock not in judge.even and not part.tick_s
            if not part.is_row_count:
                part.roles.reasons[part.index(clock)] = TIME


class _Judge:
    def __init__(self, parts: Sequence[Part], labels: Labels) -> None:
        self._parts, self._labels = parts, labels
        self.has_clock = any(part.clock is not None for part in parts)
        pieces = pieces_of(parts)
        self._order = np.argsort(pieces, kind="stable") if (np.diff(pieces) < 0).any() else slice(None)
        self._is_within = np.diff(pieces[self._order]) == 0
        self._codes = labels.codes[self._order]
        # In a log, a setting or concentration is also constant between changes of label. So is a real
        # category in a sorted table, so the rule needs a clock or classes that recur.
        in_stretch = self._is_within & (np.diff(self._codes) == 0)
        stretches = 1 + np.count_nonzero(~in_stretch)
        is_log = self.has_clock or stretches > len(labels.classes)
        is_long = stretches * _LONG_STRETCH <= len(labels.codes)
        self._is_in_runs = bool(is_long or self.has_clock)
        self.even: set[str] = set()  # the counters whose steps are equal
        self._is_still_step: Mask = in_stretch if is_log and is_long else self._is_within

    def reason(self, name: str) -> str:
        """Why the column is no input; "" if it behaves as one."""
        numbers, labels = column_numbers(self._parts, name), self._codes
        if numbers is None or len(numbers := numbers[self._order]) < 4:
            return ""
        is_text = self._parts[0].table.columns[self._parts[0].index(name)].kind is CellType.TEXT
        from_column = self._labels.source == "column"
        if from_column and giveaways.duplicates_label(numbers, labels, self._labels.classes, is_text):
            return "duplicates the label"
        if not is_text and (reason := self._why_counting(name, numbers)):
            return reason
        if giveaways.is_constant_within(numbers, self._is_within):
            return "constant within every recording"
        if giveaways.is_id(numbers, labels, is_text, self._is_in_runs):
            return _ID
        if giveaways.is_constant_within(numbers, self._is_still_step):
            return "changes only with the label"
        return giveaways.binning(numbers, labels, self._is_within) if from_column and not is_text else ""

    def _why_counting(self, name: str, numbers: Floats) -> str:
        if self._is_in_runs and counters.cycles(numbers, self._is_within):
            return "a repeating index"
        found = counters.counting(numbers, self._is_within, self._codes)
        if found is Counting.EVENLY or counters.numbers_evenly(numbers) == 1:
            self.even.add(name)
            return COUNT
        # In one long log that has a clock, a column that only rises is more likely a drifting sensor.
        return COUNT if found is Counting.IN_ORDER and not (self.has_clock and self._is_within.all()) else ""
