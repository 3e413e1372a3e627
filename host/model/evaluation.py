"""How well a model did on labelled rows, as a model file keeps it."""

from typing import Annotated

from pydantic import Field

from fuzzynose.schema import Frozen

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0)]


class TradeOff(Frozen):
    """One candidate of the search. Its accuracy steered the choice, and so is a little hopeful."""

    description: str
    accuracy: Share
    flash_bytes: Count  # of the library on an AVR, estimated
    chosen: bool = False


class Evaluation(Frozen):
    method: str  # which rows were scored, in words
    rows: Count
    recordings: Count
    classes: tuple[str, ...]  # the model's, then any others that the data has
    confusion: tuple[tuple[Count, ...], ...]  # true class x nearest class
    accuracy: Share  # of the nearest class, whatever the status
    interval: tuple[Share, Share] | None = None  # 95%, from resampling recordings
    settled_accuracy: Share | None = None  # of the rows after warm-up
    back_to_back_accuracy: Share | None = None  # with state carried from one recording into the next
    statuses: dict[str, Count]
    ok_accuracy: Share | None = None  # of the rows whose status is ok
    trade_offs: tuple[TradeOff, ...] = ()
    cautions: tuple[str, ...] = ()
