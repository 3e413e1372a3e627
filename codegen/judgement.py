"""From class scores to a verdict: how familiar the smell is, and how sure the class."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from fuzzynose.codegen.integers import MISSING, Int16, Int16Array, UInt16
from fuzzynose.schema import Frozen

STEPS_PER_SPREAD = 16
GAIN_BITS = 12
LINK_BITS = 7
FAR = 65535

Percent = Annotated[int, Field(ge=0, le=100)]


class Envelope(Frozen):
    """Where each class lies: a centre and a spread for some of the signals.

    A signal lies min(255, |value - centre| * gain >> 12) steps to one side, 16 to a spread. Sensors drift
    together, so from that is taken what the signal before predicts: its steps * link >> 7. The distance is
    the sum of the squares of what is left, shifted right to fit 16 bits. A missing signal adds nothing,
    but where inputs may be missing the sum is scaled up for it, and is FAR if most signals are missing.
    """

    signals: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Field(min_length=1, max_length=256)]
    centres: tuple[tuple[Int16, ...], ...]  # classes x signals
    gains: tuple[tuple[UInt16, ...], ...]
    new_class_gains: tuple[UInt16, ...]  # for a class taught on the board
    links: tuple[Annotated[int, Field(ge=-127, le=127)], ...]
    limit: UInt16 = FAR  # past it, the smell is unknown

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        rows = (*self.centres, *self.gains, self.new_class_gains, self.links)
        if len(self.centres) != len(self.gains) or any(len(row) != len(self.signals) for row in rows):
            raise ValueError("the envelope's tables differ in size")
        return self

    @property
    def shift(self) -> int:
        return (len(self.signals) - 1).bit_length()

    @property
    def one_spread(self) -> int:
        """The distance at which every signal is one spread from the centre."""
        return len(self.signals) * STEPS_PER_SPREAD**2 >> self.shift

    def distance(self, values: Int16Array, nearest: NDArray[np.uint8], may_miss: bool) -> NDArray[np.uint16]:
        """`values` is rows x signals."""
        offsets = values - np.array(self.centres, np.int32)[nearest]
        scaled = np.abs(offsets).astype(np.uint32) * np.array(self.gains, np.uint32)[nearest]
        present = values != MISSING
        steps = np.minimum(scaled >> GAIN_BITS, 255).astype(np.int32) * np.sign(offsets) * present
        steps[:, 1:] -= (steps[:, :-1] * np.array(self.links[1:], np.int32)) >> LINK_BITS
        left = np.clip(steps * present, -255, 255)
        total = np.einsum("ij,ij->i", left, left)
        if may_miss and not present.all():
            count, known = len(self.signals), present.sum(axis=1)
            total = np.where(
                2 * known < count, FAR << self.shift, total.astype(np.int64) * count // known.clip(1)
            )
        return np.asarray(total >> self.shift, dtype=np.uint16)

    def moved(self, centres: Mapping[int, Int16Array]) -> Self:
        """With these classes' centres replaced, or added after the last."""
        rows, gains = dict(enumerate(self.centres)), dict(enumerate(self.gains))
        for index in sorted(centres):
            rows[index] = tuple(centres[index].tolist())
            gains.setdefault(index, self.new_class_gains)
        return self.model_copy(update={"centres": tuple(rows.values()), "gains": tuple(gains.values())})


class Confidence(Frozen):
    """A staircase from the margin, the best score less the second best, to the chance of being right.

    Of that, min(255, distance * fade >> 16) 256ths are lost to the distance from the class's envelope.
    """

    margins: Annotated[
        tuple[UInt16, ...], Field(max_length=254)
    ] = ()  # where each step after the first begins
    percents: tuple[Percent, ...]
    least_margin: UInt16 = 0  # under it, the smell is unknown
    fade: UInt16 = 0

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        if len(self.percents) != len(self.margins) + 1 or any(a >= b for a, b in pairwise(self.margins)):
            raise ValueError("margins must rise, with one more percent than margins")
        return self

    def percent(self, margins: NDArray[np.uint16], distances: NDArray[np.uint16]) -> NDArray[np.uint8]:
        full = np.array(self.percents, np.uint16)[np.searchsorted(self.margins, margins, side="right")]
        lost = np.minimum(distances.astype(np.uint32) * self.fade >> 16, 255)
        return np.asarray(full - (full * lost >> 8), dtype=np.uint8)


def margins_of(scores: NDArray[np.uint16], nearest: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The nearest class's score less the best of the others, or 0 if that is higher."""
    rows = np.arange(len(scores))
    others = scores.T.copy()  # classes x rows, so that the maximum runs along whole rows of memory
    others[nearest, rows] = 0
    best = scores[rows, nearest]
    return np.asarray(best - np.minimum(others.max(axis=0), best), dtype=np.uint16)
