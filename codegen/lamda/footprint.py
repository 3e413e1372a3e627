"""What a LAMDA classifier takes on an AVR: classify, score and the three functions of teaching."""

from collections import Counter

from fuzzynose.codegen.lamda.arithmetic import LOGARITHMS, OVERLAPS, POWERS, STRICTEST
from fuzzynose.codegen.lamda.formulas import Formula
from fuzzynose.codegen.lamda.layout import LamdaLayout
from fuzzynose.codegen.lamda.terms import takes_widths

_COSTS = Formula.BINOMIAL, Formula.GAUSSIAN
_TRIANGLES = Formula.TRIANGULAR, Formula.EQUAL_TRIANGLES
_INTERVALS = Formula.CRISP, *_TRIANGLES

# Bytes of each part: a least-squares fit to avr-gcc 5.4, -Os -flto, over 300 random models.
_PART_BYTES = {
    "category": 32,
    "companion": 12,
    "crisp": 153,
    "far frame": 76,
    "gaussian": 224,
    "general": 350,
    "general binomial": 393,
    "general crisp": 52,
    "general equal_triangles": 210,
    "general extremes": 188,
    "general numbers": 441,
    "general pairs": 212,
    "general product": 161,
    "general qualitative": 164,
    "general triangular": 114,
    "given widths": 18,
    "inlined position": 120,
    "inlined powers": 26,
    "lessons": 639,
    "logarithm": 180,
    "overlap": 262,
    "position": 44,
    "product": 50,
    "pruning": 100,
    "quick": 253,
    "quick binomial": 192,
    "quick crisp": 40,
    "quick equal_triangles": 111,
    "quick extremes": 153,
    "quick gaussian": 89,
    "quick numbers": 81,
    "quick pairs": 85,
    "quick product": 87,
    "quick qualitative": 142,
    "quick triangular": 140,
    "second product": 55,
    "span": 5,
    "taught numbers": 664,
    "taught pairs": 115,
    "term loops": 139,
    "unrolled": 134,
    "wide": 105,
}


def flash_bytes(layout: LamdaLayout) -> int:
    counts = code_parts(layout)
    return table_bytes(layout) + sum(size * counts[part] for part, size in _PART_BYTES.items())


def intervals_bytes(layout: LamdaLayout) -> int:
    """What a call to NAME_classify_intervals adds: on the quick route, a second copy of it."""
    if len(layout.quick_routes) < 2:
        return 0
    term_bytes = 115 if layout.optimize == "speed" else 70
    return 400 + len(layout.terms) * term_bytes + 800 * layout.uses(Formula.EQUAL_TRIANGLES)


def table_bytes(layout: LamdaLayout) -> int:
    words = layout.row_count * layout.row_words + len(layout.codes) + layout.uses(*_TRIANGLES) * len(OVERLAPS)
    words += (layout.uses(*_COSTS) or layout.connective == "probabilistic") * len(POWERS)
    words += _has_logarithms(layout) * len(LOGARITHMS)
    term_bytes = 11 + 9 * layout.has_pairs + 2 * layout.uses(*_INTERVALS) + 8 * layout.is_wide
    term_bytes += 2 * layout.uses(Formula.EQUAL_TRIANGLES) + 3 * bool(layout.codes)
    term_bytes += max(layout.counts.values()) < len(layout.terms)
    return 2 * words + layout.has_general * term_bytes * len(layout.terms)


def code_parts(layout: LamdaLayout) -> Counter[str]:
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


def stack_bytes(layout: LamdaLayout) -> int:
    """With a margin over the deepest call in those same models."""
    quick = 80 + 2 * layout.quick_routes[0].sample_words if layout.quick_routes else 0
    return max(quick, layout.has_general * (150 + (4 + 2 * layout.uses(*_INTERVALS)) * len(layout.terms)))


def _has_logarithms(layout: LamdaLayout) -> bool:
    return layout.connective == "probabilistic" or (layout.has_general and layout.uses(Formula.BINOMIAL))
