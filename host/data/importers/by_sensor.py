"""Pivoting a long table, with columns such as `sensor` and `value`, to a row for each scan."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from fuzzynose.data.arrays import Codes, Floats, Indexes, Mask, coded, distinct_pairs
from fuzzynose.data.cells import CellType
from fuzzynose.data.importers.long_table import LongTable, Plan, find_fields, heading_of
from fuzzynose.data.importers.scans import Readings, no_readings, scans
from fuzzynose.data.names import LABELS, climate_quantity, is_bookkeeping, is_clock, key
from fuzzynose.data.sheets import NumberedRows, Sheet, Splitter
from fuzzynose.data.structure import SAMPLE_ROWS

_NAMES = ("sensor", "sensorname", "sensortype", "channel", "variable", "field", "topic", "entity", "metric")
_IDS = ("sensorid", "sensorno", "sensorindex", "channelid", "entityid")
_LOOSE_NAMES = ("parameter", "quantity", "name", "key", "type", "measurement", "feature", "tag", "gas", "pin")
_VALUES = ("value", "val", "sensorvalue", "reading", "measurement", "rawvalue", "state", "wert", "valor")
_NEW_SCAN = 0.75  # of the time between a sensor's readings: a longer silence lies between two scans
_SLOWER = 0.6  # a sensor with a smaller share of the busiest one's readings keeps its value between them
_USUAL_READINGS = 10  # if a sensor has so many, a name that occurs once is a total or a damaged line


def with_a_column_a_sensor(sheet: Sheet) -> Sheet | None:
    plan = _plan(sheet)
    if plan is None:
        return None
    table = LongTable(plan)
    sensors = table.sensors()
    counts = np.bincount(sensors, minlength=1)
    table.keep((counts[sensors] > 1) | (counts.max() < _USUAL_READINGS))
    if not np.isnan(table.seconds).all():
        table.keep(~np.isnan(table.seconds))
    sensors = table.sensors()
    counts = np.bincount(sensors)
    if len(counts) < 2:
        return None
    fields = sheet.fields
    others = {index: coded(table.columns[index]) for index in plan.others()}
    keys = [i for i, codes in others.items() if is_bookkeeping(fields[i].name) and _is_shared(codes, sensors)]
    keys = [index for index in keys if not is_clock(fields[index].name)]
    contexts = coded(table.tuples(keys))
    order, is_first = _order(sensors, contexts, table.seconds)
    if key(fields[plan.names[0]].name) in _LOOSE_NAMES and is_first.mean() > 0.75:
        return None  # the names are not read together, so they are probably classes
    # Drop the columns that differ between the sensors of a scan, such as their pins.
    leads = [i for i, codes in others.items() if i in keys or np.mean(np.diff(codes[order]) == 0) >= 0.4]
    leads = leads if plan.clock is None else [plan.clock, *leads]
    held = set(np.flatnonzero(counts < _SLOWER * counts.max()).tolist())

    def readings() -> Iterator[Readings]:
        values, columns = table.columns[plan.value], [table.columns[index] for index in leads]
        for at, sensor, first in zip(order, sensors[order].tolist(), is_first.tolist(), strict=True):
            yield Readings(table.lines[at], {sensor: values[at]}, [column[at] for column in columns], first)

    def rows() -> NumberedRows:
        return scans(readings(), len(counts), held=held)

    head = [row for _, row in islice(rows(), SAMPLE_ROWS)]
    samples = [(heading_of(fields[index]), [row[at] for row in head]) for at, index in enumerate(leads)]
    pivoted = table.sheet("a row for each sensor", samples, sensors, rows)
    return replace(pivoted, follow=sheet.follow and _follower(table, sheet.follow, leads))


def _plan(sheet: Sheet) -> Plan | None:
    """None if it is not a long table. Identical sensors with a named quantity (`sensor_id,gas`) are not."""
    fields = sheet.fields
    values = [index for index in find_fields(sheet, _VALUES) if fields[index].kind is not CellType.TEXT]
    names = find_fields(sheet, (*_NAMES, *_IDS))
    loose = [index for index in find_fields(sheet, _LOOSE_NAMES) if fields[index].kind is CellType.TEXT]
    measured = [
        index
        for index, field in enumerate(fields)
        if field.kind is CellType.NUMBER and not is_bookkeeping(field.name) and index not in names
    ]
    is_named_in_words = any(fields[index].kind is CellType.TEXT for index in find_fields(sheet, _NAMES))
    if not values and len(measured) == 1 and is_named_in_words:
        values = measured
    values = values or (find_fields(sheet, _VALUES[:1]) if names else [])
    if not values:
        return None
    if names:
        quantities = [index for index in loose if key(fields[index].name) in _LOOSE_NAMES[:2]]
        return Plan.of(sheet, names + quantities, values[0])
    if not loose or any(i != values[0] and not climate_quantity(fields[i].name) for i in measured):
        return None
    plan = Plan.of(sheet, loose[:1], values[0])
    return plan if plan.clock is not None or find_fields(sheet, LABELS) else None


def _is_shared(codes: Codes, sensors: Codes) -> bool:
    """Whether several sensors have each value, unlike a database's own number for each row."""
    return distinct_pairs(codes, sensors) >= 1.5 * (int(codes.max()) + 1)


