"""Builds a tree from the leaves up, rearranging what can be rearranged without changing a vote.

Neighbouring one-sided splits on one feature cut its range into pieces. Any order of asking finds the same
piece, so pieces with the same vote are joined, and the first question halves the training rows.
"""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN
from fuzzynose.codegen.trees.tree import Split, Tree


class Pieces(NamedTuple):
    """A subtree whose top is not yet made. With one piece, it is made already, or is a leaf."""

    children: list[int]
    rows: list[int]  # training rows in each piece; at least 1, which keeps the halving shallow
    feature: int = -1
    cuts: tuple[int, ...] = ()  # the greatest value of each piece but the last


class TreeBuilder:
    def __init__(self) -> None:
        self._splits: list[Split] = []

    def join(self, feature: int, low: int, high: int, inside: Pieces, outside: Pieces) -> Pieces:
        """The subtree that tests low <= feature <= high. Each child's cuts must lie within its own range."""
        if low == INT16_MIN:
            return self._abut(feature, inside, high, outside)
        if high == INT16_MAX:
            return self._abut(feature, outside, low - 1, inside)
        rows_inside, rows = sum(inside.rows), sum(inside.rows) + sum(outside.rows)
        children = self._make(inside), self._make(outside)
        if children[0] == children[1]:
            return Pieces([children[0]], [rows])
        return Pieces(
            [self._add(Split(feature, low, high, *children, round(100 * rows_inside / rows)))], [rows]
        )

    def finish(self, top: Pieces) -> Tree:
        return Tree.of(self._make(top), self._splits)

    def _abut(self, feature: int, below: Pieces, cut: int, above: Pieces) -> Pieces:
        if below.cuts and below.feature != feature:
            below = Pieces([self._make(below)], [sum(below.rows)])
        if above.cuts and above.feature != feature:
            above = Pieces([self._make(above)], [sum(above.rows)])
        if below.children[-1] != above.children[0]:
            cuts = (*below.cuts, cut, *above.cuts)
            return Pieces(below.children + above.children, below.rows + above.rows, feature, cuts)
        rows = [*below.rows[:-1], below.rows[-1] + above.rows[0], *above.rows[1:]]
        return Pieces(below.children + above.children[1:], rows, feature, below.cuts + above.cuts)

    def _make(self, pieces: Pieces) -> int:
        if not pieces.cuts:
            return pieces.children[0]
        return self._halve(pieces, [0, *accumulate(pieces.rows)], 0, len(pieces.children))

    def _halve(self, pieces: Pieces, before: list[int], start: int, end: int) -> int:
        """Makes pieces start..end - 1; `before` counts the rows ahead of each."""
        if end - start == 1:
            return pieces.children[start]
        half = (before[start] + before[end]) / 2
        middle = bisect_left(before, half, start + 1, end - 1)
        if middle > start + 1 and half - before[middle - 1] < before[middle] - half:
            middle -= 1
        below, above = self._halve(pieces, before, start, middle), self._halve(pieces, before, middle, end)
        percent = round(100 * (before[middle] - before[start]) / (before[end] - before[start]))
        return self._add(Split(pieces.feature, INT16_MIN, pieces.cuts[middle - 1], below, above, percent))

    def _add(self, split: Split) -> int:
        self._splits.append(split)
        return len(self._splits) - 1
