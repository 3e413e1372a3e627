"""The speed layout: each tree as nested comparisons."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN
from fuzzynose.codegen.trees.tree import Split, Tree

# An AVR function has registers for this many features before it must save any.
VARIABLES = "abcd"
NEAR_FEATURES = 32  # what an AVR reaches from a pointer in one instruction
_COLD_WEIGHT = 0.01  # what a saved load is worth in flash, beside the share of rows that it saves time for
_HOT_SHARE = 0.02  # a leaf that takes this share of the rows is worth two bytes for a return of its own
_NEAR_SPLITS = 11  # about what an AVR's short branch can cross
_JUMP_REACH = 4096  # bytes, for its short jump
_FREE_DEPTH = 8


class Line(NamedTuple):
    """`load` a feature; `open` a block, or `close` it; `return` a class, or `goto` its shared return.

    Where there is a variable, all but a load depend on `least <= variable <= most`, or on its opposite.
    """

    kind: Literal["load", "open", "close", "return", "goto"]
    depth: int
    number: int = 0  # the feature or the class
    variable: str = ""
    least: int = INT16_MIN
    most: int = INT16_MAX
    opposite: bool = False


@dataclass(frozen=True)
class Branches:
    lines: list[Line]
    flash_bytes: int  # by counting the AVR instructions that each line becomes

    @property
    def variables(self) -> list[str]:
        return sorted({line.variable for line in self.lines if line.kind == "load"})

    @property
    def shared_returns(self) -> list[int]:
        return sorted({line.number for line in self.lines if line.kind == "goto"})


class _Visit(NamedTuple):
    node: int
    share: float  # of the training rows
    depth: int
    held: dict[int, str]  # the variable that holds each feature


def lay_out_branches(tree: Tree, is_alone: bool) -> Branches:
    splits = tree.splits
    sizes, demand = _sizes(splits), _demand(tree)
    lines: list[Line] = []
    flash = 0

    def leaf(share: float) -> Literal["return", "goto"]:
        return "return" if is_alone and share >= _HOT_SHARE else "goto"

    pending: list[Line | _Visit] = [_Visit(tree.root, 1.0, 0, {})]
    while pending:
        task = pending.pop()
        if isinstance(task, Line):
            lines.append(task)
            continue
        node, share, depth, held = task
        if node < 0:
            lines.append(Line(leaf(share), depth, ~node))
            flash += 2
            continue

        split, wanted = splits[node], demand[node]
        held = {feature: variable for feature, variable in held.items() if feature in wanted}
        if split.feature not in held:
            free = [variable for variable in VARIABLES if variable not in held.values()]
            held[split.feature] = free[0] if free else held.pop(min(held, key=wanted.__getitem__))
            lines.append(Line("load", depth, split.feature, held[split.feature]))
            flash += _load_bytes(split.feature)
        is_inside = _nests_inside(split, sizes, depth)
        nested, following = (split.inside, split.outside) if is_inside else (split.outside, split.inside)
        nested_share = share * (split.share_inside if is_inside else 1 - split.share_inside)
        condition = (held[split.feature], split.low, split.high, not is_inside)
        pending.append(_Visit(following, share - nested_share, depth, held))
        if nested < 0:
            lines.append(Line(leaf(nested_share), depth, ~nested, *condition))
        else:
            lines.append(Line("open", depth, 0, *condition))
            pending += [Line("close", depth), _Visit(nested, nested_share, depth + 1, held)]
        read_again = any(child >= 0 and split.feature in demand[child] for child in (nested, following))
        flash += _test_bytes(split, read_again) + 2 * (nested < 0 or sizes[nested] > _NEAR_SPLITS)

    far_leaves = (len(splits) + 1) * max(0, flash - _JUMP_REACH) // flash
    classes = len({child for child in tree.children if child < 0})
    return Branches(lines, flash + 2 * far_leaves + 4 * classes)


def _nests_inside(split: Split, sizes: dict[int, int], depth: int) -> bool:
    """Whether the inside child is the one to fall through to, while the other is jumped to.

    That is the likelier child, unless only the smaller one can be crossed by a short branch. Past a few
    levels it is always the smaller, which bounds the nesting by the logarithm of the tree's size.
    """
    inside, outside = sizes.get(split.inside, 0), sizes.get(split.outside, 0)
    if inside == outside or (
        depth < _FREE_DEPTH and (inside > _NEAR_SPLITS) == (outside > _NEAR_SPLITS) and inside and outside
    ):
        return split.share_inside >= 0.5
    return inside < outside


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
        worth = {split.feature: share + _COLD_WEIGHT}
        for child in (split.inside, split.outside):
            for feature, more in demand[child].items() if child >= 0 else ():
                worth[feature] = worth.get(feature, 0) + more
        demand.append(worth)
    return demand


def _load_bytes(feature: int) -> int:
    return 4 if feature < NEAR_FEATURES else 10


def _test_bytes(split: Split, read_again: bool) -> int:
    if split.is_band:
        return 10 + 2 * read_again
    threshold = split.low if split.high == INT16_MAX else split.high + 1
    return 6 + 2 * (read_again and not 0 <= threshold < 256)
