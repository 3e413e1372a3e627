"""Running a program over labelled rows, and the figures that come of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.judgement import margins_of
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Status
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.data.tally import listed
from fuzzynose.errors import InputError
from fuzzynose.model.evaluation import Evaluation
from fuzzynose.model.seen import Seen
from fuzzynose.training.stream import Stream

_Z_95 = 1.96


@dataclass(frozen=True)
class Outcomes:
    """The verdicts on those rows that have a label and the inputs that the model needs."""

    rows: NDArray[np.intp]  # in the Dataset
    group: NDArray[np.int32]  # the row's recording, with its copies
    truth: NDArray[np.int16]  # this and `nearest` index the classes that `run` was given
    nearest: NDArray[np.int16]
    status: NDArray[np.uint8]
    margin: NDArray[np.uint16]
    distance: NDArray[np.uint16]

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        nothing: list[Any] = [np.empty(0, np.uint8)] * len(fields(cls))
        parts = list(parts) or [cls(*nothing)]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, chosen: NDArray[Any]) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def correct(self) -> NDArray[np.bool_]:
        return np.asarray(self.truth == self.nearest)


def run(program: Program, stream: Stream, classes: Sequence[str]) -> Outcomes:
    """`classes` holds all of the program's and the Dataset's."""
    from_program = np.array([classes.index(name) for name in program.classes], np.int16)
    from_dataset = np.array([*map(classes.index, stream.dataset.classes), UNLABELLED], np.int16)
    parts, first = [], 0
    for trace in Interpreter(program).run_in_parts(stream.readings(program.inputs), stream.starts):
        rows = stream.rows[first : first + len(trace.status)]
        first += len(rows)
        truth = from_dataset[stream.dataset.labels[rows]]
        margins = margins_of(trace.scores, trace.nearest)
        group, nearest = stream.dataset.groups[stream.dataset.recordings[rows]], from_program[trace.nearest]
        part = Outcomes(rows, group, truth, nearest, trace.status, margins, trace.distance)
        parts.append(part[(truth != UNLABELLED) & ~program.lacks_input(trace)])
    return Outcomes.joined(parts)


def evaluate(program: Program, dataset: Dataset, seen: Seen | None = None) -> Evaluation:
    """The program's figures on these rows, with a caution if `seen` shows that it was trained on some."""
    classes = [*program.classes, *(name for name in dataset.classes if name not in program.classes)]
    stream = Stream.of(dataset)
    outcomes = run(program, stream, classes)
    if not len(outcomes.rows):
        raise InputError("No row has both a label and every input. See what `fuzzynose inspect` makes of it.")
    carried = run(program, stream.back_to_back(0), classes) if program.warm_up else None
    cautions = list(_seen_cautions(seen, program, dataset, outcomes)) if seen else []
    if strangers := classes[len(program.classes) :]:
        cautions.append(
            f"The model does not know these classes, so their rows count as wrong: {', '.join(strangers)}."
        )
    evaluation = summarise(outcomes, carried, dataset, classes, "the data given")
    return evaluation.model_copy(update={"cautions": tuple(cautions)})


def _seen_cautions(seen: Seen, program: Program, dataset: Dataset, outcomes: Outcomes) -> Iterator[str]:
    found = seen.among(program, dataset)
    if not found.share:
        return
    if dataset.is_series:
        names = listed(
            (dataset.recording_names[index] for index in np.flatnonzero(found.recordings).tolist()), 3
        )
        count = len(found.recordings)
        what = f"{found.recordings.sum():,} of these {count:,} recordings ({names})" if count > 1 else names
    else:
        what = f"{'' if seen.is_whole else 'about '}{found.share:.0%} of these rows"
    others = outcomes.correct[~found.recordings[dataset.recordings[outcomes.rows]]]
    can_score = len(others) and (dataset.is_series or seen.is_whole)
    way_out = (
        f"On the others it is {others.mean():.1%}." if can_score else "Give it data that it has not seen."
    )
    yield f"The model was trained on {what}, so this accuracy is too optimistic. {way_out}"


def summarise(
    outcomes: Outcomes, carried: Outcomes | None, dataset: Dataset, classes: Sequence[str], method: str
) -> Evaluation:
    """`carried` is the same rows with their recordings played back to back."""
    correct, recordings = outcomes.correct, dataset.recordings[outcomes.rows]
    cells = outcomes.truth.astype(np.intp) * len(classes) + outcomes.nearest
    is_settled = np.zeros(len(dataset.labels), np.bool_)
    is_settled[outcomes.rows] = outcomes.status != Status.WARMING_UP
    counts = np.bincount(outcomes.status, minlength=len(Status))
    return Evaluation(
        method=method,
        rows=len(correct),
        recordings=int(np.count_nonzero(np.bincount(recordings))),
        classes=tuple(classes),
        confusion=np.bincount(cells, minlength=len(classes) ** 2).reshape(-1, len(classes)).tolist(),
        accuracy=float(correct.mean()),
        interval=_interval(correct, outcomes.group),
        settled_accuracy=_share(correct[is_settled[outcomes.rows]]) if counts[Status.WARMING_UP] else None,
        back_to_back_accuracy=_share(carried.correct[is_settled[carried.rows]]) if carried else None,
        statuses={status.word: int(counts[status]) for status in Status},
        ok_accuracy=_share(correct[outcomes.status == Status.OK]),
    )


def standard_error(totals: NDArray[Any], rows: NDArray[Any]) -> float:
    """Of sum(totals) / sum(rows), where each entry is one independent recording."""
    count = np.count_nonzero(rows)
    residuals = totals - rows * (totals.sum() / rows.sum())
    return math.sqrt((residuals**2).sum() * count / max(count - 1, 1)) / float(rows.sum())


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None


def _interval(correct: NDArray[np.bool_], groups: NDArray[np.int32]) -> tuple[float, float] | None:
    """Wilson's interval, with an effective sample size from the variance between recordings."""
    rows = np.bincount(groups)
    recordings = int(np.count_nonzero(rows))
    if recordings < 2:
        return None
    share, error = float(correct.mean()), standard_error(np.bincount(groups, correct), rows)
    # Recordings that happen to agree are no proof that the next will: count each as at most four trials.
    trials = min(share * (1 - share) / error**2, 4 * recordings) if error > 1e-9 else recordings
    shrinkage = _Z_95**2 / trials
    half = math.sqrt(share * (1 - share) * shrinkage + shrinkage**2 / 4)
    low, high = ((share + shrinkage / 2 + side) / (1 + shrinkage) for side in (-half, half))
    return min(max(low, 0.0), share), max(min(high, 1.0), share)
