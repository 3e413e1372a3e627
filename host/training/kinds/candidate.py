"""What every kind of model provides to the search. A kind is a subclass of Candidate."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.classifier import Classifier
from fuzzynose.codegen.classifiers import AnyClassifier
from fuzzynose.codegen.integers import Int16Array, Scale
from fuzzynose.data.dataset import Dataset
from fuzzynose.errors import InputError
from fuzzynose.training.choices import FeatureChoice
from fuzzynose.training.settings import Settings


class NothingToLearn(InputError):
    """No training row has both a label and its inputs."""


@dataclass(frozen=True)
class Examples:
    """Training rows, as the features that the board computes."""

    table: Int16Array  # MISSING where a feature's input is
    scales: list[Scale]
    labels: NDArray[np.int16]
    weights: NDArray[np.float64]
    is_carried: NDArray[np.bool_]  # a copy of a row, with the smell before it still in the running features

    def __getitem__(self, rows: NDArray[Any]) -> Self:
        parts: dict[str, Any] = {name: part[rows] for name, part in vars(self).items() if name != "scales"}
        return replace(self, **parts)


class FeatureSets(Protocol):
    def __call__(self, *wanted: FeatureChoice) -> list[FeatureChoice]:
        """Those of `wanted` that suit the data; or the one that the user chose."""


@dataclass(frozen=True, kw_only=True)
class Candidate(ABC):
    name: ClassVar[str]  # for --model
    classifier: ClassVar[type[Classifier]]  # which declares what it can do
    own_settings: ClassVar[
        tuple[str, ...]
    ] = ()  # fields of Settings; giving one rules out the kinds without it

    features: FeatureChoice
    smoothing: int = 0

    @classmethod
    @abstractmethod
    def offered(cls, dataset: Dataset, settings: Settings, feature_sets: FeatureSets) -> Iterator[Self]:
        """The likeliest first."""

    @property
    @abstractmethod
    def shape(self) -> str:
        """A few words, such as "up to 32 leaves"."""

    @abstractmethod
    def fit(self, examples: Examples, seed: int) -> tuple[AnyClassifier, NDArray[np.int16]]:
        """The integer classifier, and the label of each of its classes. May raise NothingToLearn."""

    def shrunk(self, fitted: Any, excess: Callable[[Any], float], settings: Settings) -> Self | None:
        """What to try when `fitted` is too large; None to give up.

        `excess` gives the memory that a classifier needs, over what there is.
        """
        return None

    @property
    def description(self) -> str:
        smoothed = f", smoothed over {1 << self.smoothing} rows" if self.smoothing else ""
        return f"{self.name} ({self.shape}) on {self.features} features{smoothed}"
