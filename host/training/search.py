"""Scoring every candidate on every fold, and choosing among them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import MISSING
from fuzzynose.codegen.interpreter import Frontend
from fuzzynose.codegen.recurrences import smooth
from fuzzynose.data.dataset import Dataset
from fuzzynose.model.channels import marked_rows
from fuzzynose.training.budget import Budget, Sized
from fuzzynose.training.choices import FeatureChoice
from fuzzynose.training.features import suits_streaming, time_scale, warm_up_of
from fuzzynose.training.fitting import Trainer
from fuzzynose.training.folds import Folds
from fuzzynose.training.kinds.candidate import Candidate, NothingToLearn
from fuzzynose.training.scoring import standard_error
from fuzzynose.training.settings import Settings
from fuzzynose.training.stream import Stream
from fuzzynose.training.workers import Workers

_MOST_ROWS = 200_000  # a search on more looks at stretches of them
_STRETCH_ROWS = 2048
_DOUBT = {True: 0.03, False: 0.1}  # by is_series: on tables, a smaller gain displaces the first entry
_LEAST_GAIN = 0.005  # for less, the first entry is kept: it is the best at noticing unknown smells


@dataclass(frozen=True)
class Results:
    """Rows right on held-out data. A unit is what one fold holds out of one recording and its copies."""

    entries: Sequence[Sized]
    right: NDArray[np.float64]  # entries x units
    rows: NDArray[np.intp]  # for each unit
    fold: NDArray[np.intp]
    is_series: bool = True

    def accuracy(self, index: int) -> float:
        return float(self.right[index].sum() / max(self.rows.sum(), 1))

    def best(self, blind_to: int = -1) -> int:
        """The entry that most surely beats the first, judged without the fold `blind_to`.

        Among many entries some gain by luck, so a gain is marked down by its variance: in a time series, by
        a third of a point if its standard error is one point, and by three if it is three.
        """
        seen = self.fold != blind_to
        if not self.rows[seen].any():
            return 0
        gains, rows = self.right[:, seen] - self.right[0, seen], self.rows[seen]
        marks = [
            gain.sum() / rows.sum() - standard_error(gain, rows) ** 2 / _DOUBT[self.is_series]
            for gain in gains
        ]
        return int(np.argmax(marks)) if max(marks) > _LEAST_GAIN else 0


class Search:
    def __init__(self, dataset: Dataset, folds: Folds, settings: Settings, workers: Workers) -> None:
        self.dataset, self.folds, self._settings, self.workers = dataset, folds, settings, workers
        self._scale = time_scale(dataset)
        self._searched = _stretches(dataset)
        self._is_settled = np.zeros(len(dataset.labels), np.bool_)
        stream = Stream.of(dataset, self._searched)
        is_streaming = suits_streaming(dataset) and settings.features != "raw"
        settling = warm_up_of("activity", self._scale) if is_streaming else 0
        self._is_settled[stream.rows] = stream.ages >= min(settling, int(np.median(stream.ages)))
        self._is_settled &= dataset.is_usable & ~marked_rows(dataset)
        self._smoothings = sorted({0, max(self._scale - 2, 1)}) if is_streaming else [0]

    def trainer(self, chosen: NDArray[np.bool_] | None, features: FeatureChoice) -> Trainer:
        return Trainer(Stream.of(self.dataset, chosen), features, self._scale, self._settings.seed)

    def run(self, candidates: Sequence[Candidate], budget: Budget) -> Results:
        """Shrink each candidate until it fits the budget, then try it with and without smoothing."""
        names = list(dict.fromkeys(candidate.features for candidate in candidates))

        def size(name: FeatureChoice) -> list[Sized | None]:
            trainer = self.trainer(self._searched, name)
            return [
                budget.shrink(trainer, each, self._smoothings[-1])
                for each in candidates
                if each.features == name
            ]

        by_name = {
            name: iter(sizes) for name, sizes in zip(names, self.workers.map(size, names), strict=True)
        }
        sized: list[Sized] = []
        for each in (next(by_name[candidate.features]) for candidate in candidates):
            if each and each.candidate not in [other.candidate for other in sized]:
                sized.append(each)

        keys = (
            self.dataset.groups[self.dataset.recordings].astype(np.int64) * self.folds.count
            + self.folds.of_row
        )
        units, unit_of_row = np.unique(keys, return_inverse=True)
        right = np.zeros((len(sized), len(self._smoothings), len(units)))

        def score(task: tuple[FeatureChoice, int]) -> None:
            name, fold = task
            indices = [index for index, each in enumerate(sized) if each.candidate.features == name]
            in_fold = units % self.folds.count == fold
            for index, turn, rows, weight in self._rows_right([sized[i].candidate for i in indices], fold):
                counts = np.bincount(unit_of_row[rows], minlength=len(units))
                right[indices[index], turn, in_fold] += weight * counts[in_fold]

        self.workers.map(score, [(name, fold) for name in names for fold in range(self.folds.count)])
        entries = [each.with_smoothing(shift) for each in sized for shift in self._smoothings]
        rows = np.bincount(unit_of_row[self._is_settled], minlength=len(units))
        return Results(
            entries,
            right.reshape(len(entries), len(units)),
            rows,
            units % self.folds.count,
            self.dataset.is_series,
        )

    def _rows_right(
        self, candidates: Sequence[Candidate], fold: int
    ) -> Iterator[tuple[int, int, NDArray[np.intp], float]]:
        """For each candidate and smoothing, by index: held-out rows that it gets right, and their weight.

        A time series is played twice, each recording afresh and all back to back, at half the weight.
        """
        held_out = Stream.of(self.dataset, self.folds.held_out(fold) & self._searched)
        if not candidates or not len(held_out.rows):
            return
        try:
            trainer = self.trainer(self.folds.training(fold) & self._searched, candidates[0].features)
            programs = [trainer.fit(candidate) for candidate in candidates]
        except NothingToLearn:
            return
        streams = [held_out, held_out.back_to_back(fold)] if self._smoothings[-1] else [held_out]
        for stream in streams:
            frontend = Frontend(trainer.inputs, programs[0].signals, True, programs[0].warm_up)
            sensed = frontend.run(stream.readings(trainer.inputs), stream.starts)
            features = sensed.table(programs[0].features)
            is_whole = (features != MISSING).all(axis=1)
            for index, program in enumerate(programs):
                labels = np.array([self.dataset.classes.index(name) for name in program.classes])
                nearest, scores = program.classifier.score(features)
                counts = self._is_settled[stream.rows] & (is_whole | program.may_miss)
                for turn, shift in enumerate(self._smoothings):
                    if shift:
                        nearest = smooth(scores, shift, sensed.fresh, np.zeros(256, np.int64)).argmax(axis=1)
                    yield (
                        index,
                        turn,
                        stream.rows[counts & (labels[nearest] == stream.labels)],
                        1 / len(streams),
                    )


def _stretches(dataset: Dataset) -> NDArray[np.bool_]:
    """Evenly spaced stretches of rows, about _MOST_ROWS in all, and some of every class."""
    stretch = np.arange(len(dataset.labels)) // _STRETCH_ROWS
    is_kept = np.arange(stretch[-1] + 1) % math.ceil(len(stretch) / _MOST_ROWS) == 0
    is_kept[stretch[np.unique(dataset.labels, return_index=True)[1]]] = True
    return np.asarray(is_kept[stretch])
