"""Home Assistant's history, which has a row for each change of state, resampled to a fixed period."""

import math

import numpy as np

from fuzzynose.data.arrays import Floats
from fuzzynose.data.importers.long_table import LongTable, Plan, find_fields
from fuzzynose.data.names import LABELS
from fuzzynose.data.sheets import NumberedRows, Sheet
from fuzzynose.data.structure import SAMPLE_ROWS
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_ROWS

_CLOCKS = ("lastchanged", "lastupdated", "lastreported", "lastchangedts", "lastupdatedts")
_ROUND_STEPS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 86_400)
_LATE = 0.1  # of a step: a state that comes so much after a tick still belongs to it
_LONGEST_HOLD = 100  # steps in which nothing changes; a longer silence is a pause, and gets no rows


def with_a_column_an_entity(sheet: Sheet, period_s: float | None) -> Sheet | None:
    entity, state, clock = (find_fields(sheet, keys) for keys in (["entityid"], ["state"], _CLOCKS))
    if not (entity and state and clock):
        return None
    table = LongTable(Plan(sheet, entity[:1], state[0], Plan.of(sheet, entity, state[0]).unit, clock[0]))
    table.keep(~np.isnan(table.seconds))
    if not table.lines:
        raise InputError(
            f"{sheet.place}: no row has an entity and a time "
            f'under "{sheet.fields[clock[0]].name}". '
            "Download the history again, and use it as it comes."
        )
    entities, seconds = table.sensors(), table.seconds
    step = period_s or _step(seconds[entities == np.bincount(entities).argmax()])
    firsts = np.full(entities.max() + 1, np.inf)
    np.minimum.at(firsts, entities, seconds)
    start = firsts[firsts - firsts.min() < step].max()
    order = np.argsort(seconds, kind="stable")
    ticks = np.maximum(np.ceil((seconds[order] - start) / step - _LATE), 0)
    spans = np.diff(ticks, append=ticks[-1] + 1)
    spans = np.where(spans > _LONGEST_HOLD, 1, spans).astype(int)  # the rows that follow each change
    if spans.sum() * len(firsts) > MAX_ROWS:
        raise InputError(
            f"{sheet.place}: at a row every {step:g} s, its entities take more than the limit of "
            f"{MAX_ROWS:,} cells. Download a shorter time, or fewer entities."
        )
    labels = find_fields(sheet, LABELS)  # a column that its owner has added

    def rows() -> NumberedRows:
        states = [""] * len(firsts)
        for at, tick, span in zip(order.tolist(), ticks.tolist(), spans.tolist(), strict=True):
            states[entities[at]] = table.columns[state[0]][at]
            for later in range(span):
                time = f"{start + (tick + later) * step:.3f}"
                yield table.lines[at], [time, *(table.columns[index][at] for index in labels), *states]

    leads = [(sheet.fields[i].name, table.columns[i][:SAMPLE_ROWS]) for i in labels]
    times = [f"{start + tick * step:.3f}" for tick in range(3)]
    form = f"Home Assistant history held to a row every {step:g} s"
    return table.sheet(form, [("time [s]", times), *leads], entities, rows)


def _step(seconds: Floats) -> float:
    """How often the busiest entity is read. Readings that changed nothing are absent, so short gaps count.

    Where the gaps show no one period, a round one is taken, so that similar files get the same.
    """
    gaps = np.diff(np.unique(seconds))
    if not len(gaps):
        return 1.0
    short, usual = np.quantile(gaps, [0.25, 0.5], method="lower").tolist()
    if usual < 1.05 * short and short >= _ROUND_STEPS_S[0]:
        return float(f"{usual:.2g}")
    return min(_ROUND_STEPS_S, key=lambda step: abs(math.log(step) - math.log(short)))
