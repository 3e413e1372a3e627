"""What a LAMDA classifier takes on an AVR: classify, score and the three functions of teaching."""

from collections import Counter

from fuzzynose.codegen.costs import Usage
from fuzzynose.codegen.lamda.arithmetic import LOGARITHMS, OVERLAPS, POWERS, STRICTEST
from fuzzynose.codegen.lamda.formulas import Formula
from fuzzynose.codegen.lamda.layout import LamdaLayout
from fuzzynose.codegen.lamda.terms import takes_widths

_COSTS = Formula.BINOMIAL, Formula.GAUSSIAN
_TRIANGLES = Formula.TRIANGULAR, Formula.EQUAL_TRIANGLES
_INTERVALS = Formula.CRISP, *_TRIANGLES


def usage_of(layout: LamdaLayout) -> Usage:
    pieces = {f"lamda {name}": count for name, count in _code_pieces(layout).items()}
    return Usage({"flash": _table_bytes(layout), "stack": _stack_bytes(layout), **pieces})


def intervals_usage(layout: LamdaLayout) -> Usage:
    """What a call to NAME_classify_intervals adds: on the quick route, a second copy of it."""
    pieces = {
        "lamda intervals": 1,
        f"lamda intervals term for {layout.optimize}": len(layout.terms),
        "lamda intervals equal_triangles": layout.uses(Formula.EQUAL_TRIANGLES),
    }
    return Usage(pieces if len(layout.quick_routes) > 1 else {})


def _table_bytes(layout: LamdaLayout) -> int:
    words = layout.row_count * layout.row_words + len(layout.codes) + layout.uses(*_TRIANGLES) * len(OVERLAPS)
    words += (layout.uses(*_COSTS) or layout.connective == "probabilistic") * len(POWERS)
    words += _has_logarithms(layout) * len(LOGARITHMS)
    term_bytes = 11 + 9 * layout.has_pairs + 2 * layout.uses(*_INTERVALS) + 8 * layout.is_wide
    term_bytes += 2 * layout.uses(Formula.EQUAL_TRIANGLES) + 3 * bool(layout.codes)
    term_bytes += max(layout.counts.values()) < len(layout.terms)
    return 2 * words + layout.has_general * term_bytes * len(layout.terms)


def _code_pieces(layout: LamdaLayout) -> Counter[str]:
    formulas = [formula for formula in Formula if layout.uses(formula)]
    has_numbers, is_teachable = formulas != [Formula.QUALITATIVE], layout.lesson_slots > 0
    is_product, inlines = layout.connective == "probabilistic", layout.optimize == "speed"
    given_widths = takes_widths(layout.model_terms) and not layout.quick_routes
    routes = ["quick"] * bool(layout.quick_routes) + ["general"] * layout.has_general
    parts = Counter(routes)
    for route in routes:
        parts.update(f"{route} {formula.name.lower()}" for formula in formulas)
        parts.update({f"{route} numbers": has_numbers, f"{route} pairs": layout.has_pairs})
        parts[f"{route} extremes"] += layout.uses(Formula.GAUSSIAN) and not is_product
        if is_product:
            parts[f"{route} product"] += 1
            parts["second product"] += len(formulas) * (layout.exigency < STRICTEST)
    overlaps = layout.uses(Formula.TRIANGULAR) or (layout.uses(*_TRIANGLES) and given_widths)
    parts.update({"product": is_product, "overlap": overlaps, "logarithm": _has_logarithms(layout)})
    parts.update({"crisp": layout.uses(Formula.CRISP), "gaussian": layout.uses(Formula.GAUSSIAN)})
    parts.update({"lessons": is_teachable, "wide": layout.is_wide, "given widths": given_widths})
    parts["taught numbers"] += is_teachable and has_numbers
    parts["taught pairs"] += is_teachable and layout.has_pairs
    parts["term loops"] += len(routes) * (len(layout.terms) > 1)
    parts["far frame"] += layout.has_general and len(layout.terms) > 10  # past the reach of one instruction
    if layout.quick_routes:
        parts.update({"pruning": layout.prunes, "unrolled": len(layout.unrolled)})
        parts["inlined powers"] += inlines and layout.uses(*_COSTS) and not (is_product or layout.has_general)
        for slot in layout.quick_routes[0].slots:
            ends = 0 if slot.placed.formula == Formula.QUALITATIVE else len(slot.placed.term.features)
            parts["inlined position" if inlines else "position"] += ends
            parts.update({"category": ends == 0, "span": ends == 2})
            parts["companion"] += len(slot.companions) * (ends == 1)
    return parts


def _stack_bytes(layout: LamdaLayout) -> int:
    """With a margin over the deepest call that was measured in random models."""
    quick = 80 + 2 * layout.quick_routes[0].sample_words if layout.quick_routes else 0
    return max(quick, layout.has_general * (150 + (4 + 2 * layout.uses(*_INTERVALS)) * len(layout.terms)))


def _has_logarithms(layout: LamdaLayout) -> bool:
    return layout.connective == "probabilistic" or (layout.has_general and layout.uses(Formula.BINOMIAL))
