"""The twin of templates/runtime/model_lamda_*.h: global adequacies, bit for bit."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fuzzynose.codegen.integers import FULL_SCORE, Int16Array
from fuzzynose.codegen.lamda.adequacy import Connective
from fuzzynose.codegen.lamda.arithmetic import (
    COST_OF,
    MAX_COST,
    MAX_GAUSSIAN_COST,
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
def _gaussian_cost(root: int) -> int:
    return _scale(root, root) if root <= 0xFFFF else min((root >> 5) ** 2 >> 6, MAX_GAUSSIAN_COST)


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
    """Binomial costs, roots of Gaussian costs, or memberships; anything in range where a row is ABSENT."""
    centre, shape, last = constants[0], constants[1], constants[-1]
    if formula == Formula.BINOMIAL:
        rise = constants[2]
        for i in range(len(out)):
            out[i] = _binomial_cost(positions[i], centre, shape, rise)
    elif formula == Formula.GAUSSIAN:
        for i in range(len(out)):
            out[i] = min(abs(positions[i] - centre), ONE) * shape >> 11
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


@njit(cache=True)
def _multiply(formula: int, values: Lanes, at: Lanes, is_strictest: bool, gain: Lanes, loss: Lanes) -> None:
    rows = range(len(values))
    if formula == Formula.GAUSSIAN:
        for i in rows:
            values[i] = _gaussian_cost(values[i])
    if formula <= Formula.GAUSSIAN:
        for i in rows:
            gain[i] += values[i] if at[i] != ABSENT else 0
        if not is_strictest:
            _to_memberships(values)
    else:
        for i in rows:
            gain[i] += COST_OF[np.uint16(values[i])] if at[i] != ABSENT else 0
    if not is_strictest:
        for i in rows:
            loss[i] += COST_OF[np.uint16(FULL_SCORE - values[i])] if at[i] != ABSENT else 0


@njit(cache=True)
def _compare(formula: int, values: Lanes, at: Lanes, is_strictest: bool, joint: Lanes) -> None:
    """Gaussians far from every class all score 0, so the one that decides is kept to break the tie."""
    rows = range(len(values))
    least, most, tie = joint[0], joint[1], joint[2]
    if formula == Formula.GAUSSIAN:
        for i in rows:
            nearness = 0xFFFF - (values[i] >> 5) if at[i] != ABSENT else tie[i]
            tie[i] = min(tie[i], nearness) if is_strictest else max(tie[i], nearness)
            values[i] = _gaussian_cost(values[i])
    if formula <= Formula.GAUSSIAN:
        _to_memberships(values)
    for i in rows:
        least[i] = min(least[i], values[i] if at[i] != ABSENT else FULL_SCORE)
        most[i] = max(most[i], values[i] if at[i] != ABSENT else 0)


@njit(cache=True)
def _to_memberships(costs: Lanes) -> None:
    for i in range(len(costs)):
        costs[i] = MEMBERSHIP_OF[np.uint16(min(costs[i], MAX_COST))]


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
    count, is_strictest = len(nearest), exigency == STRICTEST
    values, best, joint = np.empty(count, np.int32), np.zeros(count, np.int32), np.empty((3, count), np.int32)
    strict, lenient, tie = joint[0], joint[1], joint[2]
    for label in range(len(constants)):
        strict[:] = strict_cost if is_product else FULL_SCORE
        lenient[:] = lenient_cost if is_product else 0
        tie[:] = 0xFFFF * is_strictest
        for term, formula in enumerate(formulas):
            at = positions[term]
            _marginals(
                formula, constants[label, starts[term] : starts[term + 1]], at, widths[term], bits, values
            )
            if is_product:
                _multiply(formula, values, at, is_strictest, strict, lenient)
            else:
                _compare(formula, values, at, is_strictest, joint)
        for i in range(count):
            if is_product:
                rank, score = _product_rank(strict[i], lenient[i], exigency)
            else:
                score = lenient[i] - _scale(lenient[i] - strict[i], exigency)
                rank = score << 16 | tie[i]
            scores[label, i] = score
            if rank > best[i]:
                best[i], nearest[i] = rank, label
