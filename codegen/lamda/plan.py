"""The constants and tables that templates/lamda writes for the C in templates/runtime."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzynose.codegen.lamda import footprint
from fuzzynose.codegen.lamda.arithmetic import ONE, QUOTIENT_BITS, STRICTEST, Integers, exigency_costs
from fuzzynose.codegen.lamda.layout import LamdaLayout, Placed
from fuzzynose.codegen.lamda.terms import CategoryTerm, takes_widths

_BANK_WORDS = 16383  # avr-gcc allows no larger array
# The general route's table of terms: each field's bits and meaning.
_TERM_FIELDS = {
    "column": (16, "its first word in a prototype"),
    "width": (16, "the half-width of a sample that brings none"),
    "sharpness": (16, "of equal triangles"),
    "below": (32, "how far positions reach under the training range"),
    "above": (32, "and over it"),
    "first_code": (16, "where its categories start among the codes"),
    "code_count": (8, "how many it has"),
    "formula": (8, "as numbered below"),
}


@dataclass(frozen=True)
class TermField:
    name: str
    bits: int
    meaning: str
    values: list[int]  # one for each term

    @property
    def varies(self) -> bool:
        return len(set(self.values)) > 1


class LamdaPlan(LamdaLayout):
    @property
    def constants(self) -> dict[str, tuple[int | str, str]]:
        """The value and meaning of each macro, by its name less the prefix."""
        odds = -(-(1 << 32) // self.exigency) - 65536 if self.prunes else 0
        costs = ", ".join(f"{cost}ul" for cost in exigency_costs(self.exigency))
        return {
            "EXIGENCY": (f"{self.exigency}u", f"{self.exigency / STRICTEST:.3g}"),
            "EXIGENCY_COSTS": (costs, "of the exigency and of 1 - exigency"),
            "EXIGENCY_ODDS": (f"{odds}u", "(1 - exigency) / exigency in 65536ths, rounded up, if it prunes"),
            "PRUNES": (int(self.prunes), "a class is given up once it cannot win"),
            "QUOTIENT_BITS": (QUOTIENT_BITS[self.connective], "the precision of a division"),
            "FOR_SPEED": (int(self.optimize == "speed"), "helpers are inlined"),
            "HAS_QUICK_ROUTE": (
                int(bool(self.quick_routes)),
                "16-bit positions, and a loop for each formula",
            ),
            "HAS_GENERAL_ROUTE": (int(self.has_general), "32-bit positions, and a table of terms"),
            "HAS_PAIRS": (int(self.has_pairs), "some term has a feature for each end of its interval"),
            "TAKES_WIDTHS": (int(takes_widths(self.model_terms)), "a sample may bring its own half-widths"),
            "IS_WIDE": (int(self.is_wide), "centres may lie outside the training range, and take two words"),
        }

    @property
    def bank_rows(self) -> int:
        return max(1, _BANK_WORDS // self.row_words)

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
    def term_fields(self) -> list[TermField]:
        rows = [_term_row(placed) for placed in self.terms]
        return [
            TermField(name, bits, meaning, [row.get(name, 0) for row in rows])
            for name, (bits, meaning) in _TERM_FIELDS.items()
        ]

    @property
    def flash_bytes(self) -> int:
        return footprint.flash_bytes(self)

    @property
    def verify_bytes(self) -> int:
        return footprint.intervals_bytes(self)

    @property
    def stack_bytes(self) -> int:
        return footprint.stack_bytes(self)


def _axes(placed: Placed) -> list[tuple[int, ...]]:
    if isinstance(placed.term, CategoryTerm):
        return [(0, 0, 0, placed.term.feature)]
    return [(axis.gain, axis.anchor, axis.origin, axis.feature) for axis in placed.term.axes]


def _term_row(placed: Placed) -> dict[str, int]:
    """The fields that the term uses; its others are 0."""
    term, row = placed.term, {"column": placed.column, "formula": placed.formula.value}
    if isinstance(term, CategoryTerm):
        return row | {"first_code": placed.first_code, "code_count": len(term.codes)}
    reach = {"below": -term.floor, "above": term.ceiling - ONE}
    return row | reach | {"width": term.width * term.is_interval, "sharpness": placed.sharpness}
