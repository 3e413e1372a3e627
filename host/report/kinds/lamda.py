"""For each feature, the classes' prototypes."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import FULL_SCORE
from fuzzynose.codegen.lamda.arithmetic import ONE
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.lamda.terms import CategoryTerm, NumericTerm
from fuzzynose.codegen.signals.operation import Quantity
from fuzzynose.report.profiles import MOST_PROFILES, Bar, Profile, ruler_for, title_of
from fuzzynose.report.verdicts import Verdicts


def draw_profiles(lamda: Lamda, quantities: list[Quantity], verdicts: Verdicts) -> list[Profile]:
    terms = sorted(lamda.terms, key=_separation, reverse=True)[:MOST_PROFILES]
    return [_prototypes(term, quantities) for term in terms]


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
    name = " to ".join(title_of(quantities[feature]) for feature in term.features)
    return Profile(name, term.adequacy, ruler_for(quantity, [value(0), value(ONE)]), bars=bars)
