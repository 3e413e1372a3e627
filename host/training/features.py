"""The named feature sets, built for some inputs from their training readings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import INT16_MAX, Int16Array
from fuzzynose.codegen.interpreter import Frontend
from fuzzynose.codegen.logarithm import LOG_BITS
from fuzzynose.codegen.signals import Signal
from fuzzynose.codegen.signals.activity import Activity
from fuzzynose.codegen.signals.difference import Difference
from fuzzynose.codegen.signals.level import Level, LinearLevel
from fuzzynose.codegen.signals.mean import Departure, Mean
from fuzzynose.codegen.signals.operation import LEVEL_MAX
from fuzzynose.codegen.signals.reading import Reading
from fuzzynose.data.dataset import SHORTEST_STREAM, Dataset
from fuzzynose.training.choices import WITH_CLIMATE, FeatureChoice
from fuzzynose.training.humidity import find_climate, fit_filter

FEATURES_A_SENSOR = {
    "raw": 1,
    "levels": 1,
    "activity": 2,
    "smooth": 2,
    "two-speed": 3,
    "departures": 5,
    "rs+fs": 2,
}
_FEATURES_WITH_PAIRS = 112  # differences between sensors are added up to this many features in all
_SPARE_OCTAVES = 2  # in the level of a logarithmic input, beyond its training range
_SAMPLE_ROWS = 200_000


@dataclass(frozen=True)
class FeatureSet:
    signals: tuple[Signal, ...]
    features: tuple[int, ...]  # indices of signals
    watched: tuple[int, ...]  # those that the test for unknown smells looks at


def suits_streaming(dataset: Dataset) -> bool:
    """Whether a usual recording lasts well beyond the shortest warm-up."""
    lengths = np.diff(np.flatnonzero(dataset.starts), append=len(dataset.labels))
    return dataset.is_series and float(np.median(lengths)) >= SHORTEST_STREAM


def time_scale(dataset: Dataset) -> int:
    """Running features look back about 2**this rows: an eighth of a usual stretch of one label."""
    edges = np.flatnonzero(dataset.starts | (np.diff(dataset.labels, prepend=-2) != 0))
    lengths = np.diff(edges, append=len(dataset.labels))[dataset.labels[edges] >= 0]
    return int(np.clip(round(math.log2(np.median(lengths) / 8)), 3, 8))


def warm_up_of(name: FeatureChoice, scale: int) -> int:
    if name in ("raw", "levels", "rs+t+h"):
        return 0
    return 1 if name in WITH_CLIMATE else 1 << (scale - 1)


def fit_features(
    name: FeatureChoice,
    inputs: Sequence[Channel],
    readings: Int16Array,
    starts: NDArray[np.bool_],
    scale: int,
) -> FeatureSet:
    signals: list[Signal] = []

    def add(new: Sequence[Signal]) -> list[int]:
        signals.extend(new)
        return list(range(len(signals) - len(new), len(signals)))

    if name == "raw" or name in WITH_CLIMATE:
        climate = () if name == "raw" else find_climate(inputs)
        sensors = [index for index in range(len(inputs)) if index not in climate]
        as_read = {"raw": sensors, "rs+t+h": [*sensors, *climate], "fs": [], "rs+fs": sensors}[name]
        features = add([Reading(input=index) for index in as_read])
        if name.endswith("fs"):
            features += add([fit_filter(inputs, index, readings, starts) for index in sensors])
        numeric = [index for index, source in enumerate(as_read) if not inputs[source].categories]
        return FeatureSet(tuple(signals), tuple(features), tuple(numeric if as_read else features))

    levels = add([_level(index, channel) for index, channel in enumerate(inputs)])
    changes = _usual_changes(inputs, signals, readings, starts)

    def activities(shift: int) -> list[int]:
        return add([_activity(level, max(shift, 1), changes[level]) for level in levels])

    blocks_of: dict[str, Callable[[], list[list[int]]]] = {
        "levels": lambda: [levels],
        "activity": lambda: [levels, activities(scale)],
        "departures": lambda: [levels, activities(scale)],
        "two-speed": lambda: [levels, activities(scale + 1), activities(scale - 2)],
        "smooth": lambda: [
            add([Mean(source=each, shift=max(scale - 3, 1)) for each in levels]),
            activities(scale),
        ],
    }
    blocks = blocks_of[name]()
    watched = [index for block in blocks[:2] for index in block]
    features = [index for block in blocks for index in block]
    if name == "departures":
        for shift in sorted({max(scale - less, 1) for less in (4, 2, 0)}):
            features += add([Departure(source=level, shift=shift) for level in levels])
    elif name in ("levels", "activity", "two-speed"):
        pairs = _pairs(len(inputs))[: max(_FEATURES_WITH_PAIRS - len(features), 0) // len(blocks)]
        features += add([Difference(left=block[a], right=block[b]) for block in blocks for a, b in pairs])
    return FeatureSet(tuple(signals), tuple(features), tuple(watched))


def _pairs(count: int) -> list[tuple[int, int]]:
    """Neighbours first, so that a list cut short still links every sensor."""
    return [(first, first + apart) for apart in range(1, count) for first in range(count - apart)]


def _level(index: int, channel: Channel) -> Level | LinearLevel:
    span = channel.high - channel.low
    # Near zero a logarithm magnifies noise without bound, so readings are lifted clear of it.
    bias = max(round(channel.scale.offset * channel.scale.per_unit), max(span // 500, 2) - channel.low, 0)
    if bias <= INT16_MAX and not (channel.unit.startswith("ln") or channel.scale.logarithmic):
        return Level(input=index, bias=bias)
    # It is a logarithm already, or lies so far from zero that its logarithm is as good as straight.
    room = span + _SPARE_OCTAVES * (1 << LOG_BITS) if channel.scale.logarithmic else 3 * span
    drop = (room // (LEVEL_MAX + 1)).bit_length()
    return LinearLevel(input=index, bias=min((LEVEL_MAX << drop) // 2 - channel.middle, INT16_MAX), drop=drop)


def _usual_changes(
    inputs: Sequence[Channel], levels: Sequence[Signal], readings: Int16Array, starts: NDArray[np.bool_]
) -> list[float]:
    """Each level's mean absolute change from row to row, in the median recording."""
    readings, starts = readings[:_SAMPLE_ROWS], starts[:_SAMPLE_ROWS]
    table = (
        Frontend(inputs, levels, may_miss=False, warm_up=0).run(readings, starts).table(range(len(levels)))
    )
    changes = np.abs(np.diff(table.astype(np.int32), axis=0, prepend=0))
    changes[starts] = 0
    firsts = np.flatnonzero(starts)
    steps = np.maximum(np.diff(firsts, append=len(starts)) - 1, 1)
    return list(np.median(np.add.reduceat(changes, firsts) / steps[:, None], axis=0))


def _activity(level: int, shift: int, change: float) -> Activity:
    usual = min(round(change * (1 << shift)), 65535)
    return Activity(source=level, shift=shift, usual=usual, quiet=max(usual // 20, 1))
