"""One tree of integer range tests."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN, Int16, UInt8
from fuzzynose.schema import Frozen

Bounds = dict[int, tuple[int, int]]  # what is known of features at a node: their least and greatest values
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

    def narrow(self, bounds: Bounds) -> tuple[Bounds, Bounds]:
        """What is known in the inside child and in the outside one."""
        least, most = bounds.get(self.feature, ANY_VALUE)
        inside = (max(least, self.low), min(most, self.high))
        outside = (
            max(least, self.high + 1) if self.low <= least else least,
            min(most, self.low - 1) if self.high >= most else most,
        )
        return {**bounds, self.feature: inside}, {**bounds, self.feature: outside}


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

    def walk(self) -> Iterator[tuple[Split, Bounds]]:
        """Every split, parents first, with what its ancestors have established."""
        splits = self.splits
        pending: list[tuple[int, Bounds]] = [(self.root, {})]
        while pending:
            node, bounds = pending.pop()
            if node >= 0:
                split = splits[node]
                yield split, bounds
                pending += zip((split.inside, split.outside), split.narrow(bounds), strict=True)
