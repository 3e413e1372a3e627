"""From a fitted LAMDAClassifier to its integer program."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from fuzzynose.codegen.integers import FAILED, FULL_SCORE, INT16_MAX, Scale
from fuzzynose.codegen.lamda.adequacy import Floats
from fuzzynose.codegen.lamda.arithmetic import MAX_WIDTH, MIN_WIDTH, ONE, STRICTEST
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.lamda.tally import CategoryTally, NumericPrototypes, NumericTally
from fuzzynose.codegen.lamda.terms import MAX_CATEGORIES, Axis, CategoryTerm, NumericTerm, Term
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_FEATURES

if TYPE_CHECKING:
    from fuzzynose.estimators.lamda.classifier import LAMDAClassifier


def lower_lamda(estimator: "LAMDAClassifier", scales: Sequence[Scale]) -> Lamda:
    """Integer i of feature f stands for `scales[f].decode(i)`. Classes keep their place in `classes_`.

    The scales are linear: an estimator is fitted on a logarithmic one's `straight` values.
    """
    if len(scales) > MAX_FEATURES or len(estimator.classes_) > MAX_CLASSES:
        raise InputError(
            f"A model holds at most {MAX_FEATURES} features and {MAX_CLASSES} classes. Use fewer."
        )
    if not estimator.class_seen_.all():
        empty = estimator.classes_[~estimator.class_seen_][0]
        raise InputError(f"Class {empty} has no readings. Train on some, or leave the class out.")
    terms: list[Term] = []
    for columns in estimator.prototypes_:
        tally = estimator.tallies_[columns]
        if isinstance(tally, CategoryTally):
            terms.append(_category_term(tally, columns[0], scales[columns[0]]))
        else:
            terms.append(_numeric_term(tally, columns, scales))
    return Lamda(
        feature_count=len(scales),
        class_count=len(estimator.classes_),
        connective=estimator.connective,
        exigency=round(estimator.exigency * STRICTEST),
        limit=round(estimator.limit * FULL_SCORE),
        terms=tuple(terms),
    )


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
