"""Fitting the envelope of each class on its training rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import MISSING, Int16Array
from fuzzynose.codegen.judgement import GAIN_BITS, LINK_BITS, STEPS_PER_SPREAD, Envelope
from fuzzynose.codegen.signals import Signal
from fuzzynose.codegen.signals.operation import Quantity

_POOLING = 0.45  # how far a class's spread is drawn toward that of all classes, on a log scale
_LEAST_SPREAD = 0.06  # of that between classes: clean air is very still in training, and then drifts
_BASELINE_DRIFT = 0.03  # of a log ratio
_TRUST = 0.7  # the share of a correlation in training that is expected of new recordings


def least_spread(signal: Signal, quantity: Quantity) -> float:
    """How far a signal wanders with no change of smell, however still it was in training; in its integers."""
    if signal.drift:
        return signal.drift * quantity.scale.per_unit
    return max(_BASELINE_DRIFT * quantity.scale.per_unit, 1) if quantity.unit.startswith("ln") else 1


def fit_envelope(
    signals: Sequence[int], least_spreads: Sequence[float], by_class: Sequence[Int16Array]
) -> Envelope:
    """`by_class` holds each class's rows x signals."""
    tables = [np.ma.masked_equal(table, MISSING) for table in by_class]
    centres = np.ma.array([table.mean(axis=0) for table in tables])
    least = np.maximum(_LEAST_SPREAD * centres.std(axis=0).filled(0), least_spreads)
    log_spreads = np.ma.log(np.ma.maximum(np.ma.array([table.std(axis=0) for table in tables]), least))
    pooled = log_spreads.mean(axis=0)
    log_spreads = (1 - _POOLING) * log_spreads + _POOLING * pooled

    spreads = np.ma.exp(log_spreads)
    offsets = np.concatenate(
        [((table - centres[i]) / spreads[i]).filled(0) for i, table in enumerate(tables)]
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
