"""One tree of integer range tests."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN, Int16, UInt8
from fuzzynose.schema import Frozen

ANY_VALUE = (INT16_MIN, INT16_MAX)


class Split(NamedTuple):
    """Goes to `inside` if low <= features[feature] <= high, and otherwise to `outside`.

    A child is the index of an earlier split or, when negative, a vote for the class ~child.
    """

    feature: int
    low: int
    high: int
    inside: int
    outside: int
    percent_inside: int  # of the training rows that came here; it steers the layout, never a result

    @property
    def is_band(self) -> bool:
        return self.low > INT16_MIN and self.high < INT16_MAX

    @property
    def share_inside(self) -> float:
        """Never 0 or 1, since some rows went each way."""
        return min(max(self.percent_inside, 0.25), 99.75) / 100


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

    def nearest(self, value: int) -> int:
        """`value` if it holds, or else one close to it that does."""
        value = min(max(value, self.least), self.most)
        return next((high + 1 for low, high in self.holes if low <= value <= high), value)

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


class Tree(Frozen):
    """The columns of `Split`, children before their parents."""

    root: int
    feature: tuple[UInt8, ...] = ()
    low: tuple[Int16, ...] = ()
    high: tuple[Int16, ...] = ()
    inside: tuple[int, ...] = ()
    outside: tuple[int, ...] = ()
    percent_inside: tuple[Annotated[int, Field(ge=0, le=100)], ...] = ()

    @classmethod
    def of(cls, root: int, splits: list[Split]) -> Self:
        return cls(root=root, **dict(zip(Split._fields, zip(*splits, strict=True), strict=False)))

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if len({len(column) for column in self.columns}) > 1:
            raise ValueError("a tree's columns differ in length")
        if sorted(child for child in self.children if child >= 0) != list(range(len(self.feature))):
            raise ValueError("every split must be the root or the child of exactly one other split")
        if any(max(pair) >= index for index, pair in enumerate(zip(self.inside, self.outside, strict=True))):
            raise ValueError("a split must come after its children")
        if any(map(int.__gt__, self.low, self.high)) or ANY_VALUE in zip(self.low, self.high, strict=True):
            raise ValueError("a split's range holds no value, or every value")
        return self

    @property
    def columns(self) -> tuple[tuple[int, ...], ...]:
        return self.feature, self.low, self.high, self.inside, self.outside, self.percent_inside

    @property
    def children(self) -> tuple[int, ...]:
        return self.root, *self.inside, *self.outside

    @property
    def splits(self) -> list[Split]:
        return list(map(Split._make, zip(*self.columns, strict=True)))

    @property
    def shares(self) -> list[float]:
        """The rough share of the training rows that came to each split. They add up to the mean depth."""
        shares = [1.0] * len(self.feature)
        for node, split in reversed(list(enumerate(self.splits))):
            for child, part in ((split.inside, split.share_inside), (split.outside, 1 - split.share_inside)):
                if child >= 0:
                    shares[child] = shares[node] * part
        return shares

    def walk(self) -> Iterator[tuple[int, float, dict[int, Clause]]]:
        """Each split and leaf that some input reaches, its share of the rows, and what those inputs are."""
        splits = self.splits
        pending: list[tuple[int, float, dict[int, Clause]]] = [(self.root, 1.0, {})]
        while pending:
            node, share, clauses = visit = pending.pop()
            yield visit
            if node < 0:
                continue
            split = splits[node]
            for child, part, is_inside in (
                (split.inside, split.share_inside, True),
                (split.outside, 1 - split.share_inside, False),
            ):
                clause = clauses.get(split.feature, Clause()).after(split, is_inside)
                if clause.least <= clause.most:
                    pending.append((child, share * part, {**clauses, split.feature: clause}))
