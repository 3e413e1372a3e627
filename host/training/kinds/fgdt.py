"""One fuzzy granular decision tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import MISSING, Scale
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.data.dataset import Dataset
from fuzzynose.estimators.trees.fgdt import FGDTClassifier
from fuzzynose.estimators.trees.forest import FuzzyForestClassifier
from fuzzynose.training.kinds.candidate import Candidate, Examples, FeatureSets, NothingToLearn
from fuzzynose.training.settings import Settings
from fuzzynose.training.stream import sample


@dataclass(frozen=True, kw_only=True)
class Fgdt(Candidate):
    name = "fgdt"
    classifier = Trees
    own_settings: ClassVar[tuple[str, ...]] = ("max_leaves",)
    most_rows: ClassVar[int] = 100_000

    leaves: int

    @classmethod
    def offered(cls, dataset: Dataset, settings: Settings, feature_sets: FeatureSets) -> Iterator[Self]:
        """Trying each size on held-out recordings is the paper's pruning."""
        for name in feature_sets("activity", "raw"):
            few = (0.5, 4) if name == "raw" else (0.5,)
            for size in few if settings.model == "auto" else (1, 0.125, 0.25, 0.5, 2, 4, 16):
                yield cls(features=name, leaves=settings.max_leaves or int(size * usual_leaves(dataset)))

    @property
    def shape(self) -> str:
        return f"up to {self.leaves} leaves"

    def estimator(self, seed: int) -> FGDTClassifier | FuzzyForestClassifier:
        return FGDTClassifier(self.leaves, random_state=seed)

    def fit(self, examples: Examples, seed: int) -> tuple[Trees, NDArray[np.int16]]:
        whole = np.flatnonzero((examples.table != MISSING).all(axis=1))
        if not len(whole):
            raise NothingToLearn("No labelled row has every input. Use --model lamda, or choose --columns.")
        rows = examples[whole[sample(examples.labels[whole], self.most_rows, seed)]]
        fitted = self.estimator(seed).fit(rows.table.astype(np.float64), rows.labels, rows.weights)
        return fitted.lower([Scale()] * len(rows.scales)), fitted.classes_

    def shrunk(self, fitted: Trees, excess: Callable[[Trees], float], settings: Settings) -> Self | None:
        if self.leaves == 2:
            return None
        grown = min(fitted.split_count // len(fitted.trees) + 1, self.leaves)
        return replace(self, leaves=max(int(grown / max(excess(fitted), 1.15)), 2))


def usual_leaves(dataset: Dataset) -> int:
    return max(32, 5 * len(dataset.classes) // 2)


KIND = Fgdt
