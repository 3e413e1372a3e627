"""The twin of templates/lamda: global adequacies, bit for bit."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fuzzynose.codegen.integers import FULL_SCORE, Int16Array
from fuzzynose.codegen.lamda.arithmetic import (
    COST_OF,
    MAX_COST,
    MEMBERSHIP_OF,
    ONE,
    OVERLAP_AT,
    QUOTIENT_BITS,
    STRICTEST,
    TOP_RANK,
    Integers,
    exigency_costs,
)
from fuzzynose.codegen.lamda.formulas import Formula, constants_of, formula_of, sharpness_of
from fuzzynose.codegen.lamda.terms import ABSENT, Term
from fuzzynose.estimators.adequacy import Connective

Lanes = NDArray[np.int32]
_BLOCK_ROWS = 8192


def score_rows(
    terms: Sequence[Term],
    connective: Connective,
    exigency: int,
    features: Int16Array,
    half_widths: Integers | None,
    scores: NDArray[np.uint16] | None,
) -> NDArray[np.uint8]:
    """The nearest class of each row. Fills `scores`, if there are any."""
    formulas = [formula_of(term, half_widths is not None) for term in terms]
    tables = [_table(term, formula) for term, formula in zip(terms, formulas, strict=True)]
    starts = np.cumsum([0] + [table.shape[1] for table in tables])
    constants, kinds = np.ascontiguousarray(np.hstack(tables)), np.array(formulas)
    nearest = np.zeros(len(features), np.uint8)
    for start in range(0, len(features), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        block = np.asfortranarray(features[rows])
        positions, widths = np.empty((2, len(terms), len(block)), np.int32)
        for index, term in enumerate(terms):
            positions[index], widths[index] = term.place(
                block, None if half_widths is None else half_widths[rows]
            )
        block_scores = np.empty((len(constants), len(block)), np.uint16)
        rule = connective == "probabilistic", exigency, *exigency_costs(exigency), QUOTIENT_BITS[connective]
        _score_block(kinds, starts, constants, positions, widths, *rule, nearest[rows], block_scores)
        is_empty = (positions == ABSENT).all(axis=0)
        nearest[rows][is_empty] = block_scores[:, is_empty] = 0
        if scores is not None:
            scores[rows] = block_scores.T
    return nearest


def _table(term: Term, formula: Formula) -> Integers:
    """The term's constants and one more: the sharpness of equal triangles, or the share of a new category."""
    return np.pad(constants_of(term)[:-1], ((0, 0), (0, 1)), constant_values=sharpness_of(term, formula))


@njit(cache=True)
def _scale(value: int, fraction: int) -> int:
    return value * fraction + 32768 >> 16


@njit(cache=True)
def _quotient(numerator: int, denominator: int, bits: int) -> int:
    """A fraction of 65536, cut to `bits`."""
    return min(int((numerator << bits) / denominator), (1 << bits) - 1) << (16 - bits)


@njit(cache=True)
def _binomial_cost(position: int, centre: int, least: int, rise: int) -> int:
    x = min(max(position, 0), ONE)
    away = 0xFFFF - x if rise & 1 else x
    cost = least + (rise * away - (rise & 255) * (away & 255) + 32768 >> 16)
    overshoot = abs(position - x - centre + min(max(centre, 0), ONE))
    return min(cost + (min(overshoot, ONE) >> 1), MAX_COST)


@njit(cache=True)
def _gaussian_cost(distance: int, sharpness: int) -> int:
    root = min(distance * sharpness >> 11, 0xFFFF)
    return min(_scale(root, root), MAX_COST)


@njit(cache=True)
def _nearness(distance: int) -> int:
    """(1 - distance) / 2, as a membership."""
    return 0xFFFF - distance >> 2


@njit(cache=True)
def _crisp(distance: int, narrow: int, wide: int, bits: int) -> int:
    reach = narrow + wide
    if distance >= reach:
        return _nearness(distance - reach)
    if distance <= wide - narrow:
        return _nearness(0) + (_quotient(narrow, wide, bits) >> 2)
    return _nearness(0) + (_quotient(reach - distance >> 1, reach + distance >> 1, bits) >> 2)


@njit(cache=True)
def _triangular(distance: int, narrow: int, wide: int, bits: int) -> int:
    reach, nearness = narrow + wide, _nearness(distance)
    if distance >= reach:
        return nearness
    apart = _quotient(distance, reach, bits)
    if distance >= wide - narrow:
        return nearness + int(OVERLAP_AT[apart])
    common = narrow - _scale(narrow, _scale(apart, _quotient(distance, wide - narrow, bits)))
    return nearness + (_quotient(common, reach - common, bits) >> 2)


