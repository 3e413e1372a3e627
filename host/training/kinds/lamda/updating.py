"""Carries on training a LAMDA model from its file, without the rows that it has seen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import FAILED, FULL_SCORE, INT16_MAX, MISSING, Int16Array
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.judgement import Envelope
from fuzzynose.codegen.lamda.adequacy import Floats
from fuzzynose.codegen.lamda.arithmetic import STRICTEST
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Status
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.errors import InputError
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier
from fuzzynose.model.file import Model
from fuzzynose.model.seen import Seen
from fuzzynose.training.logarithms import straight_values

Names = NDArray[np.str_]


def resumed(program: Program) -> LAMDAClassifier:
    """The estimator that was lowered to this program, on its features."""
    classifier = program.classifier
    if not isinstance(classifier, Lamda):
        raise InputError(
            f"This is {classifier.title}, and only LAMDA can be updated. Train with --model lamda."
        )
    tallies = {term.features: term.tally for term in classifier.terms if term.tally}
    if len(tallies) < len(classifier.terms):
        raise InputError("This model was read back from a taught board. Go on with `teach`, or train again.")
    order = np.argsort(program.classes)
    estimator = LAMDAClassifier(
        connective=classifier.connective,
        exigency=classifier.exigency / STRICTEST,
        limit=classifier.limit / FULL_SCORE,
    )
    tallies = {features: tally.rearranged(order) for features, tally in tallies.items()}
    return estimator.resume(tallies, sorted(program.classes), classifier.feature_count)


def updated(model: Model, dataset: Dataset) -> tuple[Model, int]:
    """The model with the Dataset's rows added, and their number. Its old evaluation no longer holds."""
    program, estimator = model.program, resumed(model.program)
    readings = program.encode(dataset.values)
    for index, channel in enumerate(program.inputs):
        if channel.categories:  # all new categories share one code, which must go on meaning "new"
            readings[readings[:, index] == len(channel.categories), index] = MISSING
    parts = Interpreter(program).run_in_parts(readings, dataset.starts)
    features, statuses = map(
        np.concatenate, zip(*((part.features, part.status) for part in parts), strict=True)
    )
    usable = (dataset.labels != UNLABELLED) & (statuses <= Status.UNKNOWN)
    if not usable.any():
        raise InputError(
            "No row has a class and sound readings past the model's warm-up. "
            "See what `fuzzynose predict` makes of them."
        )
    features, names = features[usable], np.array(dataset.classes)[dataset.labels[usable]]
    scales = [quantity.scale for quantity in program.feature_quantities]
    values = straight_values(scales, features, names)

    # Training may have weighted its rows. A new row counts as their average did.
    fullest = max(estimator.tallies_.values(), key=lambda tally: tally.rows)
    row_weight = sum(fullest.weights) / max(fullest.rows, 1)
    old_rows = dict(zip(estimator.classes_, np.divide(fullest.weights, row_weight), strict=True))
    estimator.partial_fit(values, names, sample_weight=np.full(len(names), row_weight))

    classes = estimator.classes_.tolist()
    changes = {
        "classes": classes,
        "classifier": estimator.lower([scale.straight for scale in scales]),
        "inputs": [
            _stretched(each, column) for each, column in zip(program.inputs, readings[usable].T, strict=True)
        ],
        "envelope": _moved(program, features, names, old_rows, classes),
    }
    recipe = model.recipe.model_copy(update={"classes": tuple(classes)})
    program = Program.model_validate(dict(program, **changes))
    seen = Seen.of(program, dataset, model.seen)
    return Model(board=model.board, recipe=recipe, seen=seen, program=program), len(names)


def _stretched(channel: Channel, readings: Int16Array) -> Channel:
    """Its range takes in the readings, and keeps its margins."""
    given = readings[readings != MISSING]
    low, high = int(given.min(initial=channel.low)), int(given.max(initial=channel.high))
    least = min(max(channel.least + low - channel.low, FAILED + 1), channel.least)
    most = min(channel.most + high - channel.high, INT16_MAX)
    return channel.model_copy(update={"low": low, "high": high, "least": least, "most": most})


def _moved(
    program: Program, features: Int16Array, names: Names, old_rows: dict[str, float], classes: Sequence[str]
) -> Envelope | None:
    """The test for unknown smells, with each class's centre at the mean of its old and new rows."""
    if (envelope := program.envelope) is None:
        return None
    watched = np.ma.masked_equal(
        features[:, [program.features.index(each) for each in envelope.signals]], MISSING
    )
    old = dict(zip(program.classes, zip(envelope.centres, envelope.gains, strict=True), strict=True))
    centres, gains = [], []
    for name in classes:
        centre, gain = old.get(name, (np.zeros(len(envelope.signals)), envelope.new_class_gains))
        rows = watched[names == name]
        counts: Floats = rows.count(axis=0) + old_rows.get(name, 0.0)
        sums = rows.filled(0).sum(axis=0, dtype=np.float64) + np.multiply(centre, old_rows.get(name, 0.0))
        centres.append(np.rint(sums / np.where(counts > 0, counts, 1)).astype(int).tolist())
        gains.append(np.where(counts > 0, gain, 0).tolist())
    return Envelope.model_validate(dict(envelope, centres=centres, gains=gains))
