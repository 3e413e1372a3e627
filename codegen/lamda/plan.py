"""A layout with its size, and the tables that templates/lamda writes for the C in templates/runtime."""

from functools import cached_property

import numpy as np

from fuzzynose.codegen.lamda import footprint
from fuzzynose.codegen.lamda.arithmetic import ONE, QUOTIENT_BITS, Integers, exigency_costs
from fuzzynose.codegen.lamda.layout import LamdaLayout, Placed
from fuzzynose.codegen.lamda.terms import CategoryTerm

_BANK_WORDS = 16383  # avr-gcc allows no larger array


class LamdaPlan(LamdaLayout):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.usage, self.verify_usage = footprint.usage_of(self), footprint.intervals_usage(self)
        self.quotient_bits = QUOTIENT_BITS[self.connective]
        self.exigency_costs = exigency_costs(self.exigency)
        # (1 - exigency) / exigency as a fraction of 65536, rounded up.
        self.exigency_odds = -(-(1 << 32) // self.exigency) - 65536 if self.prunes else 0
        self.bank_rows = max(1, _BANK_WORDS // self.row_words)

    @cached_property
    def banks(self) -> list[Integers]:
        """The prototypes, in as many arrays as it takes."""
        table = np.hstack([placed.words for placed in self.terms])[: self.row_count]
        return [table[start : start + self.bank_rows] for start in range(0, len(table), self.bank_rows)]

    @property
    def term_axes(self) -> list[list[tuple[int, ...]]]:
        """For each term the members of its axis, or of two if any term is a pair."""
        return [(_axes(placed) * 2)[: 1 + self.has_pairs] for placed in self.terms]

    @cached_property
    def term_rows(self) -> list[dict[str, int]]:
        """The other fields of the general route's table. A term leaves out those that it does not use."""
        return [_term_row(placed) for placed in self.terms]

    def varies(self, field: str) -> bool:
        return len({row.get(field, 0) for row in self.term_rows}) > 1


def _axes(placed: Placed) -> list[tuple[int, ...]]:
    if isinstance(placed.term, CategoryTerm):
        return [(0, 0, 0, placed.term.feature)]
    return [(axis.gain, axis.anchor, axis.origin, axis.feature) for axis in placed.term.axes]


def _term_row(placed: Placed) -> dict[str, int]:
    term, row = placed.term, {"column": placed.column, "formula": placed.formula.value}
    if isinstance(term, CategoryTerm):
        return row | {"first_code": placed.first_code, "code_count": len(term.codes)}
    reach = {"below": -term.floor, "above": term.ceiling - ONE}
    return row | reach | {"width": term.width * term.is_interval, "sharpness": placed.sharpness}
