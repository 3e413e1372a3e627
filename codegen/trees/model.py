"""A granular tree or forest as the board runs it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from fuzzynose.codegen.classifier import Check, Classifier
from fuzzynose.codegen.integers import FULL_SCORE, INT16_MAX, INT16_MIN, Int16Array, Optimize
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.codegen.trees.granules import Granules, granulate
from fuzzynose.codegen.trees.plan import TreesPlan, plan_trees
from fuzzynose.codegen.trees.tree import Tree
from fuzzynose.codegen.trees.voting import Ballot
from fuzzynose.limits import MAX_CLASSES, MAX_FEATURES
from fuzzynose.text import counted

MAX_TREES = 255  # votes are counted in a byte
_GRANULE_POINTS = 12  # that `verify` tries across each feature's range, besides its ends and centres


class Trees(Classifier):
    """Each tree has one vote, and the lowest class wins a tie."""

    title = "a tree or forest"
    score_meaning = "share of the votes"
    protocol_code = 1
    has_rules = has_granules = True

    kind: Literal["trees"] = "trees"
    class_count: Annotated[int, Field(ge=1, le=MAX_CLASSES)]
    granules: Annotated[tuple[Granules, ...], Field(min_length=1, max_length=MAX_FEATURES)]
    trees: Annotated[tuple[Tree, ...], Field(min_length=1, max_length=MAX_TREES)]

    @model_validator(mode="after")
    def _check_indices(self) -> Self:
        if self.used_features[-1] >= self.feature_count:
            raise ValueError(f"a split reads feature {self.used_features[-1]} of {self.feature_count}")
        last_class = ~min(min(tree.children) for tree in self.trees)
        if last_class >= self.class_count:
            raise ValueError(f"a leaf votes for class {last_class} of {self.class_count}")
        return self

    @property
    def feature_count(self) -> int:
        return len(self.granules)

    @property
    def split_count(self) -> int:
        return sum(len(tree.feature) for tree in self.trees)

    @property
    def vote_score(self) -> int:
        """What one vote adds to a class's score."""
        return FULL_SCORE // len(self.trees)

    @property
    def is_vote(self) -> bool:
        return len(self.trees) > 1

    @property
    def summary(self) -> str:
        shape = "tree" if len(self.trees) == 1 else f"forest, {len(self.trees)} trees"
        return f"fuzzy granular {shape}, {counted(self.split_count, 'split')}"

    @property
    def used_features(self) -> tuple[int, ...]:
        """The features that some split reads, in order. With no split it is (0,), as C has no empty array."""
        return tuple(sorted(set().union(*(tree.feature for tree in self.trees)))) or (0,)

    def select(self, features: Sequence[int]) -> "Trees":
        position = {feature: index for index, feature in enumerate(features)}
        trees = tuple(
            tree.model_copy(update={"feature": tuple(position[feature] for feature in tree.feature)})
            for tree in self.trees
        )
        granules = tuple(self.granules[feature] for feature in features)
        return Trees(class_count=self.class_count, granules=granules, trees=trees)

    def first(self, count: int) -> "Trees":
        """The forest of the first `count` trees."""
        return Trees(class_count=self.class_count, granules=self.granules, trees=self.trees[:count])

    def classify(self, features: Int16Array) -> NDArray[np.uint8]:
        return self.score(features)[0]

    def score(
        self, features: Int16Array, lessons: Lessons | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
        """A class's score is its votes times `vote_score`."""
        if features.shape[1:] != (self.feature_count,):
            raise ValueError(f"expected rows of {self.feature_count} features, not {features.shape}")
        votes = self._ballot.count(features)
        nearest = votes.argmax(axis=1).astype(np.uint8)
        votes *= self.vote_score
        return nearest, votes

    def granulate(self, features: Int16Array) -> NDArray[np.uint8]:
        """The twin of NAME_granulate: low, medium and high for each feature in turn, 255 standing for 1."""
        return granulate(self.granules, features)

    def edge_cases(self, rng: np.random.Generator) -> Int16Array:
        """Rows that reach each split and lie on both sides of its thresholds, and rows at the extremes."""
        low, high = np.array([(one.low, one.high) for one in self.granules]).T
        ends = np.broadcast_arrays(INT16_MIN, low - 1, low, -1, 0, high, high + 1, INT16_MAX)
        extremes = np.clip(ends, INT16_MIN, INT16_MAX)
        rows = [*extremes, *rng.permuted(np.repeat(extremes, 2, axis=0), axis=0)]
        for tree in self.trees:
            # One base row a tree: neighbouring rows then differ little, and go quickly down a serial line.
            base = rng.integers(low, high + 1).astype(np.int16)
            for node, _, clauses in tree.walk():
                if node < 0:
                    continue
                row = base.copy()
                for feature, clause in clauses.items():
                    row[feature] = clause.nearest(int(row[feature]))
                for last_below in (tree.low[node] - 1, tree.high[node]):
                    for value in (last_below, last_below + 1) if INT16_MIN <= last_below < INT16_MAX else ():
                        rows.append(row.copy())
                        rows[-1][tree.feature[node]] = value
        return np.array(rows, dtype=np.int16)

    def own_checks(self, features: Int16Array) -> Iterator[Check]:
        low, mean, high = np.array([(each.low, each.mean, each.high) for each in self.granules]).T
        across = np.linspace(low - (high - low) / 4, high + (high - low) / 4, _GRANULE_POINTS)
        points = np.vstack([*np.broadcast_arrays(INT16_MIN, low, mean, high, INT16_MAX), across])
        values = points.clip(INT16_MIN, INT16_MAX).astype(np.int16)
        indices = np.tile(np.arange(self.feature_count, dtype=np.int16), len(values))
        results = dict(zip(("low", "medium", "high"), self.granulate(values).reshape(-1, 3).T, strict=True))
        yield Check("NAME_granulate", "GRANULATE", np.column_stack([indices, values.ravel()]), results)

    def plan(self, optimize: Optimize) -> TreesPlan:
        return plan_trees(self.trees, self.feature_count, self.class_count, optimize)

    @cached_property
    def _ballot(self) -> Ballot:
        return Ballot(self.trees, self.class_count)