def _order(sensors: Codes, contexts: Codes, seconds: Floats) -> tuple[Indexes, Mask]:
    """The readings scan by scan, and which of them are known to begin one."""
    by_sensor = np.lexsort((contexts, sensors))
    is_within = (np.diff(sensors[by_sensor]) == 0) & (np.diff(contexts[by_sensor]) == 0)
    steps = np.diff(seconds[by_sensor])[is_within]
    is_shuffled = np.count_nonzero(steps < 0) > len(steps) / 4
    stretches = contexts if is_shuffled else _stretches(sensors, contexts, seconds)
    if np.isnan(seconds).all():
        seconds, period = _scan_numbers(sensors, stretches), 1.0
    else:
        steps = np.diff(seconds[np.lexsort((seconds, stretches, sensors))])
        period = float(np.median(steps[steps > 0])) if (steps > 0).any() else np.inf
    order = np.lexsort((seconds, stretches))
    is_later = np.diff(seconds[order], prepend=np.nan) > _NEW_SCAN * period
    is_first = is_later | (np.diff(stretches[order], prepend=-1) != 0)
    if not is_shuffled:
        return order, is_first
    by_time = np.argsort(seconds[order][is_first][np.cumsum(is_first) - 1], kind="stable")
    return order[by_time], is_first[by_time]


def _stretches(sensors: Codes, contexts: Codes, seconds: Floats) -> Codes:
    """Each sensor's readings are cut where the label or id changes or the clock restarts.

    The pieces of different sensors that belong together get one number, wherever in the file they are.
    """
    latest: dict[int, tuple[int, int, float, float]] = {}  # context, stretch, and its first and last time
    visits: Counter[tuple[int, int]] = Counter()
    numbers: dict[tuple[int, int], int] = {}
    stretches = []
    for sensor, context, now in zip(sensors.tolist(), contexts.tolist(), seconds, strict=True):
        before, stretch, first, last = latest.get(sensor, (-1, 0, 0.0, 0.0))
        if context != before or 2 * now < first + last:
            visits[sensor, context] += 1
            stretch, first = numbers.setdefault((context, visits[sensor, context]), len(numbers)), now
        latest[sensor] = context, stretch, first, now
        stretches.append(stretch)
    return np.array(stretches, np.int32)


def _scan_numbers(sensors: Codes, stretches: Codes) -> Floats:
    """Each reading's scan when there is no clock: by round if the sensors alternate, else by count."""
    by_stretch = np.argsort(stretches, kind="stable")
    turns = np.cumsum(np.diff(sensors[by_stretch], prepend=sensors.max()) <= 0)
    numbers = np.empty(len(sensors))
    if turns[-1] <= 1.25 * np.bincount(sensors).max():
        numbers[by_stretch] = turns
    else:
        pieces = stretches.astype(np.int64) << 32 | sensors
        order = np.argsort(pieces, kind="stable")
        numbers[order] = np.arange(len(order)) - np.searchsorted(pieces[order], pieces[order])
    return numbers


def _follower(table: LongTable, follow: Splitter, leads: Sequence[int]) -> Splitter:
    """Lines that are still arriving come in the order of time, and need no sorting."""
    plan = table.plan
    position = {name: index for index, name in enumerate(dict.fromkeys(table.tuples(plan.names)))}

    def readings(lines: Iterable[str]) -> Iterator[Readings]:
        for line, row in islice(follow(lines), plan.sheet.structure.first_row, None):
            cells = plan.reading(row)
            if cells and (name := tuple(cells[index] for index in plan.names)) in position:
                yield Readings(line, {position[name]: cells[plan.value]}, [cells[index] for index in leads])
            else:
                yield no_readings(line, "".join(row))

    return lambda lines: scans(readings(lines), len(position))
