"""Setting the limits for unknown smells, and the confidence, from held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.isotonic import isotonic_regression

from fuzzynose.codegen.integers import FULL_SCORE
from fuzzynose.codegen.judgement import FAR, STEPS_PER_SPREAD, Confidence
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.verdict import Status
from fuzzynose.training.scoring import Outcomes

_AMBIGUOUS_SHARE = 1 / 3  # of a forest's false rejections go to close votes, and the rest to distance
_CONFIDENCE_STEPS = 8
_LEAST_ROWS_A_STEP = 30


class Calibration:
    """Calls about `false_rejection` of known smells' rows unknown. `held_out` indexes `classes`."""

    def __init__(
        self, program: Program, held_out: Outcomes, classes: Sequence[str], false_rejection: float
    ) -> None:
        self._program, self._classes = program, classes
        self._least_margin, self._limit, self._stretch = 0, FAR, np.ones(len(classes))
        held_out = held_out[held_out.status <= Status.UNKNOWN]
        self._confidence = fit_confidence(held_out.margin, held_out.correct)
        allowance = false_rejection * len(held_out.rows)
        passing = held_out[held_out.status == Status.OK]
        if not allowance or not len(passing.rows):
            return
        if isinstance(program.classifier, Trees) and len(program.classifier.trees) > 1:
            margin = _ranked(passing.margin, int(_AMBIGUOUS_SHARE * allowance))
            self._least_margin = min(margin, FULL_SCORE // 2)
            passing = passing[passing.margin >= self._least_margin]
        if envelope := program.envelope:
            one_spread = len(envelope.signals) * STEPS_PER_SPREAD**2 >> envelope.shift
            self._even_out(passing, one_spread)
            left = max(allowance - (len(held_out.rows) - len(passing.rows)), allowance / 10)
            limit = _ranked(self._distances(passing), len(passing.rows) - 1 - int(left))
            self._limit = min(max(limit, one_spread), FAR)

    @property
    def program(self) -> Program:
        program, envelope = self._program, self._program.envelope
        if envelope:
            stretch = self._stretch[[self._classes.index(name) for name in program.classes]]
            gains = np.rint(np.array(envelope.gains) * np.sqrt(stretch)[:, None]).clip(0, 65535).astype(int)
            envelope = envelope.model_copy(
                update={"limit": self._limit, "gains": tuple(map(tuple, gains.tolist()))}
            )
        confidence = self._confidence.model_copy(update={"least_margin": self._least_margin})
        return program.model_copy(update={"envelope": envelope, "confidence": confidence})

    def judged(self, outcomes: Outcomes) -> Outcomes:
        """An uncalibrated program's outcomes, with the rejections that the limits add."""
        is_far = np.minimum(self._distances(outcomes), FAR) > self._limit
        rejected = (outcomes.status == Status.OK) & (is_far | (outcomes.margin < self._least_margin))
        return replace(outcomes, status=np.where(rejected, np.uint8(Status.UNKNOWN), outcomes.status))

    def _even_out(self, passing: Outcomes, one_spread: int) -> None:
        """A class whose new recordings stray far would loosen the limit for all, so meet each half-way."""
        named = np.unique(passing.nearest)
        usual = [np.quantile(passing.distance[passing.nearest == label], 0.75) for label in named]
        logs = np.log(np.maximum(usual, one_spread / 2))
        self._stretch[named] = np.exp((logs.mean() - logs) / 2)

    def _distances(self, outcomes: Outcomes) -> NDArray[np.int32]:
        return np.asarray(outcomes.distance * self._stretch[outcomes.nearest], dtype=np.int32)


def _ranked(values: NDArray[np.integer], rank: int) -> int:
    rank = min(max(rank, 0), len(values) - 1)
    return int(np.partition(values, rank)[rank])


def fit_confidence(margins: NDArray[np.uint16], correct: NDArray[np.bool_]) -> Confidence:
    """Steps of about equally many rows, each at the share of its rows that were right, never falling."""
    if not len(margins):
        return Confidence(percents=(0,))
    count = int(np.clip(len(margins) // _LEAST_ROWS_A_STEP, 1, _CONFIDENCE_STEPS))
    edges = np.unique(np.quantile(margins, np.arange(1, count) / count, method="higher"))
    edges = edges[edges > margins.min()]
    step = np.searchsorted(edges, margins, side="right")
    rows = np.bincount(step)
    shares = (np.bincount(step, correct) + 0.5) / (rows + 1)
    percents = np.rint(100 * isotonic_regression(shares, sample_weight=rows)).clip(1, 99).astype(int)
    rises = np.diff(percents) > 0
    return Confidence(margins=edges[rises].tolist(), percents=percents[np.append(True, rises)].tolist())
