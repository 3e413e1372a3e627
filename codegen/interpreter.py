"""The reference for the C: the integer program run in NumPy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import MISSING, Int16Array
from fuzzynose.codegen.judgement import margins_of
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.recurrences import Flags, smooth, watch
from fuzzynose.codegen.signals import Signal, inputs_behind
from fuzzynose.codegen.signals.operation import MEMORY_CELLS, Rows
from fuzzynose.codegen.verdict import Cause, Status, Trace

_CHUNK_ROWS = 1 << 15  # small enough to stay in the processor's cache


@dataclass(frozen=True)
class Sensed:
    """The first half of a step: the inputs' health, and the signals."""

    signals: list[Int16Array]
    fresh: Flags
    warming: Flags
    cause: NDArray[np.uint8]
    input: NDArray[np.uint8]

    def table(self, indices: Sequence[int]) -> Int16Array:
        """Rows x these signals."""
        return np.array([self.signals[index] for index in indices]).T.copy()


class Frontend:
    """Turns readings into signals, and remembers what the C remembers between calls."""

    def __init__(
        self, inputs: Sequence[Channel], signals: Sequence[Signal], may_miss: bool, warm_up: int
    ) -> None:
        self._signals, self._may_miss, self._warm_up = signals, may_miss, warm_up
        self._bounds = np.array([bounds_of(channel) for channel in inputs], np.int64)
        self._health = np.zeros(2 * len(inputs) + 1, np.int64)
        self._memory = np.zeros((len(signals), MEMORY_CELLS), np.int64)

    def run(self, readings: Int16Array, starts: Flags) -> Sensed:
        if readings.shape != (len(starts), len(self._bounds)):  # the compiled loop checks no index
            raise ValueError(
                f"expected {len(starts)} rows of {len(self._bounds)} readings, not {readings.shape}"
            )
        held, fresh, warming, cause, culprit = watch(
            readings, starts, self._bounds, self._may_miss, self._warm_up, self._health
        )
        rows = Rows(readings, held, fresh)
        for signal, memory in zip(self._signals, self._memory, strict=True):
            rows.signals.append(np.ascontiguousarray(signal.compute(rows, memory)))
        missing = readings == MISSING
        if self._may_miss and missing.any():
            for index, behind in enumerate(inputs_behind(self._signals)):
                lacking = missing[:, sorted(behind)].any(axis=1)
                rows.signals[index] = np.where(lacking, np.int16(MISSING), rows.signals[index])
        return Sensed(rows.signals, fresh, warming, cause, culprit)

    def run_in_parts(self, readings: Int16Array, starts: Flags) -> Iterator[tuple[slice, Sensed]]:
        for first in range(0, len(readings), _CHUNK_ROWS):
            part = slice(first, first + _CHUNK_ROWS)
            yield part, self.run(readings[part], starts[part])


def bounds_of(channel: Channel) -> tuple[int, ...]:
    """A row of the table that the health check reads, in Python and in C."""
    rail = MISSING if channel.rail is None else channel.rail
    return channel.floor, rail, channel.frozen_after, channel.least, channel.most, channel.middle


class Interpreter:
    """The twin of NAME_step and its state. Set `lessons` to follow a board that is being taught."""

    def __init__(self, program: Program, lessons: Lessons | None = None) -> None:
        self.program, self.lessons = program, lessons
        self._frontend = Frontend(program.inputs, program.signals, program.may_miss, program.warm_up)
        self._scores = np.zeros(256, np.int64)

    def run(self, readings: Int16Array, starts: Flags | None = None) -> Trace:
        """One step for each row. A row marked in `starts` follows a NAME_restart."""
        parts = [part.outputs() for part in self.run_in_parts(readings, starts)]
        return Trace(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def run_in_parts(self, readings: Int16Array, starts: Flags | None = None) -> Iterator[Trace]:
        """The same a few rows at a time, in constant memory."""
        readings = np.ascontiguousarray(readings, dtype=np.int16)
        starts = np.zeros(len(readings), np.bool_) if starts is None else np.ascontiguousarray(starts)
        for _, sensed in self._frontend.run_in_parts(readings, starts):
            yield self._judge(sensed)

    def _judge(self, sensed: Sensed) -> Trace:
        program, classifier = self.program, self.program.classifier
        features = sensed.table(program.features)
        nearest, scores = classifier.score(features, self.lessons)
        too_weak = np.zeros(len(features), np.bool_)
        if classifier.least_score:
            too_weak = scores.max(axis=1) < classifier.least_score
        if program.smoothing:
            scores = smooth(np.ascontiguousarray(scores), program.smoothing, sensed.fresh, self._scores)
            nearest = scores.argmax(axis=1).astype(np.uint8)
        margins = margins_of(scores, nearest)

        distance = np.zeros(len(features), np.uint16)
        unfamiliar = too_weak
        if envelope := program.envelope_after(self.lessons):
            distance = envelope.distance(sensed.table(envelope.signals), nearest, program.may_miss)
            unfamiliar = too_weak | (distance > envelope.limit)

        cause, culprit = sensed.cause, sensed.input
        if self.lessons is not None:  # a taught smell may well lie outside the training range
            excused = (cause == Cause.OUT_OF_RANGE) & np.isin(nearest, list(self.lessons.centres))
            cause[excused], culprit[excused] = Cause.NONE, 0
        cause[(cause == Cause.NONE) & unfamiliar] = Cause.UNFAMILIAR
        cause[(cause == Cause.NONE) & (margins < program.confidence.least_margin)] = Cause.AMBIGUOUS

        faulty = cause >= Cause.FROZEN
        status = np.select(
            [faulty, sensed.warming, cause != Cause.NONE], [Status.FAULT, Status.WARMING_UP, Status.UNKNOWN]
        ).astype(np.uint8)
        confidence = np.where(faulty, np.uint8(0), program.confidence.percent(margins, distance))
        return Trace(status, cause, culprit, nearest, confidence, distance, features, scores)
