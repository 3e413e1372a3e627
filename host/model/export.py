"""From an estimator fitted in Python to an integer program."""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzynose.codegen.classifiers import AnyClassifier
from fuzzynose.codegen.integers import Int16Array, Scale
from fuzzynose.codegen.judgement import FAR, Confidence, Envelope
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals.reading import Reading
from fuzzynose.data.dataset import Column
from fuzzynose.errors import InputError
from fuzzynose.model.channels import fit_channels
from fuzzynose.model.envelope import fit_envelope

_INSIDE_SHARE = 0.995  # of the training rows; the rest may be strays
_ROOM_FOR_NEW_ROWS = 1.5  # they lie farther out than the rows that the envelope was fitted on


@runtime_checkable
class Lowerable(Protocol):
    """A fitted estimator that has an integer form. It may also have `categories_`: {column: words}."""

    needs_linear_scales: ClassVar[bool]

    def encode(self, X: ArrayLike) -> NDArray[np.float64]: ...

    def lower(self, scales: Sequence[Scale]) -> AnyClassifier: ...


def period_ms(period_s: float | None) -> int | None:
    return None if period_s is None else min(max(round(period_s * 1000), 1), (1 << 31) - 1)


def program_of(estimator: Any, X: ArrayLike, names: Sequence[str] | None, period_s: float | None) -> Program:
    """With no held-out rows to calibrate on, its confidence is 0, for "not known"."""
    if not isinstance(estimator, Lowerable):
        raise InputError(
            f"A {type(estimator).__name__} cannot run on a board. "
            "Give one of fuzzynose's classifiers, such as FuzzyForestClassifier, fitted on the readings."
        )
    fitted = vars(estimator)
    values, categories = estimator.encode(X), fitted.get("categories_", {})
    if names is None:
        names = list(fitted.get("feature_names_in_", [f"x{index}" for index in range(values.shape[1])]))
    if not len(names) == values.shape[1] == (count := fitted["n_features_in_"]):
        raise InputError(f"The estimator has {count} inputs. Give X and names with as many.")
    columns = [Column(name=name, categories=categories.get(i, ())) for i, name in enumerate(names)]
    inputs = fit_channels(columns, values, linear=estimator.needs_linear_scales)
    program = Program(
        inputs=inputs,
        period_ms=period_ms(period_s),
        signals=tuple(Reading(input=index) for index in range(len(inputs))),
        features=tuple(range(len(inputs))),
        classes=tuple(str(label) for label in fitted["classes_"]),
        classifier=estimator.lower([channel.scale for channel in inputs]),
        confidence=Confidence(percents=(0,)),
    )
    return program.model_copy(update={"envelope": _envelope_around(program, program.encode(values))})


def _envelope_around(program: Program, readings: Int16Array) -> Envelope | None:
    """A class is fitted on the training rows that are classified as it, or on all if none is."""
    watched = [index for index in program.classifier.used_features if not program.inputs[index].categories]
    if not program.may_miss:  # a tree splits on few inputs, and the rest can still be impossible
        watched = list(program.features)
    if not watched:
        return None
    table, nearest = readings[:, watched], program.classifier.classify(readings)
    by_class = [table[nearest == label] for label in range(len(program.classes))]
    envelope = fit_envelope(watched, [1] * len(watched), [each if len(each) else table for each in by_class])
    distances = envelope.distance(table, nearest, program.may_miss)
    usual = np.quantile(np.where(distances < FAR, distances, 0), _INSIDE_SHARE, method="higher")
    limit = min(_ROOM_FOR_NEW_ROWS * max(usual.item(), envelope.one_spread), FAR - 1)
    return envelope.model_copy(update={"limit": round(limit)})
