"""The speed layout: each tree as nested comparisons."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN
from fuzzynose.codegen.trees.tree import Split, Tree

# An AVR function has registers for this many features before it must save any.
VARIABLES = "abcd"
_COLD_WEIGHT = 0.01  # what a saved load is worth in flash, beside the share of rows that it saves time for
_BRANCH_REACH, _JUMP_REACH = 126, 4096  # bytes that an AVR's one-word branch and jump can cross


class Line(NamedTuple):
    """`load` a feature; `open` a block under a condition; `close` it; or `vote`, if there is a condition under it."""

    kind: Literal["load", "open", "close", "vote"]
    depth: int
    variable: str = ""
    number: int = 0  # the feature to load, or the class to vote for
    least: int = INT16_MIN  # the condition: least <= variable <= most, or its opposite
    most: int = INT16_MAX
    opposite: bool = False


@dataclass(frozen=True)
class Branches:
    lines: list[Line]
    variables: list[str]
    classes: list[int]
    flash_bytes: int


def lay_out_branches(tree: Tree) -> Branches:
    """The smaller child is nested and the larger follows it, so jumps are short and blocks at most log2(n) deep."""
    splits = tree.splits
    sizes = _sizes(splits)
    demand = _demand(tree)
    lines: list[Line] = []
    flash = 0
    pending: list[Line | tuple[int, int, dict[int, str]]] = [(tree.root, 0, {})]
    while pending:
        task = pending.pop()
        if isinstance(task, Line):
            lines.append(task)
            continue
        node, depth, held = task
        if node < 0:
            lines.append(Line("vote", depth, number=~node))
            flash += 2
            continue

        split, wanted = splits[node], demand[node]
        held = {feature: variable for feature, variable in held.items() if feature in wanted}
        if split.feature not in held:
            free = [variable for variable in VARIABLES if variable not in held.values()]
            held[split.feature] = free[0] if free else held.pop(min(held, key=wanted.__getitem__))
            lines.append(Line("load", depth, held[split.feature], split.feature))
            flash += _load_bytes(split.feature)
        nested, following = sorted((split.inside, split.outside), key=lambda child: sizes.get(child, 0))
        condition = (split.low, split.high, nested != split.inside)
        pending.append((following, depth, held))
        if nested < 0:
            lines.append(Line("vote", depth, held[split.feature], ~nested, *condition))
        else:
            lines.append(Line("open", depth, held[split.feature], 0, *condition))
            pending += [Line("close", depth), (nested, depth + 1, held)]
        read_again = any(child >= 0 and split.feature in demand[child] for child in (nested, following))
        flash += _test_bytes(split, read_again) + 2 * (nested < 0 or 11 * sizes[nested] > _BRANCH_REACH)

    classes = sorted({~child for child in tree.children if child < 0})
    far_votes = (len(splits) + 1) * max(0, flash - _JUMP_REACH) // flash
    variables = sorted({line.variable for line in lines if line.kind == "load"})
    return Branches(lines, variables, classes, flash + 2 * far_votes + 4 * len(classes))


def _sizes(splits: list[Split]) -> dict[int, int]:
    """The splits in each subtree."""
    sizes: dict[int, int] = {}
    for node, split in enumerate(splits):
        sizes[node] = 1 + sizes.get(split.inside, 0) + sizes.get(split.outside, 0)
    return sizes


def _demand(tree: Tree) -> list[dict[int, float]]:
    """For each subtree, what it is worth to have each feature in a variable."""
    demand: list[dict[int, float]] = []
    for split, share in zip(tree.splits, tree.shares, strict=True):
        worth = Counter({split.feature: share + _COLD_WEIGHT})
        for child in (split.inside, split.outside):
            if child >= 0:
                worth.update(demand[child])
        demand.append(worth)
    return demand


def _load_bytes(feature: int) -> int:
    """An AVR reaches 64 bytes from a pointer in one instruction."""
    return 4 if feature < 32 else 10


def _test_bytes(split: Split, read_again: bool) -> int:
    if split.is_band:
        return 10 + 2 * read_again
    threshold = split.low if split.high == INT16_MAX else split.high + 1
    return 6 + 2 * (read_again and not 0 <= threshold < 256)
