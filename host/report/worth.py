"""The worth of each sensor: the accuracy lost when its readings come from another time."""

from dataclasses import dataclass, replace

import numpy as np

from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals import inputs_behind
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.report.drawing import evenly
from fuzzynose.training.scoring import run
from fuzzynose.training.stream import Stream

_SHIFTS = (0.13, 0.29, 0.47, 0.61, 0.83)  # shares of the data, uneven so as not to keep step with the classes
_BUDGET = 400_000  # rows x inputs for each shift
_WINDOWS = 100


@dataclass(frozen=True)
class Worth:
    name: str
    loss: float  # of accuracy, in 0..1; may be a little negative
    features: int  # that read it


def measure_worth(program: Program, dataset: Dataset, classes: tuple[str, ...]) -> list[Worth]:
    """The most valuable first; nothing unless there are labelled rows of two classes."""
    stream = _some_rows(dataset, max(_BUDGET // len(program.inputs), 4 * program.warm_up * _WINDOWS))
    if len(np.setdiff1d(stream.labels, [UNLABELLED])) < 2:
        return []
    values = dataset.values[stream.rows]
    sample = replace(dataset, values=values, labels=stream.labels)
    stream = Stream(sample, np.arange(len(values)), stream.starts)

    def accuracy() -> float:
        correct = run(program, stream, classes).correct
        return float(correct.sum() / max(len(correct), 1))

    whole, behind = accuracy(), inputs_behind(program.signals)
    names = [column.name for column in dataset.columns]
    worths = []
    for index, channel in enumerate(program.inputs):
        column = values[:, names.index(channel.name)]
        is_present = ~np.isnan(column)
        own, shifted = column[is_present], []
        for shift in _SHIFTS:
            column[is_present] = np.roll(own, round(shift * len(own)))
            shifted.append(accuracy())
        column[is_present] = own
        features = sum(index in behind[signal] for signal in program.features)
        worths.append(Worth(channel.name, whole - float(np.mean(shifted)), features))
    return sorted(worths, key=lambda worth: -worth.loss)


def _some_rows(dataset: Dataset, most: int) -> Stream:
    """All rows, or about `most` of them in stretches spread evenly."""
    rows, length = len(dataset.labels), max(most // _WINDOWS, 1)
    if rows <= most:
        return Stream.of(dataset)
    chosen = np.zeros(rows, np.bool_)
    chosen[evenly(rows - length + 1, _WINDOWS)[:, None] + np.arange(length)] = True
    return Stream.of(dataset, chosen)
