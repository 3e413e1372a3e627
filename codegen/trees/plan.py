"""Lays trees out for C, and estimates what that takes on an AVR."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fuzzynose.codegen.costs import Usage
from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.trees.branches import NEAR_FEATURES, Branches, lay_out_branches
from fuzzynose.codegen.trees.table import AVR_ARRAY_BYTES, Table, pack
from fuzzynose.codegen.trees.tree import Tree

_FEW_CLASSES = 8  # up to here, each class has code of its own to count a vote, which needs no indexing
_STACK_BYTES = 26


@dataclass(frozen=True)
class TreesPlan:
    """A table too large for an AVR comes with branches as well, which an AVR then uses."""

    table: Table | None
    branches: list[Branches]
    counts_by_class: bool
    winning_votes: list[int]  # that no other class can beat; half is enough for class 0, which wins ties
    has_far_features: bool
    usage: Usage
    verify_usage: Usage = field(default_factory=Usage)


def plan_trees(trees: Sequence[Tree], feature_count: int, class_count: int, optimize: Optimize) -> TreesPlan:
    # A vote stops once it is decided, so the quickest trees go first.
    trees = sorted(trees, key=lambda tree: sum(tree.shares))
    is_forest, counts_by_class = len(trees) > 1, class_count <= _FEW_CLASSES
    table = pack(trees, feature_count, class_count) if optimize == "size" else None
    usage = Usage(
        {"trees granulated feature": feature_count, "stack": _STACK_BYTES + class_count * is_forest}
    )
    usage["trees forest" if is_forest else "trees tree"] += 1
    if table and table.size <= AVR_ARRAY_BYTES:
        branches = []
        usage.update({"flash": table.size + 2 * len(trees) * is_forest, "trees walk": 1})
        usage.update({"trees far links": bool(table.format.far_bytes), "trees early stop": is_forest})
    else:
        branches = [lay_out_branches(tree, is_alone=not is_forest) for tree in trees]
        usage["flash"] += sum(tree.flash_bytes for tree in branches)
        for tree in branches if is_forest else ():
            usage["trees vote by class" if counts_by_class else "trees vote by index"] += 1
            usage["trees vote for a third class"] += max(len(tree.shared_returns) - 2, 0) * counts_by_class
    winning = [(len(trees) + 1) // 2] + [len(trees) // 2 + 1] * (class_count - 1)
    return TreesPlan(table, branches, counts_by_class, winning, feature_count > NEAR_FEATURES, usage)
