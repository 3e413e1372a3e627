"""The integer program: all that the board computes, from a reading to a verdict."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator

from fuzzynose.codegen.channel import Channel, Name
from fuzzynose.codegen.classifiers import AnyClassifier
from fuzzynose.codegen.fingerprint import fingerprint_of
from fuzzynose.codegen.integers import INT16_MAX, LEAST_READING, Int16Array
from fuzzynose.codegen.judgement import Confidence, Envelope
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.codegen.signals import Signal, check_signals, quantities_of
from fuzzynose.codegen.signals.operation import Quantity
from fuzzynose.codegen.verdict import Cause, Trace
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_FEATURES, MAX_SENSORS
from fuzzynose.schema import Frozen


class Program(Frozen):
    inputs: Annotated[tuple[Channel, ...], Field(min_length=1, max_length=MAX_SENSORS)]
    period_ms: Annotated[int, Field(ge=1, le=(1 << 31) - 1)] | None = None  # None if training could not tell
    warm_up: Annotated[int, Field(ge=0, le=65534)] = 0  # readings before the first verdict
    signals: Annotated[tuple[Signal, ...], Field(max_length=8 * MAX_FEATURES)]
    features: Annotated[tuple[int, ...], Field(min_length=1, max_length=MAX_FEATURES)]  # indices of signals
    classes: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MAX_CLASSES)]
    classifier: Annotated[AnyClassifier, Field(discriminator="kind")]
    smoothing: Annotated[int, Field(ge=0, le=8)] = 0  # a new score weighs 2**-smoothing
    envelope: Envelope | None = None
    confidence: Confidence

    @model_validator(mode="after")
    def _check_parts_agree(self) -> Self:
        check_signals(self.signals, len(self.inputs))
        watched = self.envelope.signals if self.envelope else ()
        if not all(0 <= index < len(self.signals) for index in (*self.features, *watched)):
            raise ValueError("a feature is not one of the signals")
        if len(set(self.features)) != len(self.features) or len(set(self.classes)) != len(self.classes):
            raise ValueError("a feature or a class is listed twice")
        if (self.classifier.feature_count, self.classifier.class_count) != (
            len(self.features),
            len(self.classes),
        ):
            raise ValueError("the classifier has other features or classes than the program")
        if self.envelope and len(self.envelope.centres) != len(self.classes):
            raise ValueError("the envelope has other classes than the program")
        if self.classifier.is_teachable and not set(watched) <= set(self.features):
            raise ValueError("the envelope of a model that can be taught may watch only its features")
        return self

    @property
    def may_miss(self) -> bool:
        """Whether a row that lacks some inputs still gets a verdict."""
        return self.classifier.takes_missing

    @property
    def lesson_slots(self) -> int:
        room = self.classifier.no_lessons
        return room.slot_count if room else 0

    @property
    def has_log_inputs(self) -> bool:
        return any(channel.scale.logarithmic for channel in self.inputs)

    @property
    def fingerprint(self) -> int:
        """32 bits that identify the model, whatever its layout and its room for lessons."""
        return fingerprint_of(self)

    @property
    def feature_quantities(self) -> list[Quantity]:
        """Each feature's name, unit and scale."""
        quantities = quantities_of(self.signals, self.inputs)
        return [quantities[index] for index in self.features]

    def encode(self, values: ArrayLike) -> Int16Array:
        """Rows x inputs, from the user's units to readings."""
        return encode(self.inputs, values)

    def lacks_input(self, trace: Trace) -> NDArray[np.bool_]:
        """The rows whose fault is an input with no value, or a logarithmic one with a marker in its place."""
        is_logarithmic = np.array([channel.scale.logarithmic for channel in self.inputs])
        has_marker = (trace.cause == Cause.RAILED) & is_logarithmic[trace.input]
        return np.asarray((trace.cause == Cause.MISSING) | has_marker)

    def without_unread_inputs(self) -> Self:
        read = sorted({index for signal in self.signals for index in signal.inputs})
        new_index = {old: new for new, old in enumerate(read)}
        signals = tuple(signal.with_inputs(new_index) for signal in self.signals)
        return self.model_copy(update={"inputs": tuple(self.inputs[old] for old in read), "signals": signals})

    def with_room_for(self, lessons: int) -> Self:
        return self.model_copy(update={"classifier": self.classifier.with_room_for(lessons)})

    def envelope_after(self, lessons: Lessons | None) -> Envelope | None:
        """The envelope with its centres where teaching has moved them."""
        if self.envelope is None or lessons is None:
            return self.envelope
        columns = [self.features.index(index) for index in self.envelope.signals]
        return self.envelope.moved({index: centre[columns] for index, centre in lessons.centres.items()})

    def taught(self, lessons: Lessons, new_names: Sequence[str]) -> "Program":
        """A program with a board's lessons made permanent, and its classes sorted again."""
        names = [*self.classes, *new_names]
        order = sorted(range(len(names)), key=names.__getitem__)
        parts = dict(self, classes=sorted(names), classifier=self.classifier.folded(lessons, order))
        if envelope := self.envelope_after(lessons):
            tables = {
                key: tuple(getattr(envelope, key)[old] for old in order) for key in ("centres", "gains")
            }
            parts["envelope"] = envelope.model_copy(update=tables)
            if (
                lessons.centres
            ):  # a taught smell may lie outside the training range: leave that to the envelope
                anywhere = {"least": LEAST_READING + 1, "most": INT16_MAX - 1}
                parts["inputs"] = [each.model_copy(update=anywhere) for each in self.inputs]
        return Program.model_validate(parts)


def encode(inputs: Sequence[Channel], values: ArrayLike, names: Sequence[str] | None = None) -> Int16Array:
    """`names` are those of the columns of `values`, by default the inputs' own."""
    table, wanted = np.asarray(values, dtype=np.float64), [channel.name for channel in inputs]
    if absent := [name for name in wanted if name not in (names or wanted)]:
        raise InputError(f"The data has no column {absent[0]}. The model reads {', '.join(wanted)}.")
    if table.ndim != 2 or table.shape[1] != len(names or wanted):
        raise InputError(
            f"The data has the shape {table.shape}. Give rows of the model's {len(inputs)} inputs."
        )
    readings = np.empty((len(table), len(inputs)), np.int16)
    for index, channel in enumerate(inputs):
        readings[:, index] = channel.scale.encode(table[:, names.index(channel.name) if names else index])
    return readings
