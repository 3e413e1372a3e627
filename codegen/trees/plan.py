"""Lays trees out for C."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.trees.granules import BELL

if TYPE_CHECKING:
    from fuzzynose.codegen.trees.model import Trees


@dataclass(frozen=True)
class TreesPlan:
    flash_bytes: int
    stack_bytes: int
    bell: tuple[int, ...] = BELL


def plan_trees(trees: "Trees", optimize: Optimize) -> TreesPlan:
    per_split = 14 if optimize == "speed" else 4
    return TreesPlan(600 + 10 * trees.feature_count + per_split * trees.split_count, 24 + trees.class_count)
