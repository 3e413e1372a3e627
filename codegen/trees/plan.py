"""Lays trees out for C."""

from collections.abc import Sequence
from dataclasses import dataclass

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.trees.branches import Branches, lay_out_branches
from fuzzynose.codegen.trees.granules import BELL
from fuzzynose.codegen.trees.table import AVR_ARRAY_BYTES, Table, pack
from fuzzynose.codegen.trees.tree import Tree


@dataclass(frozen=True)
class TreesPlan:
    """A table too large for an AVR comes with branches as well, which an AVR then uses."""

    table: Table | None
    branches: list[Branches]
    flash_bytes: int
    stack_bytes: int
    bell: tuple[int, ...] = BELL


def plan_trees(trees: Sequence[Tree], feature_count: int, class_count: int, optimize: Optimize) -> TreesPlan:
    # A vote stops at a majority, so the quickest trees go first.
    trees = sorted(trees, key=lambda tree: sum(tree.shares))
    table = pack(trees, feature_count, class_count) if optimize == "size" else None
    if table and table.size <= AVR_ARRAY_BYTES:
        branches, walking = [], table.flash_bytes
    else:
        branches = [lay_out_branches(tree, len(trees) == 1) for tree in trees]
        walking = sum(tree.flash_bytes + 24 for tree in branches)
    is_forest = len(trees) > 1
    voting = 250 if is_forest else 60
    granulating = 330 + 10 * feature_count
    return TreesPlan(table, branches, walking + voting + granulating, 24 + class_count * is_forest)
