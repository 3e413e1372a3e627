"""LAMDA as an integer program."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator

from fuzzynose.codegen.classifier import Check, Classifier
from fuzzynose.codegen.costs import Footprint
from fuzzynose.codegen.integers import FULL_SCORE, Int16Array, Optimize, UInt8, UInt16
from fuzzynose.codegen.lamda.adequacy import Connective
from fuzzynose.codegen.lamda.edges import edge_rows
from fuzzynose.codegen.lamda.plan import LamdaPlan
from fuzzynose.codegen.lamda.scoring import score_rows
from fuzzynose.codegen.lamda.teaching import taught_term
from fuzzynose.codegen.lamda.terms import NumericTerm, Term, takes_widths
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_FEATURES

_INTERVAL_ROWS = 256


class Lamda(Classifier):
    """Scores are global adequacies. MISSING leaves a feature out; with none left, every score is 0."""

    title = "a LAMDA model"
    score_meaning = "global adequacy"
    protocol_code = 2
    takes_missing = is_teachable = is_all_tables = True

    kind: Literal["lamda"] = "lamda"
    feature_count: Annotated[int, Field(ge=1, le=MAX_FEATURES)]
    class_count: Annotated[int, Field(ge=1, le=MAX_CLASSES)]
    connective: Connective
    exigency: UInt16  # in 65535ths
    limit: Annotated[int, Field(ge=0, le=FULL_SCORE)] = 0  # a sample with no score this high is unknown
    lesson_slots: UInt8 = 0  # classes that a board can be taught, new or adjusted
    terms: Annotated[tuple[Term, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _check_terms(self) -> Self:
        used = [feature for term in self.terms for feature in term.features]
        if len(set(used)) != len(used) or max(used) >= self.feature_count:
            raise ValueError(f"each term needs features of its own, under {self.feature_count}")
        for term in self.terms:
            if term.row_count != self.class_count + 1:
                raise ValueError("each term needs a prototype for each class, and a pooled one")
            if term.tally and (len(term.tally.weights) != self.class_count or not any(term.tally.weights)):
                raise ValueError("a tally needs rows, and a weight for each class")
        return self

    @property
    def summary(self) -> str:
        adequacies = " and ".join(sorted({term.adequacy for term in self.terms}))
        return f"LAMDA, {adequacies} adequacy, {self.connective} connective"

    @property
    def used_features(self) -> tuple[int, ...]:
        return tuple(sorted(feature for term in self.terms for feature in term.features))

    @property
    def least_score(self) -> int:
        return self.limit

    @property
    def takes_widths(self) -> bool:
        return takes_widths(self.terms)

    def select(self, features: Sequence[int]) -> Self:
        numbers = {int(feature): number for number, feature in enumerate(features)}
        terms = tuple(term.renumbered(numbers) for term in self.terms)
        return self.model_copy(update={"feature_count": len(numbers), "terms": terms})

    def classify(self, features: Int16Array, half_widths: ArrayLike | None = None) -> NDArray[np.uint8]:
        """With `half_widths`, in the features' integers, the twin of NAME_classify_intervals."""
        return self._run(features, half_widths, None)

    def score(
        self, features: Int16Array, lessons: Lessons | None = None, half_widths: ArrayLike | None = None
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
        """A column of scores for each class, taught ones included."""
        model = self.folded(lessons) if lessons and lessons.slots else self
        scores = np.empty((len(features), model.class_count), np.uint16)
        return model._run(features, half_widths, scores), scores

    def edge_cases(self, rng: np.random.Generator) -> Int16Array:
        return edge_rows(self.terms, self.feature_count, rng)

    def plan(self, optimize: Optimize) -> LamdaPlan:
        plans = [
            LamdaPlan(self.terms, self.connective, self.exigency, self.lesson_slots, optimize, quick)
            for quick in ((True,) if optimize == "speed" else (True, False))
        ]
        return min(plans, key=lambda plan: Footprint.of(plan.usage).flash_bytes)

    def own_checks(self, features: Int16Array) -> Iterator[Check]:
        """Half-widths of every order of magnitude: alike along some rows, and mixed along the rest."""
        if not self.takes_widths:
            return
        rng = np.random.default_rng(0)
        rows = features[rng.integers(len(features), size=_INTERVAL_ROWS)]
        widths = (2 ** rng.uniform(-1, 17, rows.shape)).clip(0, 65535).astype(np.uint16)
        widths[::2] = widths[::2, :1]
        nearest, scores = self.score(rows, half_widths=widths)
        results = {"class without scores": self.classify(rows, widths), "class": nearest}
        pairs = np.dstack([rows, widths.view(np.int16)]).reshape(len(rows), -1)
        yield Check("NAME_classify_intervals", "INTERVALS", pairs, results, scores)

    @property
    def no_lessons(self) -> Lessons:
        return Lessons(self.lesson_slots, self.feature_count)

    def with_room_for(self, lessons: int) -> Self:
        return self.model_copy(update={"lesson_slots": lessons})

    def folded(self, lessons: Lessons, order: Sequence[int] | None = None) -> Self:
        count = lessons.class_count(self.class_count)
        labels = [slot.label for slot in lessons.slots]
        if len(set(labels)) != len(labels) or max(labels, default=0) >= count or count > MAX_CLASSES:
            raise InputError("The lessons do not belong to this model. Flash it again.")
        pooled = self.class_count
        terms = []
        for term in self.terms:
            grown = term.with_rows([min(row, pooled) for row in range(count + 1)])
            moved = taught_term(grown, lessons, pooled) if isinstance(grown, NumericTerm) else grown
            terms.append(moved if order is None else moved.with_rows([*order, count]))
        class_count = count if order is None else len(order)
        return self.model_copy(update={"class_count": class_count, "terms": tuple(terms)})

    def _run(
        self, features: Int16Array, half_widths: ArrayLike | None, scores: NDArray[np.uint16] | None
    ) -> NDArray[np.uint8]:
        widths = (
            None if half_widths is None else np.broadcast_to(half_widths, features.shape).astype(np.int64)
        )
        return score_rows(self.terms, self.connective, self.exigency, features, widths, scores)
