"""Trees as rules, in the paper's words and the user's units."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN, Int16Array
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals.operation import Quantity
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.trees.tree import Clause
from fuzzynose.errors import InputError


@dataclass(frozen=True)
class Rule:
    """One leaf. It prints as "if R3 is low (under 8.2) and R7 is medium (3.1 to 4.5) then wine"."""

    tree: int
    label: str
    conditions: tuple[str, ...]
    share: float  # of the training rows that it covers, roughly
    clauses: dict[int, Clause]  # by feature

    def __str__(self) -> str:
        return (
            f"if {' and '.join(self.conditions)} then {self.label}"
            if self.conditions
            else f"always {self.label}"
        )


def rules_of(program: Program) -> list[Rule]:
    """Every rule: tree by tree, and in each the widest first."""
    return sorted(_rules(program, None), key=lambda rule: (rule.tree, -rule.share))


def rules_for(program: Program, features: Int16Array) -> list[Rule]:
    """The rule that each tree applies to one row of features, such as `model.predict(rows).features[-1]`."""
    return list(_rules(program, np.asarray(features).tolist()))


def _rules(program: Program, values: Sequence[int] | None) -> Iterator[Rule]:
    trees = program.classifier
    if not isinstance(trees, Trees):
        raise InputError(f"This is {trees.title}, which has no rules. For rules, train with --model fgdt.")
    quantities = program.feature_quantities
    for index, tree in enumerate(trees.trees):
        for node, share, clauses in tree.walk():
            if node < 0 and (values is None or all(clause.holds(values[f]) for f, clause in clauses.items())):
                conditions = (
                    condition
                    for feature, clause in clauses.items()
                    for condition in _phrases(clause, quantities[feature], trees.granules[feature].mean)
                )
                yield Rule(index, program.classes[~node], tuple(conditions), share, clauses)


def _phrases(clause: Clause, quantity: Quantity, mean: float) -> Iterator[str]:
    """A range is named for the side of the training mean that it lies on."""
    name, unit = quantity.name, f" {quantity.unit}".rstrip()
    if quantity.categories:
        codes = quantity.scale.encode(range(len(quantity.categories))).tolist()
        allowed = [word for word, code in zip(quantity.categories, codes, strict=True) if clause.holds(code)]
        yield f"{name} is {' or '.join(allowed) or 'a new category'}"
        return

    def number(integer: int) -> str:
        decimals = max(0, math.ceil(round(math.log10(quantity.scale.per_unit), 9)))
        return np.format_float_positional(float(quantity.scale.decode(integer)), decimals, trim="-")

    def span(low: int, high: int) -> str:
        return f"{number(low)}{unit}" if low == high else f"{number(low)} to {number(high)}{unit}"

    least, most = clause.least, clause.most
    if least > INT16_MIN and most < INT16_MAX:
        word = "fairly low" if most < mean else "fairly high" if least > mean else "medium"
        yield f"{name} is {word} ({span(least, most)})"
    elif most < INT16_MAX:
        yield f"{name} is {'low' if most < mean else 'not high'} (under {number(most + 1)}{unit})"
    elif least > INT16_MIN:
        yield f"{name} is {'high' if least > mean else 'not low'} ({number(least)}{unit} or more)"
    for low, high in clause.holes:
        yield f"{name} is not medium (outside {span(low, high)})"
