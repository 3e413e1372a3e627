"""Trees as rules, in the paper's words and the user's units."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN, Int16Array
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.quantities import Quantity
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.trees.tree import Split
from fuzzynose.errors import InputError


@dataclass(frozen=True)
class Clause:
    """least <= feature <= most, and outside each hole; in the feature's integers."""

    least: int = INT16_MIN
    most: int = INT16_MAX
    holes: tuple[tuple[int, int], ...] = ()

    def after(self, split: Split, is_inside: bool) -> "Clause":
        if is_inside:
            return self._within(max(self.least, split.low), min(self.most, split.high))
        return replace(self, holes=(*self.holes, (split.low, split.high)))._within(self.least, self.most)

    def holds(self, value: int) -> bool:
        return self.least <= value <= self.most and not any(low <= value <= high for low, high in self.holes)

    def _within(self, least: int, most: int) -> "Clause":
        """Holes that touch each other are joined, and those that touch an end move it."""
        holes: list[tuple[int, int]] = []
        for low, high in sorted(self.holes):
            if low <= least:
                least = max(least, high + 1)
            elif holes and low <= holes[-1][1] + 1:
                holes[-1] = (holes[-1][0], max(holes[-1][1], high))
            else:
                holes.append((low, high))
        while holes and holes[-1][1] >= most:
            most = min(most, holes.pop()[0] - 1)
        return Clause(least, most, tuple(holes))


@dataclass(frozen=True)
class Rule:
    """One leaf. Its text is, for example, "if R3 is low (under 8.2) and R7 is medium (3.1 to 4.5) then wine"."""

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
        raise InputError("A LAMDA model has prototypes, not rules. For rules, train with --model fgdt.")
    quantities = program.feature_quantities
    for index, tree in enumerate(trees.trees):
        splits = tree.splits
        pending: list[tuple[int, float, dict[int, Clause]]] = [(tree.root, 1.0, {})]
        while pending:
            node, share, clauses = pending.pop()
            if node < 0:
                conditions = (
                    condition
                    for feature, clause in clauses.items()
                    for condition in _phrases(clause, quantities[feature], trees.granules[feature].mean)
                )
                yield Rule(index, program.classes[~node], tuple(conditions), share, clauses)
                continue
            split = splits[node]
            for child, part, is_inside in (
                (split.inside, split.share_inside, True),
                (split.outside, 1 - split.share_inside, False),
            ):
                clause = clauses.get(split.feature, Clause()).after(split, is_inside)
                if clause.least <= clause.most and (values is None or clause.holds(values[split.feature])):
                    pending.append((child, share * part, {**clauses, split.feature: clause}))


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
        return np.format_float_positional(quantity.scale.decode(integer), decimals, trim="-")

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
