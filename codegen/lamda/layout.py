"""Where each term's words lie in a prototype, and in a sample of the quick route."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from fuzzynose.codegen.lamda.arithmetic import Integers
from fuzzynose.codegen.lamda.formulas import Formula, formula_of, sharpness_of
from fuzzynose.codegen.lamda.terms import CategoryTerm, Term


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
    formula: Formula
    start: int  # the word that holds its position
    companions: dict[str, int | None]  # the words that follow; None for one that comes with the sample
    is_unrolled: bool  # its constants are in the code


class QuickRoute:
    def __init__(self, terms: Sequence[Placed], widths_given: bool, unrolls: bool) -> None:
        self.widths_given, self.sample_words = widths_given, 0
        self.slots: list[Slot] = []
        for placed in terms:
            formula = formula_of(placed.term, widths_given)
            is_unrolled = unrolls and formula == Formula.EQUAL_TRIANGLES
            companions = {} if is_unrolled else self._companions(placed, formula)
            self.slots.append(Slot(placed, formula, self.sample_words, companions, is_unrolled))
            self.sample_words += 1 + len(companions)

    def _companions(self, placed: Placed, formula: Formula) -> dict[str, int | None]:
        term = placed.term
        if isinstance(term, CategoryTerm):
            return {"categories": len(term.codes)}
        if formula == Formula.EQUAL_TRIANGLES:
            return {"reach": 2 * term.width, "sharpness": placed.sharpness}
        if placed.formula == Formula.EQUAL_TRIANGLES:  # whose prototypes hold no width
            return {"width": None, "class_width": term.width}
        if term.is_interval:
            return {"width": None if term.is_pair or self.widths_given else term.width}
        return {}

    @property
    def runs(self) -> list[list[Slot]]:
        """Neighbouring terms that one loop scores."""
        return [list(run) for _, run in groupby(self.slots, lambda slot: slot.placed.formula)]
