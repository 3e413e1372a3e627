"""What a LAMDA classifier takes on an AVR."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fuzzynose.codegen.lamda.plan import LamdaPlan


def flash_bytes(plan: "LamdaPlan") -> int:
    tables = 2 * plan.row_count * plan.row_words + 2 * len(plan.codes) + 50 * len(plan.terms)
    return tables + 1500 + 2000 * plan.links_general


def stack_bytes(plan: "LamdaPlan") -> int:
    return 70 + 7 * len(plan.terms)
