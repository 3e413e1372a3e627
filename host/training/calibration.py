"""Setting the limits for unknown smells, and the confidence, from held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import FULL_SCORE
from fuzzynose.codegen.judgement import FAR
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Status
from fuzzynose.training.confidence import fit_confidence
from fuzzynose.training.scoring import Outcomes

_AMBIGUOUS_SHARE = 1 / 3  # of a forest's false rejections go to close votes, and the rest to distance


class Calibration:
    """Calls about `false_rejection` of known smells' rows unknown. `held_out` indexes `classes`."""

    def __init__(
        self, program: Program, held_out: Outcomes, classes: Sequence[str], false_rejection: float
    ) -> None:
        self._program, self._classes = program, classes
        self._least_margin, self._limit, self._stretch = 0, FAR, np.ones(len(classes))
        self._held_out = held_out = held_out[held_out.status <= Status.UNKNOWN]
        allowance = false_rejection * len(held_out.rows)
        passing = held_out[held_out.status == Status.OK]
        if not allowance or not len(passing.rows):
            return
        if program.classifier.is_vote:
            margin = _ranked(passing.margin, int(_AMBIGUOUS_SHARE * allowance))
            self._least_margin = min(margin, FULL_SCORE // 2)
            passing = passing[passing.margin >= self._least_margin]
        if envelope := program.envelope:
            self._even_out(passing, envelope.one_spread)
            left = max(allowance - (len(held_out.rows) - len(passing.rows)), allowance / 10)
            limit = _ranked(self._distances(passing), len(passing.rows) - 1 - int(left))
            self._limit = min(max(limit, envelope.one_spread), FAR)

    @property
    def program(self) -> Program:
        program, envelope = self._program, self._program.envelope
        if envelope:
            stretch = self._stretch[[self._classes.index(name) for name in program.classes]]
            gains = np.rint(np.array(envelope.gains) * np.sqrt(stretch)[:, None]).clip(0, 65535).astype(int)
            envelope = envelope.model_copy(
                update={"limit": self._limit, "gains": tuple(map(tuple, gains.tolist()))}
            )
        distances = np.minimum(self._distances(self._held_out), FAR).astype(np.uint16)
        held_out = replace(self._held_out, distance=distances)
        confidence = fit_confidence(held_out, envelope.one_spread if envelope else None)
        confidence = confidence.model_copy(update={"least_margin": self._least_margin})
        return program.model_copy(update={"envelope": envelope, "confidence": confidence})

    def judged(self, outcomes: Outcomes) -> Outcomes:
        """An uncalibrated program's outcomes, with the rejections that the limits add."""
        is_far = np.minimum(self._distances(outcomes), FAR) > self._limit
        rejected = (outcomes.status == Status.OK) & (is_far | (outcomes.margin < self._least_margin))
        return replace(outcomes, status=np.where(rejected, np.uint8(Status.UNKNOWN), outcomes.status))

    def _even_out(self, passing: Outcomes, one_spread: int) -> None:
        """A class whose new recordings stray far would loosen the limit for all.

        So each class's distances are scaled by the square root of what would make them the average class's.
        """
        named = np.unique(passing.nearest)
        usual = [np.quantile(passing.distance[passing.nearest == label], 0.75) for label in named]
        logs = np.log(np.maximum(usual, one_spread / 2))
        self._stretch[named] = np.exp((logs.mean() - logs) / 2)

    def _distances(self, outcomes: Outcomes) -> NDArray[np.int32]:
        return np.asarray(outcomes.distance * self._stretch[outcomes.nearest], dtype=np.int32)


def _ranked(values: NDArray[np.integer], rank: int) -> int:
    rank = min(max(rank, 0), len(values) - 1)
    return int(np.partition(values, rank)[rank])
