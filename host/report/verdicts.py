"""One pass of the program over DATA, keeping what the plots need."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Status
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.training.stream import Stream

_SAMPLE_ROWS = 10_000


@dataclass(frozen=True)
class Verdicts:
    classes: tuple[str, ...]  # the model's, then any others of the data
    truth: NDArray[np.int16]  # for each row; an index into classes, or UNLABELLED
    nearest: NDArray[np.uint8]
    status: NDArray[np.uint8]
    is_scored: NDArray[np.bool_]  # has a label, and the inputs that the model needs
    sample: NDArray[np.intp]  # some of the rows that are not faults, in random order
    features: NDArray[np.float64]  # of those rows, in the user's units


def run_model(program: Program, dataset: Dataset) -> Verdicts:
    classes = (*program.classes, *(name for name in dataset.classes if name not in program.classes))
    truth = np.array([*map(classes.index, dataset.classes), UNLABELLED], np.int16)[dataset.labels]
    rng = np.random.default_rng(0)
    wanted = (truth != UNLABELLED) | (truth == UNLABELLED).all()
    wanted &= rng.random(len(truth), np.float32) * wanted.sum() < _SAMPLE_ROWS
    stream = Stream.of(dataset)
    nearest, status, lacking, features, first = [], [], [], [], 0
    for trace in Interpreter(program).run_in_parts(stream.readings(program.inputs), stream.starts):
        chosen = wanted[first : first + len(trace.status)]
        chosen &= trace.status != Status.FAULT
        first += len(chosen)
        nearest.append(trace.nearest)
        status.append(trace.status)
        lacking.append(program.lacks_input(trace))
        features.append(trace.features[chosen])
    order = rng.permutation(np.count_nonzero(wanted))
    columns = zip(program.feature_quantities, np.concatenate(features)[order].T, strict=True)
    return Verdicts(
        classes,
        truth,
        np.concatenate(nearest),
        np.concatenate(status),
        (truth != UNLABELLED) & ~np.concatenate(lacking),
        np.flatnonzero(wanted)[order],
        np.column_stack([quantity.scale.decode(column) for quantity, column in columns]),
    )
