"""What a LAMDA classifier takes on an AVR: classify, score and the three functions of teaching."""

from collections import Counter
from typing import TYPE_CHECKING

from fuzzynose.codegen.lamda.arithmetic import LOGARITHMS, OVERLAPS, POWERS, STRICTEST
from fuzzynose.codegen.lamda.formulas import Formula

if TYPE_CHECKING:
    from fuzzynose.codegen.lamda.plan import LamdaPlan

# Bytes of each part, fitted to avr-gcc 5.4 at -Os -flto over a few hundred random models.
_PART_BYTES = {
    "both routes": 0,
    "category": 31,
    "companion": 12,
    "crisp": 146,
    "far frame": 278,
    "gaussian": 264,
    "general": 0,
    "general binomial": 440,
    "general crisp": 35,
    "general equal_triangles": 119,
    "general extremes": 186,
    "general gaussian": 0,
    "general numbers": 536,
    "general pairs": 351,
    "general product": 157,
    "general qualitative": 143,
    "general triangular": 41,
    "given widths": 76,
    "inlined position": 121,
    "inlined powers": 28,
    "lessons": 870,
    "logarithm": 204,
    "overlap": 358,
    "position": 45,
    "product": 0,
    "pruning": 107,
    "quick": 298,
    "quick binomial": 191,
    "quick crisp": 46,
    "quick equal_triangles": 113,
    "quick extremes": 176,
    "quick gaussian": 23,
    "quick numbers": 29,
    "quick pairs": 80,
    "quick product": 89,
    "quick qualitative": 142,
    "quick triangular": 52,
    "second product": 62,
    "span": 4,
    "taught numbers": 515,
    "taught pairs": 80,
    "term loops": 152,
    "unrolled": 134,
    "wide": 142,
}


def flash_bytes(plan: "LamdaPlan") -> int:
    return table_bytes(plan) + sum(
        _PART_BYTES.get(part, 0) * count for part, count in code_parts(plan).items()
    )


def table_bytes(plan: "LamdaPlan") -> int:
    words = plan.row_count * plan.row_words + len(plan.codes) + plan.has_triangles * len(OVERLAPS)
    words += (plan.has_costs or plan.is_product) * len(POWERS) + _links_logarithms(plan) * len(LOGARITHMS)
    term_bytes = 11 + 9 * plan.has_pairs + 2 * plan.has_widths + 2 * plan.uses("EQUAL_TRIANGLES")
    term_bytes += 8 * plan.is_wide + 3 * bool(plan.codes) + (len(plan.formulas) > 1)
    return 2 * words + plan.links_general * term_bytes * len(plan.terms)


def code_parts(plan: "LamdaPlan") -> Counter[str]:
    routes = ["quick"] * plan.has_quick + ["general"] * plan.links_general
    parts = Counter(routes)
    for route in routes:
        parts.update(f"{route} {formula.name.lower()}" for formula in plan.formulas)
        parts.update({f"{route} numbers": plan.has_numbers, f"{route} pairs": plan.has_pairs})
        parts[f"{route} extremes"] += plan.uses("GAUSSIAN") and not plan.is_product
        if plan.is_product:
            parts[f"{route} product"] += 1
            parts["second product"] += len(plan.formulas) * (plan.model.exigency < STRICTEST)
    overlaps = plan.uses("TRIANGULAR") or (plan.has_triangles and plan.links_general)
    parts.update({"product": plan.is_product, "overlap": overlaps, "logarithm": _links_logarithms(plan)})
    parts.update({"crisp": plan.uses("CRISP"), "gaussian": plan.uses("GAUSSIAN")})
    parts.update({"lessons": plan.is_teachable, "wide": plan.is_wide})
    parts["taught numbers"] += plan.is_teachable and plan.has_numbers
    parts["taught pairs"] += plan.is_teachable and plan.has_pairs
    parts["term loops"] += len(routes) * (len(plan.terms) > 1)
    parts["far frame"] += plan.links_general and len(plan.terms) > 10  # past the reach of one instruction
    parts["both routes"] += len(routes) - 1
    parts["given widths"] += plan.links_general and plan.takes_widths
    if plan.has_quick:
        parts["pruning"] += plan.prunes
        parts["inlined powers"] += (
            plan.inlines and plan.has_costs and not (plan.is_product or plan.has_general)
        )
        for placed in plan.terms:
            ends = 0 if placed.formula == Formula.QUALITATIVE else len(placed.term.features)
            parts["inlined position" if plan.inlines else "position"] += ends
            parts.update({"category": ends == 0, "span": ends == 2, "unrolled": placed.is_unrolled})
            parts["companion"] += len(placed.companions) * (ends == 1)
    return parts


def stack_bytes(plan: "LamdaPlan") -> int:
    """Never less than the deepest call takes."""
    quick = plan.has_quick * (60 + 2 * plan.sample_words)
    return max(quick, plan.links_general * (120 + (4 + 2 * plan.has_widths) * len(plan.terms)))


def _links_logarithms(plan: "LamdaPlan") -> bool:
    return plan.is_product or (plan.links_general and plan.uses("BINOMIAL"))
