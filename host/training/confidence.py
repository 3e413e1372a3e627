"""Fitting the confidence to held-out verdicts, within what so many recordings can show."""

import numpy as np
from numpy.typing import NDArray
from sklearn.isotonic import isotonic_regression

from fuzzynose.codegen.judgement import Confidence
from fuzzynose.training.scoring import Outcomes

_STEPS = 8
_LEAST_ROWS_A_STEP = 30
_STEPS_TO_A_TIE = 3  # below the narrowest margin that was held out
_FAR_SHARE = 0.1  # of the held-out rows, from which the fade is learned
_LEAST_LOSS = 0.03  # of the confidence, at their distance


def fit_confidence(held_out: Outcomes, one_spread: int | None) -> Confidence:
    """A rising staircase over the margin. Its steps have about equally many rows, and give their accuracy.

    `one_spread` is the envelope's, if there is one.
    """
    margins = held_out.margin
    if not len(margins):
        return Confidence(percents=(0,))
    count = int(np.clip(len(margins) // _LEAST_ROWS_A_STEP, 1, _STEPS))
    starts = np.unique(np.quantile(margins, np.arange(count) / count, method="higher")).astype(int)
    step = np.searchsorted(starts, margins, side="right") - 1
    rows = np.bincount(step)

    fade = _fit_fade(held_out, one_spread) if one_spread else 0
    kept = Confidence(percents=(100,), fade=fade).percent(margins, held_out.distance) / 100
    # Each step is raised by its mean fade, so that its mean confidence still equals its accuracy.
    shares = (np.bincount(step, held_out.correct) + 0.5) / (np.bincount(step, kept) + 1)
    shares = np.minimum(isotonic_regression(shares, sample_weight=rows), _supported(step, held_out.group))

    toward_tie = np.arange(_STEPS_TO_A_TIE) / _STEPS_TO_A_TIE
    starts, first = np.unique(np.append(starts, starts[0] * toward_tie).astype(int), return_index=True)
    shares = np.append(shares, np.interp(toward_tie, [0, 1], [min(0.5, shares[0]), shares[0]]))[first]
    percents = np.floor(100 * shares).clip(1, 99).astype(int)
    rises = np.diff(percents) > 0
    return Confidence(
        margins=starts[1:][rises].tolist(), percents=percents[np.append(True, rises)].tolist(), fade=fade
    )


def _fit_fade(held_out: Outcomes, one_spread: int) -> int:
    """For the farthest rows, confidence falls by their extra error, plus a margin if they are few."""
    far = held_out[held_out.distance >= np.quantile(held_out.distance, 1 - _FAR_SHARE)]
    worse = 1 - far.correct.sum() / len(far.rows) / max(held_out.correct.mean(), 0.01)
    loss = np.clip(max(worse, 0) + 1 / (len(np.unique(far.group)) + 2), _LEAST_LOSS, 0.5)
    return int(min(loss * (1 << 24) / max(float(np.median(far.distance)), one_spread), 65535))


def _supported(step: NDArray[np.intp], groups: NDArray[np.int32]) -> NDArray[np.float64]:
    """For each step, Laplace's (n + 1) / (n + 2) for the n recordings that had so narrow a margin."""
    narrowest = np.full(groups.max() + 1, _STEPS)
    np.minimum.at(narrowest, groups, step)
    recordings = np.cumsum(np.bincount(narrowest, minlength=_STEPS))[: step.max() + 1]
    return (recordings + 1) / (recordings + 2)
