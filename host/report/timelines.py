"""For each recording: its readings, its labels and the verdicts, side by side in time."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.verdict import Status
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.report.drawing import Ruler, evenly, line
from fuzzynose.report.verdicts import Verdicts
from fuzzynose.text import counted

WIDTH, TRACE_HEIGHT = 600, 30
MOST_RECORDINGS = 400
_MOST_TRACES = 6
_TRACE_POINTS = 40_000  # on the whole page
_SLOTS = 200  # in a strip; each shows the commonest verdict of its rows


@dataclass(frozen=True)
class Span:
    x: float
    width: float
    style: str  # a CSS class
    text: str


@dataclass(frozen=True)
class Timeline:
    name: str
    length: str
    accuracy: float | None
    traces: list[str]
    labels: list[Span]
    verdicts: list[Span]


def draw_timelines(dataset: Dataset, verdicts: Verdicts) -> list[Timeline]:
    """The least accurate first. A table of independent rows is drawn as one line, in the files' order."""
    starts = np.flatnonzero(dataset.starts) if dataset.is_series else np.zeros(1, np.intp)
    ends = np.append(starts[1:], len(verdicts.truth))
    is_scored = verdicts.is_scored
    scored = np.add.reduceat(is_scored, starts, dtype=np.intp)
    right = np.add.reduceat(is_scored & (verdicts.truth == verdicts.nearest), starts, dtype=np.intp)
    accuracies = np.where(scored, right / np.maximum(scored, 1), np.inf)
    shown = np.argsort(accuracies, kind="stable")[:MOST_RECORDINGS]

    count = len(verdicts.classes)
    meanings = [(f"c{index}", name) for index, name in enumerate(verdicts.classes)]
    meanings += [(status.word, status.word) for status in Status] + [("", "")]
    some = dataset.values[evenly(len(dataset.values), 10_000), :_MOST_TRACES]
    rulers = [Ruler.around(column, TRACE_HEIGHT - 1, 1, 0) for column in some.T] if dataset.is_series else []
    points = int(np.clip(_TRACE_POINTS / len(shown) / max(len(rulers), 1), 20, _SLOTS))
    names = [dataset.recording_names[index] for index in shown] if dataset.is_series else ["All rows"]
    names = _without_common_folder(names)
    timelines = []
    for index, name in zip(shown.tolist(), names, strict=True):
        rows = slice(starts[index], ends[index])
        values, status, truth = dataset.values[rows], verdicts.status[rows].astype(int), verdicts.truth[rows]
        at = evenly(len(values), points)
        xs = np.round((at + 0.5) * WIDTH / len(values))
        timeline = Timeline(
            name,
            _length(len(values), dataset.period_s if dataset.is_series else None),
            float(accuracies[index]) if scored[index] else None,
            [line(xs, ruler(values[at, column])) for column, ruler in enumerate(rulers)],
            _spans(np.where(truth == UNLABELLED, len(meanings) - 1, truth), meanings),
            _spans(np.where(status == Status.OK, verdicts.nearest[rows], count + status), meanings),
        )
        timelines.append(timeline)
    return timelines


def _without_common_folder(names: list[str]) -> list[str]:
    folder = names[0]
    while folder := folder.rpartition(os.sep)[0]:
        if all(name.startswith(folder + os.sep) for name in names):
            return [name.removeprefix(folder + os.sep) for name in names]
    return names


def _length(rows: int, period_s: float | None) -> str:
    if period_s is None:
        return counted(rows, "row")
    seconds = rows * period_s
    unit, size = ("h", 3600) if seconds >= 3 * 3600 else ("min", 60) if seconds >= 180 else ("s", 1)
    return f"{seconds / size:,.{int(seconds < 10)}f} {unit}"


def _spans(codes: NDArray[np.integer], meanings: list[tuple[str, str]]) -> list[Span]:
    slots = min(len(codes), _SLOTS)
    commonest = np.array([np.bincount(part).argmax() for part in np.array_split(codes, slots)])
    edges = np.flatnonzero(np.diff(commonest, prepend=-1, append=-1))
    rows = edges * (len(codes) // slots) + np.minimum(edges, len(codes) % slots)
    xs = (rows * WIDTH / len(codes)).tolist()
    return [
        Span(round(x, 1), round(end - x, 1), *meanings[code])
        for x, end, code in zip(xs, xs[1:], commonest[edges[:-1]], strict=False)
        if meanings[code][0]
    ]
