"""Learning each input's scale, and what its sound readings look like, from training rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import INT16_MAX, LEAST_READING, MISSING, Int16Array, Scale
from fuzzynose.codegen.logarithm import DECADE
from fuzzynose.data.dataset import Column, Dataset
from fuzzynose.data.names import interval_pairs, stated_quantity
from fuzzynose.model.markers import find_markers
from fuzzynose.model.scales import fit_linear, fit_logarithmic

_FULL_SCALES = (1023, 4095)  # of 10- and 12-bit converters
_MOST_DROPOUTS = 0.01  # of the rows
_LEAST_FREEZE = 30  # repeats
_FREEZE_MARGIN = 3  # times the longest run of repeats in training


def fit_channels(
    columns: Sequence[Column],
    values: NDArray[np.float64],
    starts: NDArray[np.bool_] | None = None,
    labels: NDArray[np.int16] | None = None,
    *,
    linear: bool = False,
) -> tuple[Channel, ...]:
    """`starts` marks the first row of each recording, and is None for rows that are not a time series.

    Without `labels` no value is taken for an out-of-range marker. With `linear` no scale is logarithmic.
    """
    pairs = interval_pairs([column.name for column in columns])
    sharing = {end: pair for pair in pairs for end in pair}  # the ends of an interval have one scale
    markers = {} if labels is None else find_markers(values, labels)
    channels = []
    for index, column in enumerate(columns):
        ends = sharing.get(index, (index,))
        shared = values[:, ends]
        shared = shared[np.isfinite(shared)]
        scale = fit_linear(shared)
        if not (linear or column.unit.startswith("ln")):
            scale = fit_logarithmic(shared, scale, has_marker=any(end in markers for end in ends)) or scale
        marker = markers.get(index) if scale.logarithmic else None
        channels.append(_fit_channel(column, values[:, index], scale, starts, marker))
    return tuple(channels)


def marked_rows(dataset: Dataset) -> NDArray[np.bool_]:
    """Those in which a logarithmic input has a marker in place of a reading, as all the rows show it."""
    starts = dataset.starts if dataset.is_series else None
    inputs = fit_channels(dataset.columns, dataset.values, starts, dataset.labels)
    marked = np.zeros(len(dataset.labels), np.bool_)
    for channel, values in zip(inputs, dataset.values.T, strict=True):
        if channel.scale.logarithmic:
            marked |= channel.is_railed(channel.scale.encode(values))
    return marked


def _fit_channel(
    column: Column,
    values: NDArray[np.float64],
    scale: Scale,
    starts: NDArray[np.bool_] | None,
    marker: float | None,
) -> Channel:
    known = {"name": column.name, "unit": column.unit, "categories": column.categories, "scale": scale}
    if column.categories:
        last = len(column.categories) - 1
        return Channel(**known, low=0, high=last, least=0, most=last, floor=0)
    readings = scale.encode(values)
    zero = int(scale.encode(0.0))
    present = readings[readings != MISSING]
    rail = None if marker is None else int(scale.encode(marker))
    if scale.logarithmic:
        present = present[(present >= zero) & (present != rail)]
    has_dropouts = starts is not None and _are_dropouts(present, zero)
    if has_dropouts:
        present = present[present != zero]
    low, high = (int(present.min()), int(present.max())) if present.size else (0, 0)

    # A negative reading is a fault if training had none. So is zero for a circuit, but not for ppm.
    quantity = stated_quantity(column.name, column.unit) if starts is not None else None
    is_counts = quantity == "counts" and scale == Scale() and low >= 0
    zero_is_fault = has_dropouts or is_counts or quantity in ("voltage", "resistance")
    can_be_negative = low < zero or column.unit.startswith("ln") or column.unit in ("degC", "°C", "C")
    has_floor = scale.logarithmic or (not can_be_negative and zero > LEAST_READING)
    floor = zero + (low > zero and zero_is_fault) if has_floor else LEAST_READING
    if is_counts:
        rail = next((full for full in _FULL_SCALES if high <= full), None)
    reach = DECADE if scale.logarithmic else max(high - low, abs(high - zero) // 2 if has_floor else 0, 8)
    return Channel(
        **known,
        low=low,
        high=high,
        least=max(low - reach, min(low, LEAST_READING + 1)),
        most=min(high + reach, max(high, INT16_MAX - 1)),
        floor=floor,
        rail=None if rail == high else rail,
        frozen_after=0 if starts is None else _frozen_after(readings, starts),
    )


def _are_dropouts(readings: Int16Array, zero: int) -> bool:
    """Whether the zeros are few and far below all the rest, as when a wire came loose while recording."""
    others = readings[readings != zero]
    if not 0 < len(readings) - len(others) < _MOST_DROPOUTS * len(readings):
        return False
    return int(others.min()) - zero > max(float(np.median(others)) - zero, 40) / 4


def _frozen_after(readings: Int16Array, starts: NDArray[np.bool_]) -> int:
    """The repeats that count as a fault; 0, for never, if it was constant for most of a recording."""
    moves = starts | (np.diff(readings, prepend=readings[:1]) != 0) | (readings == MISSING)
    run_starts = np.flatnonzero(moves)
    runs = np.diff(run_starts, append=len(readings))
    lengths = np.diff(np.flatnonzero(starts), append=len(readings))
    lengths_of_runs = lengths[np.cumsum(starts)[run_starts] - 1]
    if ((runs > 0.9 * lengths_of_runs) & (runs > 3)).any():
        return 0
    repeats = max(_FREEZE_MARGIN * int(runs.max()), _LEAST_FREEZE)
    return repeats if repeats <= 65535 else 0
