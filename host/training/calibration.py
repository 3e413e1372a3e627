"""Fitting the envelope on training rows, and its limit and the confidence on held-out ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.isotonic import isotonic_regression

from fuzzynose.codegen.integers import FULL_SCORE, MISSING, Int16Array
from fuzzynose.codegen.judgement import GAIN_BITS, LINK_BITS, STEPS_PER_SPREAD, Confidence, Envelope
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.verdict import Status
from fuzzynose.training.scoring import Outcomes

_POOLING = 0.45  # how far a class's spread is drawn toward that of all classes, on a log scale
_TRUST = 0.7  # the share of a correlation in training that is expected of new recordings
_AMBIGUOUS_SHARE = 1 / 3  # of a forest's false rejections go to close votes, and the rest to distance
_CONFIDENCE_STEPS = 8
_LEAST_ROWS_A_STEP = 30


def fit_envelope(signals: Sequence[int], by_class: Sequence[Int16Array]) -> Envelope:
    """`by_class` holds each class's rows x signals."""
    tables = [np.ma.masked_equal(table, MISSING) for table in by_class]
    centres = np.ma.array([table.mean(axis=0) for table in tables])
    log_spreads = np.ma.log(np.ma.maximum(np.ma.array([table.std(axis=0) for table in tables]), 1))
    pooled = log_spreads.mean(axis=0)
    log_spreads = (1 - _POOLING) * log_spreads + _POOLING * pooled

    spreads = np.ma.exp(log_spreads)
    offsets = np.ma.concatenate([(table - centres[i]) / spreads[i] for i, table in enumerate(tables)]).filled(
        0
    )
    offsets /= np.maximum(np.linalg.norm(offsets, axis=0), 1e-9)
    correlations = _TRUST * np.append(
        0, (offsets[:, 1:] * offsets[:, :-1]).sum(axis=0)
    )  # with the signal before
    unexplained = np.sqrt(1 - correlations**2)
    links = correlations * np.roll(unexplained, 1) / unexplained * (1 << LINK_BITS)

    def gains(log_spread: NDArray[np.float64]) -> list[object]:
        """0 for a signal that the class never had."""
        gain = np.ma.exp(-log_spread) / unexplained * (STEPS_PER_SPREAD << GAIN_BITS)
        return list(np.rint(gain.filled(0)).clip(0, 65535).astype(int).tolist())

    return Envelope(
        signals=tuple(signals),
        centres=np.rint(centres.filled(0)).astype(int).tolist(),
        gains=gains(log_spreads),
        new_class_gains=gains(pooled),
        links=np.rint(links).astype(int).tolist(),
    )


def calibrated(program: Program, held_out: Outcomes, false_rejection: float) -> Program:
    """With limits that call about `false_rejection` of known smells' rows unknown, and with confidences."""
    held_out = held_out[held_out.status <= Status.UNKNOWN]
    confidence, envelope = fit_confidence(held_out.margin, held_out.correct), program.envelope
    allowance = false_rejection * len(held_out.rows)
    passing = held_out[held_out.status == Status.OK]
    is_forest = isinstance(program.classifier, Trees) and len(program.classifier.trees) > 1
    if is_forest and allowance and len(passing.rows):
        rank = min(int(_AMBIGUOUS_SHARE * allowance), len(passing.rows) - 1)
        least = min(int(np.partition(passing.margin, rank)[rank]), FULL_SCORE // 2)
        confidence = confidence.model_copy(update={"least_margin": least})
        passing = passing[passing.margin >= least]
    if envelope and allowance and len(passing.rows):
        left = max(allowance - (len(held_out.rows) - len(passing.rows)), allowance / 10)
        rank = max(len(passing.rows) - 1 - int(left), 0)
        one_spread = len(envelope.signals) * STEPS_PER_SPREAD**2 >> envelope.shift
        limit = max(int(np.partition(passing.distance, rank)[rank]), one_spread)
        envelope = envelope.model_copy(update={"limit": limit})
    return program.model_copy(update={"envelope": envelope, "confidence": confidence})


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
