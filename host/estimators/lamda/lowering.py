"""From the tallies of a fitted LAMDAClassifier to integer terms."""

import math
from collections.abc import Sequence

import numpy as np

from fuzzynose.codegen.integers import FAILED, FULL_SCORE, INT16_MAX, Scale
from fuzzynose.codegen.lamda.adequacy import Floats
from fuzzynose.codegen.lamda.arithmetic import MAX_WIDTH, MIN_WIDTH, ONE
from fuzzynose.codegen.lamda.tally import CategoryTally, NumericPrototypes, NumericTally, Tally
from fuzzynose.codegen.lamda.terms import MAX_CATEGORIES, Axis, CategoryTerm, NumericTerm, Term
from fuzzynose.errors import InputError


def lower_term(tally: Tally, features: Sequence[int], scales: Sequence[Scale]) -> Term:
    """`scales` has one for every feature of the model."""
    if isinstance(tally, CategoryTally):
        return _category_term(tally, features[0], scales[features[0]])
    return _numeric_term(tally, features, scales)


def _rounded(values: Floats, low: int, high: int) -> tuple[int, ...]:
    return tuple(np.clip(np.floor(values + 0.5), low, high).astype(int).tolist())


def _category_term(tally: CategoryTally, feature: int, scale: Scale) -> CategoryTerm:
    codes = scale.encode(tally.categories).tolist()
    if len(codes) > MAX_CATEGORIES or len(set(codes)) < len(codes):
        raise InputError(
            f"Column {feature + 1} has {len(codes)} categories, and a model tells at most {MAX_CATEGORIES} "
            "apart, each by a 16-bit integer. Merge some, or leave the column out."
        )
    shares = tuple(_rounded(row * FULL_SCORE, 0, FULL_SCORE) for row in tally.prototypes().shares)
    return CategoryTerm(feature=feature, codes=tuple(codes), shares=shares, tally=tally)


def _numeric_term(tally: NumericTally, features: Sequence[int], scales: Sequence[Scale]) -> NumericTerm:
    prototypes = tally.prototypes()
    axes, errors = zip(*(_axis(prototypes, feature, scales[feature]) for feature in features), strict=True)
    width, *widths = _rounded(np.append(prototypes.width, prototypes.widths) * ONE, MIN_WIDTH, MAX_WIDTH)
    return NumericTerm(
        adequacy=prototypes.adequacy,
        axes=axes,
        width=width,
        centres=_rounded(prototypes.centres * ONE + np.mean(errors, axis=0), 0, ONE),
        widths=tuple(widths),
        tally=tally,
    )


def _axis(prototypes: NumericPrototypes, feature: int, scale: Scale) -> tuple[Axis, Floats]:
    """Also its rounding error at each centre. A centre that shares it keeps its distance from samples."""
    start = (prototypes.low - scale.offset) * scale.per_unit
    step = ONE / (prototypes.span * scale.per_unit)
    anchor = min(max(math.ceil(start), FAILED), INT16_MAX)
    origin = (anchor - start) * step
    gain = min(max(round(step * 65536), 1), (1 << 32) - 1)
    highest = ONE if anchor == FAILED else min(gain >> 16, ONE)
    axis = Axis(feature=feature, anchor=anchor, origin=min(max(round(origin), 0), highest), gain=gain)
    errors = axis.origin - origin + (prototypes.centres * ONE - origin) * (gain / 65536 / step - 1)
    return axis, np.where(np.abs(errors) <= 2, errors, 0)
