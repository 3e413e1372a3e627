"""A plot for each feature: a tree's granules over where the classes lie, or LAMDA's prototypes."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzynose.codegen.integers import FULL_SCORE, INT16_MAX, INT16_MIN
from fuzzynose.codegen.lamda.arithmetic import ONE
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.lamda.terms import CategoryTerm, NumericTerm
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals.operation import Quantity
from fuzzynose.codegen.trees.granules import granulate
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.report.drawing import Ruler, line
from fuzzynose.report.verdicts import Verdicts
from fuzzynose.text import counted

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


def draw_profiles(program: Program, verdicts: Verdicts) -> list[Profile]:
    """The features that matter most, the foremost first."""
    classifier, quantities = program.classifier, program.feature_quantities
    if isinstance(classifier, Lamda):
        terms = sorted(classifier.terms, key=_separation, reverse=True)[:MOST_PROFILES]
        return [_prototypes(term, quantities) for term in terms]
    uses = Counter(feature for tree in classifier.trees for feature in tree.feature)
    return [
        _granules(classifier, feature, count, quantities[feature], verdicts)
        for feature, count in uses.most_common(MOST_PROFILES)
    ]


def _title(quantity: Quantity) -> str:
    return f"{quantity.name} [{quantity.unit}]" if quantity.unit else quantity.name


def _ruler(quantity: Quantity, values: ArrayLike) -> Ruler:
    """It is logarithmic if the scale is, and the values span enough for powers of ten to mark it."""
    ruler = Ruler.around(values, LEFT, RIGHT, 0)
    low = max(ruler.low, 1 / quantity.scale.per_unit)
    if quantity.scale.logarithmic and ruler.high >= 100 * low:
        return replace(ruler, low=low, logarithmic=True)
    return ruler


def _granules(trees: Trees, feature: int, uses: int, quantity: Quantity, verdicts: Verdicts) -> Profile:
    values, truth = verdicts.features[:, feature], verdicts.truth[verdicts.sample]
    of_class = [values[(truth == index) & ~np.isnan(values)] for index in range(len(verdicts.classes))]
    if quantity.categories:
        codes = range(len(quantity.categories))
        shares = [[float((some == code).sum() / max(len(some), 1)) for code in codes] for some in of_class]
        return Profile(quantity.name, counted(uses, "split"), categories=quantity.categories, shares=shares)
    granules, decode = trees.granules[feature], quantity.scale.decode
    steps = np.unique(np.linspace(granules.low, granules.high, 100).round().astype(np.int16))
    ruler = _ruler(quantity, decode(steps))
    memberships = granulate([granules], steps[:, None])
    ends = [
        end for tree in trees.trees for s in tree.splits if s.feature == feature for end in (s.low, s.high)
    ]
    return Profile(
        _title(quantity),
        counted(uses, "split"),
        ruler,
        [line(ruler(decode(steps)), Ruler(0, 255, CURVE_HEIGHT, 2)(each)) for each in memberships.T],
        np.unique(ruler(decode([end for end in ends if INT16_MIN < end < INT16_MAX])).round()).tolist(),
        [Bar(i, *np.quantile(some, (0.1, 0.5, 0.9))) for i, some in enumerate(of_class) if len(some)],
    )


def _separation(term: NumericTerm | CategoryTerm) -> float:
    """How far apart the classes' prototypes are, as a share of the feature's range."""
    if isinstance(term, CategoryTerm):
        return float(_shares(term).std(axis=0).max())
    return float(np.std(term.centres[:-1]) / ONE)


def _shares(term: CategoryTerm) -> NDArray[np.float64]:
    return np.array(term.shares[:-1], np.float64) / FULL_SCORE


def _prototypes(term: NumericTerm | CategoryTerm, quantities: list[Quantity]) -> Profile:
    quantity = quantities[term.features[0]]
    if isinstance(term, CategoryTerm):
        values = quantity.scale.decode(term.codes)
        names = tuple(quantity.categories[round(v)] if quantity.categories else f"{v:g}" for v in values)
        return Profile(quantity.name, term.adequacy, categories=names, shares=_shares(term).tolist())

    def value(position: float) -> float:
        axis = term.axes[0]
        return float(quantity.scale.decode(axis.anchor + (position - axis.origin) * 65536 / axis.gain))

    widths = [0] * term.row_count if term.adequacy == "binomial" else term.widths
    bars = [
        Bar(index, value(centre - width), value(centre), value(centre + width))
        for index, (centre, width) in enumerate(zip(term.centres[:-1], widths, strict=False))
    ]
    name = " to ".join(_title(quantities[feature]) for feature in term.features)
    return Profile(name, term.adequacy, _ruler(quantity, [value(0), value(ONE)]), bars=bars)
