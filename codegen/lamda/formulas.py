"""Which integer formula scores a term, and the constants that it reads for each class."""

from enum import IntEnum

import numpy as np

from fuzzynose.codegen.lamda.arithmetic import (
    Integers,
    binomial_costs,
    gaussian_sharpness,
    triangle_sharpness,
)
from fuzzynose.codegen.lamda.terms import CategoryTerm, Term


class Formula(IntEnum):
    BINOMIAL = 0
    GAUSSIAN = 1
    CRISP = 2
    TRIANGULAR = 3
    EQUAL_TRIANGLES = 4
    QUALITATIVE = 5


def formula_of(term: Term, widths_given: bool) -> Formula:
    if not isinstance(term, CategoryTerm) and term.has_one_width and not widths_given:
        return Formula.EQUAL_TRIANGLES
    return Formula[term.adequacy.upper()]


def sharpness_of(term: Term, formula: Formula) -> int:
    """Of equal triangles; 0 for any other formula."""
    if isinstance(term, CategoryTerm) or formula != Formula.EQUAL_TRIANGLES:
        return 0
    return triangle_sharpness(term.width)


def constants_of(term: Term) -> Integers:
    """A row for each class and the pooled one: shares, or the centre and the adequacy's shape."""
    if isinstance(term, CategoryTerm):
        return np.array(term.shares, dtype=np.int64)
    centres, widths = np.array(term.centres, dtype=np.int64), np.array(term.widths, dtype=np.int64)
    if term.adequacy == "binomial":
        return np.column_stack([centres, *binomial_costs(centres)])
    return np.column_stack([centres, gaussian_sharpness(widths) if term.adequacy == "gaussian" else widths])
