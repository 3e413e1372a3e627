"""The time between rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzynose.data.dataset import Recipe
from fuzzynose.data.parts import Part
from fuzzynose.data.tally import Tally
from fuzzynose.data.times import TICKS, guess_tick
from fuzzynose.errors import InputError

_TOLERANCE = 1.2  # the ratio within which two periods are the same


@dataclass(frozen=True)
class Period:
    seconds: float | None
    tick_s: float | None = None  # the unit assumed for clocks that state none
    question: str | None = None  # set if the period is ambiguous and the user must give it


def find_period(parts: Sequence[Part], recipe: Recipe, tally: Tally) -> Period:
    """Also sets `tick_s` in the parts whose clocks state no unit."""
    clocks = [(part, part.step) for part in parts if part.step]
    tick_s, question = recipe.tick_s, None
    if not tick_s and (unitless := [(part, step) for part, step in clocks if not part.tick_s]):
        part, step = unitless[0]
        tick_s = _tick(part, step, recipe)
        if tick_s and not recipe.period_s:
            tally.note(
                f"The time column has no unit and was read as {TICKS[tick_s]}; --period overrides this."
            )
        elif not tick_s and not part.count_column and not recipe.is_settled:
            question = (
                f"{part.sheet.place}: the time column has no unit, and steps by {step:.4g}. Give the seconds "
                f"between rows: --period {step:.4g} if those are seconds, --period {step / 1000:.4g} if they "
                "are milliseconds."
            )
    for part in parts:
        part.tick_s = part.tick_s or tick_s
    periods = [(step * part.tick_s, part) for part, step in clocks if part.tick_s and len(part) > 2]
    if not periods:
        return Period(recipe.period_s, tick_s, question)
    period_s = recipe.period_s or float(f"{np.median([period for period, _ in periods]):.3g}")
    for period, part in periods:
        if not _is_same(period, period_s):
            if part.count_column and not recipe.period_s:  # it may be no clock after all
                return Period(None)
            other = "--period says" if recipe.period_s else "other files have"
            other = "the model takes" if recipe.is_settled else other
            raise InputError(
                f"{part.sheet.place}: has a row every {period:.3g} s, but {other} one every "
                f"{period_s:.3g} s. Use recordings made at one period."
            )
    return Period(period_s, tick_s, question)


def _tick(part: Part, step: float, recipe: Recipe) -> float | None:
    """The clock's unit in seconds; None if it is ambiguous, or if the clock only numbers the rows."""
    assert part.clock is not None
    if part.is_row_count or (part.count_column and recipe.is_settled):  # it had no unit in training
        return None
    if recipe.period_s and not recipe.is_settled:
        return recipe.period_s / step
    guess = guess_tick(step, np.fmin.reduce(part.clock))
    if not recipe.period_s:
        return guess
    return next((tick for tick in TICKS if _is_same(tick * step, recipe.period_s)), guess or 1.0)


def _is_same(period: float, other: float) -> bool:
    return 1 / _TOLERANCE < period / other < _TOLERANCE
