"""What the pipeline asks of a classifier. `trees.Trees` and `lamda.Lamda` both provide it."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array, Optimize


class Plan(Protocol):
    """A classifier laid out for C: what `templates/<kind>/` reads as `plan`."""

    @property
    def flash_bytes(self) -> int:
        """Estimated AVR flash of everything that the firmware links from the classifier."""

    @property
    def stack_bytes(self) -> int:
        """Estimated AVR stack of its deepest function."""


class Classifier(Protocol):
    """`features` is rows x feature_count. Every int16 has a defined result, the same as in C."""

    @property
    def feature_count(self) -> int: ...

    @property
    def class_count(self) -> int: ...

    @property
    def summary(self) -> str:
        """A few words, such as "fuzzy granular tree, 31 splits"."""

    def classify(self, features: Int16Array) -> NDArray[np.uint8]:
        """The twin of NAME_classify: the nearest class, the lowest index on a tie."""

    def score(self, features: Int16Array) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
        """The twin of NAME_score: the nearest class, and each class's score in 0..FULL_SCORE."""

    def edge_cases(self, rng: np.random.Generator) -> Int16Array:
        """Feature rows on both sides of every threshold, at range ends and at overflow."""

    def plan(self, optimize: Optimize) -> Plan: ...
