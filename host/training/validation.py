"""Running the search's choices on held-out rows, for calibration and for the figures reported."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.program import Program
from fuzzynose.model.evaluation import Evaluation, OtherDays
from fuzzynose.training.calibration import Calibration
from fuzzynose.training.folds import day_folds
from fuzzynose.training.kinds.candidate import NothingToLearn
from fuzzynose.training.scoring import Outcomes, run, summarise
from fuzzynose.training.search import Results, Search
from fuzzynose.training.stream import Stream


class Validation:
    """Each fold is scored with the candidate and the calibration that the other folds chose."""

    def __init__(self, search: Search, results: Results, false_rejection: float) -> None:
        self._search, self._results, self._false_rejection = search, results, false_rejection
        folds = [fold for fold in range(search.folds.count) if search.folds.held_out(fold).any()]
        self._choices = {fold: results.best(blind_to=fold) for fold in folds}
        self._afresh: dict[tuple[int, int], Outcomes] = {}  # by entry and fold
        self._carried: dict[int, Outcomes] = {}  # of each fold's own choice
        entries = sorted({results.best(), *self._choices.values()})
        self._has_state = any(results.entries[entry].program.warm_up for entry in entries)
        search.workers.map(self._hold_out, [(entry, fold) for entry in entries for fold in folds])

    def calibrate(self, program: Program) -> Program:
        """`program` is the search's best, fitted on all rows."""
        return self._calibration(program, self._results.best()).program

    def evaluation(self) -> Evaluation | None:
        """None where there are too few rows to hold any out."""
        choices = {fold: entry for fold, entry in self._choices.items() if (entry, fold) in self._afresh}
        afresh = [
            self._calibration(self._results.entries[entry].program, entry, fold).judged(
                self._afresh[entry, fold]
            )
            for fold, entry in choices.items()
        ]
        if not any(len(each.rows) for each in afresh):
            return None
        carried = Outcomes.joined(self._carried[fold] for fold in choices) if self._has_state else None
        dataset = self._search.dataset
        return summarise(
            Outcomes.joined(afresh), carried, dataset, dataset.classes, self._search.folds.method
        )

    def on_other_days(self) -> OtherDays | None:
        """The search's best, fitted without each day in turn; None unless some class has several days."""
        dataset, days = self._search.dataset, day_folds(self._search.dataset)
        if days is None:
            return None

        def hold_out(fold: int) -> Outcomes:
            # A copy that bears another date was not measured on another day.
            groups = dataset.groups[dataset.recordings]
            is_held_out = days.held_out(fold)
            is_copy = np.isin(groups, groups[is_held_out]) & (np.bincount(dataset.groups)[groups] > 1)
            training = days.training(fold) & ~(is_copy & dataset.is_series)
            program = self._fit(self._results.best(), training)
            if program is None or len(program.classes) < 2:
                return Outcomes.joined([])
            outcomes = run(program, Stream.of(dataset, is_held_out), dataset.classes)
            return outcomes[
                np.isin(outcomes.truth, [dataset.classes.index(name) for name in program.classes])
            ]

        outcomes = Outcomes.joined(self._search.workers.map(hold_out, range(days.count)))
        if len(np.unique(outcomes.truth)) < 2:
            return None
        assert dataset.days is not None
        scored = len(np.unique(dataset.days[outcomes.rows]))
        return OtherDays(accuracy=float(outcomes.correct.mean()), rows=len(outcomes.rows), days=scored)

    def _fit(self, entry: int, training: NDArray[np.bool_]) -> Program | None:
        candidate = self._results.entries[entry].candidate
        try:
            trainer = self._search.trainer(training, candidate.features)
            return trainer.finish(trainer.fit(candidate))
        except NothingToLearn:
            return None

    def _hold_out(self, task: tuple[int, int]) -> None:
        entry, fold = task
        dataset, folds = self._search.dataset, self._search.folds
        if (program := self._fit(entry, folds.training(fold))) is None:
            return
        stream = Stream.of(dataset, folds.held_out(fold))
        self._afresh[entry, fold] = run(program, stream, dataset.classes)
        if self._has_state and entry == self._choices[fold]:
            self._carried[fold] = run(program, stream.back_to_back(fold), dataset.classes)

    def _calibration(self, program: Program, entry: int, blind_to: int = -1) -> Calibration:
        parts = [each for (index, fold), each in self._afresh.items() if index == entry and fold != blind_to]
        return Calibration(
            program, Outcomes.joined(parts), self._search.dataset.classes, self._false_rejection
        )
