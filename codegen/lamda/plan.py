"""Lays a LAMDA model out for C.

There are two routes to the same scores. The quick one has 16-bit positions and a loop for each formula.
The general one reads a table of terms and has 32-bit positions, which taught classes need.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fuzzynose.codegen import lessons
from fuzzynose.codegen.integers import INT16_MAX, Optimize
from fuzzynose.codegen.lamda import arithmetic, teaching
from fuzzynose.codegen.lamda.arithmetic import ONE, Integers
from fuzzynose.codegen.lamda.footprint import flash_bytes, intervals_bytes, stack_bytes
from fuzzynose.codegen.lamda.formulas import Formula, constants_of, formula_of
from fuzzynose.codegen.lamda.layout import Placed, QuickRoute
from fuzzynose.codegen.lamda.terms import Axis, CategoryTerm, NumericTerm, Term

if TYPE_CHECKING:
    from fuzzynose.codegen.lamda.model import Lamda

_BANK_WORDS = 16383  # avr-gcc allows no larger array
_MOST_UNROLLED = 16


class LamdaPlan:
    # Templates take their constants from these.
    arithmetic, lessons, teaching, all_formulas = arithmetic, lessons, teaching, Formula

    def __init__(self, model: "Lamda", optimize: Optimize, quick: bool) -> None:
        """`quick` asks for the quick route, where the model allows it."""
        self.model = model
        numeric = [term for term in model.terms if isinstance(term, NumericTerm)]
        self.is_product = model.connective == "probabilistic"
        self.has_numbers = bool(numeric)
        self.has_pairs = any(term.is_pair for term in numeric)
        self.takes_widths = model.takes_widths
        self.is_wide = any((term.floor, term.ceiling) != (0, ONE) for term in numeric)
        self.is_teachable = model.lesson_slots > 0
        self.has_quick = quick and not self.is_wide
        self.has_general = self.is_teachable or not self.has_quick
        self.general_takes_widths = self.takes_widths and not self.has_quick

        self.terms: list[Placed] = []
        self.codes: list[int] = []
        self.row_words = 0
        for term in sorted(model.terms, key=lambda term: formula_of(term, False)):
            formula = formula_of(term, False)
            self.terms.append(
                Placed(term, formula, self._fields(term, formula), self.row_words, len(self.codes))
            )
            self.row_words += self.terms[-1].words.shape[1]
            self.codes += term.codes if isinstance(term, CategoryTerm) else ()
        unrolls = optimize == "speed" and not self.is_product and len(model.terms) <= _MOST_UNROLLED
        variants = [False] * self.has_quick + [True] * (self.has_quick and self.takes_widths)
        self.quick_routes = [QuickRoute(self.terms, widths_given, unrolls) for widths_given in variants]
        self.formulas = {placed.formula for placed in self.terms}
        self.has_costs = bool(self.formulas & {Formula.BINOMIAL, Formula.GAUSSIAN})
        self.has_memberships = max(self.formulas) > Formula.GAUSSIAN
        self.has_widths = bool(self.formulas & {Formula.CRISP, Formula.TRIANGULAR, Formula.EQUAL_TRIANGLES})
        self.has_triangles = self.uses("TRIANGULAR", "EQUAL_TRIANGLES")
        self.has_logarithms = self.is_product or (self.has_general and self.uses("BINOMIAL"))
        self.inlines = optimize == "speed"
        self.row_count = model.class_count + self.is_teachable
        self.bank_rows = max(1, _BANK_WORDS // self.row_words)
        # With a low exigency, one poor feature rules no class out.
        self.prunes = (
            optimize == "speed" and self.has_memberships and not self.is_product and model.exigency > 32768
        )

    def _fields(self, term: Term, formula: Formula) -> dict[str, Integers]:
        """The constants that the routes in use read, as 16-bit words."""
        constants = constants_of(term)
        if formula == Formula.QUALITATIVE:
            return {"a share for each category": constants}
        fields = {}
        if formula != Formula.BINOMIAL or self.has_general:
            fields["centre"] = constants[:, :1] & 0xFFFF
        if self.is_wide:
            fields["its high word"] = constants[:, :1] >> 16 & 0xFFFF
        if formula == Formula.BINOMIAL and self.has_quick:
            fields["least cost, rise"] = constants[:, 1:]
        elif formula not in (Formula.BINOMIAL, Formula.EQUAL_TRIANGLES):
            fields["sharpness" if formula == Formula.GAUSSIAN else "half-width"] = constants[:, 1:]
        return fields

    def uses(self, *formulas: str) -> bool:
        return any(Formula[name] in self.formulas for name in formulas)

    @cached_property
    def banks(self) -> list[Integers]:
        table = np.hstack([placed.words for placed in self.terms])[: self.row_count]
        return [table[start : start + self.bank_rows] for start in range(0, len(table), self.bank_rows)]

    @property
    def exigency_costs(self) -> tuple[int, int]:
        return arithmetic.exigency_costs(self.model.exigency)

    @property
    def exigency_odds(self) -> int:
        """(1 - exigency) / exigency as a fraction of 65536, rounded up."""
        return -(-(1 << 32) // self.model.exigency) - 65536

    @staticmethod
    def last_inside(axis: Axis) -> int:
        """The greatest integer whose position is at most ONE."""
        steps = (((ONE - axis.origin + 1) << 16) - 32768 - 1) // axis.gain
        return min(axis.anchor + steps, INT16_MAX)

    @property
    def flash_bytes(self) -> int:
        return flash_bytes(self)

    @property
    def verify_bytes(self) -> int:
        return intervals_bytes(self)

    @property
    def stack_bytes(self) -> int:
        return stack_bytes(self)
