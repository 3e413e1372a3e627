"""Which routes a LAMDA model takes in C, and where each term's words lie in a prototype and in a sample.

There are two routes to the same scores. The quick one has 16-bit positions and a loop for each formula.
The general one reads a table of terms and has 32-bit positions, which taught classes need.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.lamda.adequacy import Connective
from fuzzynose.codegen.lamda.arithmetic import ONE, Integers
from fuzzynose.codegen.lamda.formulas import Formula, constants_of, formula_of, sharpness_of
from fuzzynose.codegen.lamda.terms import CategoryTerm, NumericTerm, Term, takes_widths

_MOST_UNROLLED = 16


@dataclass(frozen=True)
class Placed:
    """A term, and where its constants are."""

    term: Term
    formula: Formula
    fields: dict[str, Integers]  # each has a row for each class, and the pooled one
    column: int  # of the first word in a prototype
    first_code: int

    @property
    def words(self) -> Integers:
        return np.hstack(list(self.fields.values()))

    @property
    def sharpness(self) -> int:
        return sharpness_of(self.term, self.formula)


@dataclass(frozen=True)
class Slot:
    """A term in a sample."""

    placed: Placed
    start: int  # the word that holds its position
    companions: list[int | None]  # the words that follow; None for a half-width that comes with the sample


class QuickRoute:
    def __init__(self, terms: Sequence[Placed], widths_given: bool, unrolls: bool) -> None:
        self.widths_given, self.sample_words = widths_given, 0
        self.slots: list[Slot] = []
        for placed in terms:
            self.slots.append(Slot(placed, self.sample_words, self._companions(placed, unrolls)))
            self.sample_words += 1 + len(self.slots[-1].companions)

    def _companions(self, placed: Placed, unrolls: bool) -> list[int | None]:
        """In the order in which the formula's loop in model_lamda_quick.h takes them."""
        term = placed.term
        if isinstance(term, CategoryTerm):
            return [len(term.codes)]
        if placed.formula == Formula.EQUAL_TRIANGLES:  # whose prototypes hold no width
            if self.widths_given:
                return [None, term.width]
            return [] if unrolls else [2 * term.width, placed.sharpness]
        if term.is_interval:
            return [None if term.is_pair or self.widths_given else term.width]
        return []


@dataclass
class LamdaLayout:
    model_terms: Sequence[Term]
    connective: Connective
    exigency: int
    lesson_slots: int
    optimize: Optimize
    quick: bool  # asks for the quick route, where the model allows it

    def __post_init__(self) -> None:
        numeric = [term for term in self.model_terms if isinstance(term, NumericTerm)]
        self.has_pairs = any(term.is_pair for term in numeric)
        self.is_wide = any((term.floor, term.ceiling) != (0, ONE) for term in numeric)
        has_quick = self.quick and not self.is_wide
        self.has_general = self.lesson_slots > 0 or not has_quick

        self.terms: list[Placed] = []
        self.codes: list[int] = []
        self.counts = dict.fromkeys(Formula, 0)  # of terms
        self.row_count, self.row_words = self.model_terms[0].row_count - (not self.lesson_slots), 0
        for term in sorted(self.model_terms, key=lambda term: formula_of(term, False)):
            formula = formula_of(term, False)
            fields = self._fields(term, formula, has_quick)
            self.terms.append(Placed(term, formula, fields, self.row_words, len(self.codes)))
            self.counts[formula] += 1
            self.row_words += self.terms[-1].words.shape[1]
            self.codes += term.codes if isinstance(term, CategoryTerm) else ()

        is_fast_minmax = self.optimize == "speed" and self.connective == "minmax"
        # Pruning looks at memberships, not costs. With a low exigency, one poor term rules no class out.
        self.prunes = is_fast_minmax and self.terms[-1].formula > Formula.GAUSSIAN and self.exigency > 32768
        unrolls = is_fast_minmax and len(self.terms) <= _MOST_UNROLLED
        self.unrolled = [each for each in self.terms if unrolls and each.formula == Formula.EQUAL_TRIANGLES]
        variants = (False, True) if takes_widths(self.model_terms) else (False,)
        self.quick_routes = [QuickRoute(self.terms, given, unrolls) for given in variants if has_quick]

    def _fields(self, term: Term, formula: Formula, has_quick: bool) -> dict[str, Integers]:
        """The constants that the routes in use read, as 16-bit words."""
        constants = constants_of(term)
        if formula == Formula.QUALITATIVE:
            return {"a share for each category": constants}
        fields = {}
        if formula != Formula.BINOMIAL or self.has_general:
            fields["centre"] = constants[:, :1] & 0xFFFF
        if self.is_wide:
            fields["its high word"] = constants[:, :1] >> 16 & 0xFFFF
        if formula == Formula.BINOMIAL and has_quick:
            fields["least cost, rise"] = constants[:, 1:]
        elif formula not in (Formula.BINOMIAL, Formula.EQUAL_TRIANGLES):
            fields["sharpness" if formula == Formula.GAUSSIAN else "half-width"] = constants[:, 1:]
        return fields

    def uses(self, *formulas: Formula) -> bool:
        return any(self.counts[formula] for formula in formulas)
