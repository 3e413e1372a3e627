"""What every kind of classifier provides, and how it declares what it can do."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.costs import Usage
from fuzzynose.codegen.integers import Int16Array, Optimize
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.schema import Frozen


class Plan(Protocol):
    """A classifier laid out for C: what `templates/<kind>/` reads as `plan`."""

    @property
    def usage(self) -> Usage:
        """All that a user's program links from the classifier, and the stack of its deepest function."""

    @property
    def verify_usage(self) -> Usage:
        """What only our firmware links, so that `verify` can reach it."""


@dataclass(frozen=True)
class Check:
    """Rows for some of a classifier's C functions, and what those must return."""

    function: str
    request: str  # the name of the protocol's request that calls it
    rows: Int16Array
    results: dict[str, NDArray[Any]]  # a value for each row, by its name
    scores: NDArray[np.uint16] | None = None


class Classifier(Frozen):
    """Also has `kind`, `feature_count` and `class_count`.

    `features` is rows x feature_count. Every int16 has a defined result, the same as in C.
    templates/KIND holds classifier.c.j2, declarations.h.j2 and report.html.j2. The last has the macro
    `profiles`, and `in_place_of_rules` unless it has rules.
    """

    title: ClassVar[str]  # for messages, such as "a tree or forest"
    score_meaning: ClassVar[str]  # for the header, such as "share of the votes"
    protocol_code: ClassVar[int]  # by which a board says what it holds; 0 is no model
    takes_missing: ClassVar[bool] = False  # whether a row that lacks some features is still scored
    is_teachable: ClassVar[bool] = False  # if so, it overrides all that concerns lessons
    has_rules: ClassVar[bool] = False  # it is a kind of Trees, which trees/rules.py puts into words
    has_granules: ClassVar[bool] = False  # and with them NAME_granulate
    is_all_tables: ClassVar[bool] = False  # so that all of a large one must lie within reach of flash reads

    @property
    @abstractmethod
    def summary(self) -> str:
        """A few words, such as "fuzzy granular tree, 31 splits"."""

    @property
    @abstractmethod
    def used_features(self) -> tuple[int, ...]:
        """Those that it reads, in order, and at least one."""

    @abstractmethod
    def select(self, features: Sequence[int]) -> Self:
        """The same classifier on rows that hold only `features`, which include `used_features`."""

    @abstractmethod
    def classify(self, features: Int16Array) -> NDArray[np.uint8]:
        """The twin of NAME_classify: the nearest class, the lowest index on a tie."""

    @abstractmethod
    def score(
        self, features: Int16Array, lessons: Lessons | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
        """The twin of NAME_score: the nearest class, and each class's score in 0..FULL_SCORE."""

    @abstractmethod
    def edge_cases(self, rng: np.random.Generator) -> Int16Array:
        """Feature rows on both sides of every threshold, at range ends and at overflow."""

    @abstractmethod
    def plan(self, optimize: Optimize) -> Plan: ...

    def own_checks(self, features: Int16Array) -> Iterator[Check]:
        """For `verify`, of the functions that only this kind has. `features` holds the edge cases."""
        yield from ()

    @property
    def least_score(self) -> int:
        """A row with no score this high is unknown."""
        return 0

    @property
    def is_vote(self) -> bool:
        """Whether its scores count several votes, so that a narrow lead is a sign of an unknown smell."""
        return False

    @property
    def takes_widths(self) -> bool:
        """Whether a row may bring half-widths of its own, through NAME_classify_intervals."""
        return False

    @property
    def no_lessons(self) -> Lessons | None:
        """Its room for lessons, empty; None if it cannot be taught."""
        return None

    def with_room_for(self, lessons: int) -> Self:
        return self

    def folded(self, lessons: Lessons, order: Sequence[int] | None = None) -> Self:
        """A classifier that scores as this one does with `lessons`. Its class i is class `order[i]` here."""
        raise TypeError(f"{self.title} cannot be taught")
