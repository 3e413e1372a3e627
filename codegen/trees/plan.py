"""Lays trees out for C, and estimates what that takes on an AVR."""

from collections.abc import Sequence
from dataclasses import dataclass

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.trees.branches import NEAR_FEATURES, Branches, lay_out_branches
from fuzzynose.codegen.trees.table import AVR_ARRAY_BYTES, Table, pack
from fuzzynose.codegen.trees.tree import Tree

_FEW_CLASSES = 8  # up to here, each class has code of its own to count a vote, which needs no indexing

# Bytes of flash, as avr-gcc 5.4 -Os builds the templates.
_GRANULATING, _PER_FEATURE = 366, 10
_SCORING_A_TREE, _SCORING_A_FOREST = 60, 200
_WALKING, _FAR_LINKS, _STOPPING_EARLY = 100, 24, 100
_STACK = 26


@dataclass(frozen=True)
class TreesPlan:
    """A table too large for an AVR comes with branches as well, which an AVR then uses."""

    table: Table | None
    branches: list[Branches]
    counts_by_class: bool
    winning_votes: list[int]  # that no other class can beat; half is enough for class 0, which wins ties
    has_far_features: bool
    flash_bytes: int
    stack_bytes: int
    verify_bytes: int = 0


def plan_trees(trees: Sequence[Tree], feature_count: int, class_count: int, optimize: Optimize) -> TreesPlan:
    # A vote stops once it is decided, so the quickest trees go first.
    trees = sorted(trees, key=lambda tree: sum(tree.shares))
    is_forest, counts_by_class = len(trees) > 1, class_count <= _FEW_CLASSES
    table = pack(trees, feature_count, class_count) if optimize == "size" else None
    flash = (
        _GRANULATING + _PER_FEATURE * feature_count + (_SCORING_A_FOREST if is_forest else _SCORING_A_TREE)
    )
    if table and table.size <= AVR_ARRAY_BYTES:
        branches = []
        flash += table.size + _WALKING + _FAR_LINKS * bool(table.format.far_bytes)
        flash += (_STOPPING_EARLY + 2 * len(trees)) * is_forest
    else:
        branches = [lay_out_branches(tree, is_alone=not is_forest) for tree in trees]
        flash += sum(tree.flash_bytes for tree in branches)
        if is_forest:
            flash += sum(_counting_bytes(tree, counts_by_class) for tree in branches)
    stack = _STACK + class_count * is_forest
    winning = [(len(trees) + 1) // 2] + [len(trees) // 2 + 1] * (class_count - 1)
    return TreesPlan(table, branches, counts_by_class, winning, feature_count > NEAR_FEATURES, flash, stack)


def _counting_bytes(tree: Branches, counts_by_class: bool) -> int:
    return max(6, 18 * len(tree.shared_returns) - 24) if counts_by_class else 8
