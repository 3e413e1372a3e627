"""The terms of an integer LAMDA model: one for each feature that it aggregates.

A term's tables have a row for each class and then a pooled one, from which taught classes start.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from fuzzynose.codegen.integers import FAILED, FULL_SCORE, INT16_MAX, MISSING, Int16Array
from fuzzynose.codegen.lamda.adequacy import NumericAdequacy
from fuzzynose.codegen.lamda.arithmetic import MAX_WIDTH, MIN_WIDTH, ONE, REACH, Integers
from fuzzynose.codegen.lamda.tally import CategoryTally, NumericTally
from fuzzynose.limits import MAX_FEATURES
from fuzzynose.schema import Frozen

MAX_CATEGORIES = 255
ABSENT = -(1 << 30)  # the position of a missing value

FeatureIndex = Annotated[int, Field(ge=0, lt=MAX_FEATURES)]
Reading = Annotated[int, Field(ge=FAILED, le=INT16_MAX)]
Position = Annotated[int, Field(ge=-REACH, le=REACH)]
Width = Annotated[int, Field(ge=MIN_WIDTH, le=MAX_WIDTH)]


class Axis(Frozen):
    """Places a feature's integers: `anchor` is at `origin`, and each step from it is `gain` / 65536."""

    feature: FeatureIndex
    anchor: Reading  # the first integer within the training range
    origin: Annotated[int, Field(ge=0, le=ONE)]
    gain: Annotated[int, Field(ge=1, lt=1 << 32)]

    @model_validator(mode="after")
    def _check_anchor(self) -> Self:
        if self.anchor > FAILED and self.origin > self.gain >> 16:
            raise ValueError("the anchor must be the first integer within the range")
        return self

    @property
    def last_inside(self) -> int:
        """The greatest integer whose position is at most ONE."""
        steps = (((ONE - self.origin + 1) << 16) - 32768 - 1) // self.gain
        return min(self.anchor + steps, INT16_MAX)

    def stretch(self, steps: Integers) -> Integers:
        return np.asarray(np.minimum(steps * self.gain + 32768 >> 16, REACH - ONE))

    def locate(self, values: Int16Array) -> Integers:
        """Positions, not yet clipped to the range."""
        steps = values.astype(np.int64) - self.anchor
        return np.asarray(self.origin + np.sign(steps) * self.stretch(np.abs(steps)))


class NumericTerm(Frozen):
    adequacy: NumericAdequacy
    axes: Annotated[tuple[Axis, ...], Field(min_length=1, max_length=2)]  # two for an interval's ends
    floor: Annotated[int, Field(ge=-REACH, le=0)] = 0  # positions are clipped to floor..ceiling
    ceiling: Annotated[int, Field(ge=ONE, le=REACH)] = ONE
    width: Width  # the half-width of a sample that does not bring its own
    centres: tuple[Position, ...]
    widths: tuple[Width, ...]  # half-widths, or sigmas
    tally: NumericTally | None = None  # lets `update` carry on learning; the C does not depend on it

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        if len(self.centres) != len(self.widths):
            raise ValueError("each centre needs a width")
        if not all(self.floor <= centre <= self.ceiling for centre in self.centres):
            raise ValueError("centres must lie between floor and ceiling")
        if self.is_pair and not self.is_interval:
            raise ValueError("only an interval has two ends")
        if self.tally and (self.tally.adequacy, self.tally.is_pair) != (self.adequacy, self.is_pair):
            raise ValueError("the tally is of another kind of term")
        return self

    @property
    def features(self) -> tuple[int, ...]:
        return tuple(axis.feature for axis in self.axes)

    @property
    def row_count(self) -> int:
        return len(self.centres)

    @property
    def is_pair(self) -> bool:
        return len(self.axes) == 2

    @property
    def is_interval(self) -> bool:
        return self.adequacy in ("crisp", "triangular")

    @property
    def has_one_width(self) -> bool:
        """True for triangles that are all alike, whose overlap needs no division."""
        return self.adequacy == "triangular" and not self.is_pair and set(self.widths) == {self.width}

    def place(self, features: Int16Array, half_widths: Integers | None) -> tuple[Integers, Integers | int]:
        """Each row's position, or ABSENT, and its half-width."""
        ends = [
            np.clip(axis.locate(features[:, axis.feature]), self.floor, self.ceiling) for axis in self.axes
        ]
        positions = np.where(
            (features[:, self.features] == MISSING).any(axis=1), ABSENT, ends[0] + ends[-1] >> 1
        )
        if self.is_pair:
            widths = np.abs(ends[1] - ends[0]) >> 1
        elif half_widths is not None:
            widths = self.axes[0].stretch(half_widths[:, self.features[0]])
        else:
            return positions, self.width
        return positions, np.clip(widths, MIN_WIDTH, MAX_WIDTH)

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        axes = tuple(axis.model_copy(update={"feature": numbers[axis.feature]}) for axis in self.axes)
        return self.model_copy(update={"axes": axes})

    def with_rows(self, rows: Sequence[int]) -> Self:
        centres, widths = (tuple(table[row] for row in rows) for table in (self.centres, self.widths))
        return self.model_copy(update={"centres": centres, "widths": widths, "tally": None})


class CategoryTerm(Frozen):
    adequacy: Literal["qualitative"] = "qualitative"
    feature: FeatureIndex
    # Any other code has a share of 0.
    codes: Annotated[tuple[Reading, ...], Field(min_length=1, max_length=MAX_CATEGORIES)]
    shares: tuple[tuple[Annotated[int, Field(ge=0, le=FULL_SCORE)], ...], ...]
    tally: CategoryTally | None = None

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        if list(self.codes) != sorted(set(self.codes)):
            raise ValueError("codes must ascend")
        if any(len(row) != len(self.codes) for row in self.shares):
            raise ValueError("each code needs a share")
        return self

    @property
    def features(self) -> tuple[int, ...]:
        return (self.feature,)

    @property
    def row_count(self) -> int:
        return len(self.shares)

    def place(self, features: Int16Array, half_widths: Integers | None) -> tuple[Integers, Integers | int]:
        """Each row's index into `codes`, their count for any other code, or ABSENT."""
        values = features[:, self.feature]
        found = np.where(np.isin(values, self.codes), np.searchsorted(self.codes, values), len(self.codes))
        return np.where(values == MISSING, ABSENT, found), 0

    def renumbered(self, numbers: Mapping[int, int]) -> Self:
        return self.model_copy(update={"feature": numbers[self.feature]})

    def with_rows(self, rows: Sequence[int]) -> Self:
        return self.model_copy(update={"shares": tuple(self.shares[row] for row in rows), "tally": None})


Term = Annotated[NumericTerm | CategoryTerm, Field(discriminator="adequacy")]


def takes_widths(terms: Sequence[Term]) -> bool:
    """Whether any term can use a half-width that comes with the sample."""
    return any(isinstance(term, NumericTerm) and term.is_interval and not term.is_pair for term in terms)
