"""Channels that overflow or are stuck, from which a model would learn the rig's faults."""

from dataclasses import replace

import numpy as np

from fuzzynose.data.arrays import Codes, Floats
from fuzzynose.data.dataset import Dataset

_WRAPPED = (2.0**31, 2.0**32)  # where a 32-bit count ends
_LONG_RECORDING = 30  # rows
_EMPTY_SHARE = 0.5
_DEAD_SHARE = 0.1  # of the recordings
_LIVELY = 0.5  # a channel that usually changes on this share of rows is dead where it is constant


def find_suspects(dataset: Dataset) -> dict[str, str]:
    """Names of columns, each with the reason to distrust it."""
    has_readings = ~np.isnan(dataset.values).all(axis=1)
    recordings = dataset.recordings[has_readings]
    suspects = {}
    for index, column in enumerate(dataset.columns if has_readings.any() else ()):
        values = dataset.values[has_readings, index]
        reason = _flaw(values) or (_dead(values, recordings) if dataset.is_series else "")
        if reason:
            suspects[column.name] = reason
    return suspects


def leave_out_suspects(dataset: Dataset) -> Dataset:
    """Without its suspect columns, and with a note on each; unchanged if none would remain."""
    suspects = find_suspects(dataset)
    if len(suspects) == len(dataset.columns):
        return dataset
    notes = [f'Left out "{name}", which {reason}. --columns keeps it.' for name, reason in suspects.items()]
    return replace(dataset.without(suspects), notes=(*dataset.notes, *notes))


def _flaw(values: Floats) -> str:
    present = values[~np.isnan(values)]
    if len(present) < _EMPTY_SHARE * len(values):
        return f"is missing in {1 - len(present) / len(values):.0%} of the rows"
    sizes = np.abs(present)
    for end in _WRAPPED if sizes.max() > _WRAPPED[0] / 2 else ():
        is_wrapped = np.abs(sizes / end - 1) < 1e-4
        if is_wrapped.any() and (is_wrapped.all() or np.median(sizes[~is_wrapped]) < end / 100):
            return f"overflows to {sizes[is_wrapped].max():.3g} in {is_wrapped.sum():,} of the rows"
    return f"is always {present[0]:g}" if len(present) > 1 and present.min() == present.max() else ""


def _dead(values: Floats, recordings: Codes) -> str:
    """A channel is dead in a recording where it is constant, if it changes on most rows of the others."""
    is_change = (np.abs(np.diff(values)) > 0) & (np.diff(recordings) == 0)
    rows = np.bincount(recordings)
    changes = np.bincount(recordings[1:][is_change], minlength=len(rows))[rows >= _LONG_RECORDING]
    rows = rows[rows >= _LONG_RECORDING]
    is_still = changes == 0
    if is_still.all() or is_still.mean() < _DEAD_SHARE or np.median((changes / rows)[~is_still]) < _LIVELY:
        return ""
    return f"is dead in {is_still.sum()} of {len(rows)} recordings"
