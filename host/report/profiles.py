"""The plot of one feature, which each kind of classifier fills in."""

from dataclasses import dataclass, field, replace

from numpy.typing import ArrayLike

from fuzzynose.codegen.signals.operation import Quantity
from fuzzynose.data.names import join_heading
from fuzzynose.report.drawing import Ruler

MOST_PROFILES = 12
LEFT, RIGHT, CURVE_HEIGHT = 14, 306, 56


@dataclass(frozen=True)
class Bar:
    """Where one class lies, in the user's units."""

    index: int
    low: float
    centre: float
    high: float


@dataclass(frozen=True)
class Profile:
    name: str
    remark: str
    ruler: Ruler | None = None
    curves: list[str] = field(default_factory=list)  # low, medium and high
    cuts: list[float] = field(default_factory=list)  # the pixels at which trees split
    bars: list[Bar] = field(default_factory=list)
    categories: tuple[str, ...] = ()
    shares: list[list[float]] = field(default_factory=list)  # classes x categories


def title_of(quantity: Quantity) -> str:
    return join_heading(quantity.name, quantity.unit)


def ruler_for(quantity: Quantity, values: ArrayLike) -> Ruler:
    """It is logarithmic if the scale is, and the values span enough for powers of ten to mark it."""
    ruler = Ruler.around(values, LEFT, RIGHT, 0)
    low = max(ruler.low, 1 / quantity.scale.per_unit)
    if quantity.scale.logarithmic and ruler.high >= 100 * low:
        return replace(ruler, low=low, logarithmic=True)
    return ruler
