"""How well a model did on labelled rows, as a model file keeps it."""

import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from fuzzynose.schema import Frozen

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0)]


class TradeOff(Frozen):
    """One candidate of the search. Its accuracy steered the choice, and so is a little optimistic."""

    description: str
    accuracy: Share
    flash_bytes: Count  # of the library on an AVR, estimated
    chosen: bool = False


class ClassScore(Frozen):
    name: str
    rows: Count
    recall: Share | None
    precision: Share | None


class OtherDays(Frozen):
    """The rows of days that were held out whole, where their class was also recorded on another."""

    accuracy: Share
    rows: Count
    days: Count


class Evaluation(Frozen):
    method: str  # which rows were scored, in words
    rows: Count
    recordings: Count
    classes: tuple[str, ...]  # the model's, then any others that the data has
    confusion: tuple[tuple[Count, ...], ...]  # true class x nearest class
    accuracy: Share  # of the nearest class, whatever the status
    interval: tuple[Share, Share] | None = None  # 95%, over recordings
    settled_accuracy: Share | None = None  # of the rows after warm-up
    back_to_back_accuracy: Share | None = None  # with state carried from one recording into the next
    statuses: dict[str, Count]
    ok_accuracy: Share | None = None  # of the rows whose status is ok
    trade_offs: tuple[TradeOff, ...] = ()
    other_days: OtherDays | None = None
    cautions: tuple[str, ...] = ()  # why the accuracy may not be what the user gets, the gravest first
    remarks: tuple[str, ...] = ()  # on what else the figures leave out

    @model_validator(mode="after")
    def _check_confusion(self) -> Self:
        if any(len(each) != len(self.classes) for each in (self.confusion, *self.confusion)):
            raise ValueError("the confusion matrix needs a row and a column for each class")
        return self

    @property
    def interval_text(self) -> str:
        """Rounded outward, so that it holds the accuracy however that is rounded; "" if there is none."""
        if not self.interval:
            return ""
        low, high = min(self.interval[0], self.accuracy), max(self.interval[1], self.accuracy)
        return f"95% interval {math.floor(100 * low)}% to {math.ceil(100 * high)}%"

    @property
    def per_class(self) -> list[ClassScore]:
        scores = []
        for index, (name, counts) in enumerate(zip(self.classes, self.confusion, strict=True)):
            totals = sum(counts), sum(row[index] for row in self.confusion)
            recall, precision = (counts[index] / total if total else None for total in totals)
            scores.append(ClassScore(name=name, rows=totals[0], recall=recall, precision=precision))
        return scores