@njit(cache=True)
def _marginals(
    formula: int, constants: Integers, positions: Lanes, widths: Lanes, bits: int, out: Lanes
) -> None:
    """Costs for the binomial and the Gaussian, else memberships; anything in range where a row is ABSENT."""
    centre, shape, last = constants[0], constants[1], constants[-1]
    if formula == Formula.BINOMIAL:
        rise = constants[2]
        for i in range(len(out)):
            out[i] = _binomial_cost(positions[i], centre, shape, rise)
    elif formula == Formula.GAUSSIAN:
        for i in range(len(out)):
            out[i] = _gaussian_cost(min(abs(positions[i] - centre), ONE), shape)
    elif formula == Formula.EQUAL_TRIANGLES:
        for i in range(len(out)):
            distance = min(abs(positions[i] - centre), ONE)
            apart = distance * last >> 8 if distance < 2 * shape else 0xFFFF
            out[i] = _nearness(distance) + OVERLAP_AT[np.uint16(apart)]
    elif formula == Formula.QUALITATIVE:
        for i in range(len(out)):
            out[i] = constants[max(positions[i], 0)]
    else:
        for i in range(len(out)):
            distance = min(abs(positions[i] - centre), ONE)
            narrow, wide = min(widths[i], shape), max(widths[i], shape)
            if formula == Formula.CRISP:
                out[i] = _crisp(distance, narrow, wide, bits)
            else:
                out[i] = _triangular(distance, narrow, wide, bits)


@njit(cache=True)
def _product_rank(gain: int, loss: int, exigency: int) -> tuple[int, int]:
    """The rank and the score of 1 - exigency + 2^-gain - 2^-loss."""
    cost = min(gain, loss) + int(COST_OF[FULL_SCORE - MEMBERSHIP_OF[min(abs(gain - loss), MAX_COST)]])
    rest, change = STRICTEST - exigency >> 1, int(MEMBERSHIP_OF[min(cost, MAX_COST)])
    if gain < loss:
        return TOP_RANK - cost, min(rest + change, FULL_SCORE)
    return cost, max(rest - change, 0)


@njit(cache=True, nogil=True)
def _score_block(
    formulas: Integers,
    starts: Integers,
    constants: Integers,
    positions: Lanes,
    widths: Lanes,
    is_product: bool,
    exigency: int,
    strict_cost: int,
    lenient_cost: int,
    bits: int,
    nearest: NDArray[np.uint8],
    scores: NDArray[np.uint16],
) -> None:
    """Rows are the innermost loop, which the compiler can vectorise."""
    count = len(nearest)
    values, best = np.empty(count, np.int32), np.zeros(count, np.int32)
    strict, lenient = np.empty(count, np.int32), np.empty(count, np.int32)
    for label in range(len(constants)):
        strict[:] = strict_cost if is_product else FULL_SCORE
        lenient[:] = lenient_cost if is_product else 0
        for term, formula in enumerate(formulas):
            at, is_cost = positions[term], formula <= Formula.GAUSSIAN
            _marginals(
                formula, constants[label, starts[term] : starts[term + 1]], at, widths[term], bits, values
            )
            if is_product and is_cost:
                for i in range(count):
                    strict[i] += values[i] if at[i] != ABSENT else 0
            if is_cost and not (is_product and exigency == STRICTEST):
                for i in range(count):
                    values[i] = MEMBERSHIP_OF[np.uint16(values[i])]
            if is_product and not is_cost:
                for i in range(count):
                    strict[i] += COST_OF[np.uint16(values[i])] if at[i] != ABSENT else 0
            if is_product and exigency < STRICTEST:
                for i in range(count):
                    lenient[i] += COST_OF[np.uint16(FULL_SCORE - values[i])] if at[i] != ABSENT else 0
            if not is_product:
                for i in range(count):
                    strict[i] = min(strict[i], values[i] if at[i] != ABSENT else FULL_SCORE)
                    lenient[i] = max(lenient[i], values[i] if at[i] != ABSENT else 0)
        for i in range(count):
            if is_product:
                rank, score = _product_rank(strict[i], lenient[i], exigency)
            else:
                rank = score = lenient[i] - _scale(lenient[i] - strict[i], exigency)
            scores[label, i] = score
            if rank > best[i]:
                best[i], nearest[i] = rank, label
