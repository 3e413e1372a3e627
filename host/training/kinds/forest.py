"""A forest of fuzzy granular trees."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from fuzzynose.codegen.trees.model import Trees
from fuzzynose.data.dataset import Dataset
from fuzzynose.estimators.trees.forest import FuzzyForestClassifier
from fuzzynose.text import counted
from fuzzynose.training.kinds.candidate import FeatureSets
from fuzzynose.training.kinds.fgdt import Fgdt, usual_leaves
from fuzzynose.training.settings import Settings

_TREES = 32
_FEWEST_TREES = 8  # under this, smaller trees serve better than fewer


@dataclass(frozen=True, kw_only=True)
class Forest(Fgdt):
    name = "forest"
    own_settings = ("max_leaves", "trees")
    most_rows = 16_000

    trees: int

    @classmethod
    def offered(cls, dataset: Dataset, settings: Settings, feature_sets: FeatureSets) -> Iterator[Self]:
        leaves = usual_leaves(dataset)
        shapes = [(_TREES, leaves), (_TREES // 2, 4 * leaves), (_TREES // 4, leaves)]
        names = feature_sets("activity", "levels", "two-speed", "departures") or feature_sets("raw")
        for rank, name in enumerate(names):
            for trees, most in shapes if rank == 0 else shapes[:1]:
                yield cls(features=name, leaves=settings.max_leaves or most, trees=settings.trees or trees)

    @property
    def shape(self) -> str:
        return f"{counted(self.trees, 'tree')} of {super().shape}"

    def estimator(self, seed: int) -> FuzzyForestClassifier:
        return FuzzyForestClassifier(
            self.trees, self.leaves, max_features=0.5, criterion="gini", random_state=seed
        )

    def shrunk(self, fitted: Trees, excess: Callable[[Trees], float], settings: Settings) -> Self | None:
        """Fewer trees, unless the user set their number; then fewer leaves."""
        if settings.trees is not None or self.trees <= _FEWEST_TREES or self.leaves == 2:
            return super().shrunk(fitted, excess, settings)
        counts = range(_FEWEST_TREES + 1, self.trees)
        fitting = bisect_left(counts, True, key=lambda count: excess(fitted.first(count)) > 1)
        return replace(self, trees=_FEWEST_TREES + fitting)


KIND = Forest
