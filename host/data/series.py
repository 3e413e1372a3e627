"""Whether rows follow one another in time, and at what period."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import Recipe
from fuzzynose.data.parts import Part
from fuzzynose.data.table import Floats
from fuzzynose.data.tally import Tally
from fuzzynose.data.times import guess_tick, usual_step
from fuzzynose.errors import InputError

_TOLERANCE = 1.2  # the ratio within which two periods are the same
_LEAST_RUN = 8
_LONG_RUN = 20
_NEAR_COPIES = 0.3  # neighbours' distance over that of rows half a run apart
_JUDGED_ROWS = 200_000


def looks_like_series(values: Floats, labels: NDArray[np.int16], has_words: bool = False) -> bool:
    """Tell a log from a table by its rows alone.

    Either mistake flatters a model: a log's neighbouring rows would leak between folds, and running means
    over a table that is sorted by class would average its noise away. Beside columns of words, which
    suggest a table, only near copies show a log.
    """
    is_kept = (labels >= 0) | (labels < 0).all()
    values, labels = values[is_kept][:_JUDGED_ROWS], labels[is_kept][:_JUDGED_ROWS]
    edges = np.flatnonzero(np.diff(labels, prepend=-2, append=-2))
    lengths = np.diff(edges)
    if not len(lengths) or lengths.mean() < _LEAST_RUN:
        return False
    long_runs = np.bincount(labels[edges[:-1]][lengths >= _LONG_RUN] + 1, minlength=1)
    if long_runs.max() > 1 and not has_words:
        return True
    run = np.repeat(np.arange(len(lengths)), lengths)
    opposite = edges[run] + (np.arange(len(run)) - edges[run] + lengths[run] // 2) % lengths[run]
    near = np.nansum(np.abs(np.diff(values, axis=0))[np.diff(run) == 0], axis=0)
    far = np.nansum(np.abs(values - values[opposite]), axis=0)
    return bool((far > 0).any() and np.median(near[far > 0] / far[far > 0]) < _NEAR_COPIES)


def find_period(
    parts: Sequence[Part], steps: Sequence[Floats], recipe: Recipe, tally: Tally
) -> tuple[float | None, float | None]:
    """The period, and the unit taken for clocks that state none, which those parts are given."""
    tick_s, periods = recipe.tick_s, []
    for part, some in zip(parts, steps, strict=True):
        step = usual_step(some)
        if step and part.clock is not None and not part.tick_s and not tick_s:
            tick_s = guess_tick(step, np.fmin.reduce(part.clock))
            if recipe.period_s and not recipe.is_settled:
                tick_s = recipe.period_s / step
            elif not recipe.period_s:
                unit = "milliseconds" if tick_s < 1 else "seconds" if tick_s == 1 else "days"
                tally.note(f"The time column has no unit and was read as {unit}; --period says otherwise.")
        if step and len(some) > 1:
            periods.append((step * (part.tick_s or tick_s or 1), part))
    for part in parts:
        part.tick_s = part.tick_s or tick_s
    if not periods:
        return recipe.period_s, tick_s
    period_s = recipe.period_s or float(f"{np.median([period for period, _ in periods]):.3g}")
    for period, part in periods:
        if not 1 / _TOLERANCE < period / period_s < _TOLERANCE:
            other = "--period says" if recipe.period_s else "other files have"
            other = "the model takes" if recipe.is_settled else other
            raise InputError(
                f"{part.sheet.place}: has a row every {period:.3g} s, but {other} one every "
                f"{period_s:.3g} s. Use recordings made at one period."
            )
    return period_s, tick_s
