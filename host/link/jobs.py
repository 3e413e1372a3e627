"""What `verify` gives each of the model's C functions, and the words that Python expects back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.classifier import Check
from fuzzynose.codegen.edges import edge_readings
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.recurrences import Flags
from fuzzynose.link.board import Board
from fuzzynose.link.lessons import read_lessons
from fuzzynose.link.protocol import RESULT_WORDS, Kind
from fuzzynose.link.session import VERDICT, Words

_JOB_ROWS = 4096
_REAL_FEATURE_ROWS = 64  # that join the classifier's edge cases
_LESSON_ROWS = 24


@dataclass(frozen=True)
class Job:
    function: str
    kind: Kind
    rows: Int16Array
    expected: Words  # rows x output words
    names: Sequence[str]  # of the output words
    is_edge_case: bool = True
    starts: Flags | None = None
    first_row: int = 0  # the model's state carries on from the job before, unless this is 0
    pupil: int = 0

    def split(self, size: int) -> Iterator[Self]:
        for first in range(0, len(self.rows), size):
            part = slice(first, first + size)
            rows, expected = self.rows[part], self.expected[part]
            starts = None if self.starts is None else self.starts[part]
            yield replace(self, rows=rows, expected=expected, starts=starts, first_row=self.first_row + first)

    def differences(self, actual: Words) -> dict[str, tuple[int, int]]:
        """For a job of one row: Python's and the board's value of each output that differs."""
        is_signed = [name.startswith(("feature", "lesson")) for name in self.names]
        both = np.stack([self.expected[0], actual])
        pairs = zip(self.names, np.where(is_signed, both.view(np.int16), both).T.tolist(), strict=True)
        return {name: (ours, theirs) for name, (ours, theirs) in pairs if ours != theirs}


class Jobs:
    """Makes the jobs for a board that holds this program, allowing for what it has been taught."""

    def __init__(self, board: Board, program: Program) -> None:
        self._program, self._lessons = program, read_lessons(board)
        spare = (f"slot {i}" for i in range(len(board.classes), board.identity.score_count))
        self._score_names = [f"score of {name}" for name in (*board.classes, *spare)]

    def steps(self, readings: Int16Array, starts: Flags | None, is_edge_case: bool = False) -> Iterator[Job]:
        interpreter = Interpreter(self._program, self._lessons)
        feature_names = (f"feature {each.name}" for each in self._program.feature_quantities)
        names = [*VERDICT, *self._score_names, *feature_names]
        for first in range(0, len(readings), _JOB_ROWS):
            part = slice(first, first + _JOB_ROWS)
            restarts = None if starts is None else starts[part]
            trace = interpreter.run(readings[part], restarts)
            verdict = (getattr(trace, name) for name in VERDICT)
            expected = _words(*verdict, _padded(trace.scores, len(self._score_names)), trace.features)
            yield Job("NAME_step", Kind.STEP, readings[part], expected, names, is_edge_case, restarts, first)

    def edge_cases(self, readings: Int16Array, starts: Flags | None) -> list[Job]:
        program, classifier, lessons = self._program, self._program.classifier, self._lessons
        stride = max(1, len(readings) // _REAL_FEATURE_ROWS)
        traces = Interpreter(program).run_in_parts(readings, starts)
        real = [trace.features[::stride].copy() for trace in traces]
        features = np.concatenate([classifier.edge_cases(np.random.default_rng(0)), *real])
        jobs = [*self.steps(edge_readings(program), None, is_edge_case=True)]
        for first in range(0, len(features), _JOB_ROWS):
            rows = features[first : first + _JOB_ROWS]
            nearest, scores = classifier.score(rows, lessons)
            results = {"NAME_classify": classifier.classify(rows), "NAME_score": nearest}
            check = Check("NAME_classify and NAME_score", "CLASSIFY", rows, results, scores)
            jobs.append(self._job(check, first))
        jobs += map(self._job, classifier.own_checks(features))
        if lessons and lessons.slot_count:
            rows = features[:: -max(1, len(features) // _LESSON_ROWS)]
            jobs.append(_teach_job(len(program.classes), lessons, rows))
        return jobs

    def _job(self, check: Check, first_row: int = 0) -> Job:
        names = [*check.results, *(f"result {i}" for i in range(len(check.results), RESULT_WORDS))]
        expected = _padded(_words(*check.results.values()), RESULT_WORDS)
        if check.scores is not None:
            names += self._score_names
            expected = _words(expected, _padded(check.scores, len(self._score_names)))
        return Job(check.function, Kind[check.request], check.rows, expected, names, first_row=first_row)


def _teach_job(class_count: int, lessons: Lessons, rows: Int16Array) -> Job:
    """The board does not save these lessons."""
    pupil = lessons.slots[0].label if lessons.slots else 0
    after = []
    for row in rows:
        lessons = lessons.taught(pupil, row, class_count)
        after.append(np.frombuffer(lessons.to_bytes(), "<u2"))
    names = [f"lesson word {i}" for i in range(len(after[0]))]
    return Job("NAME_teach", Kind.TEACH, rows, np.array(after), names, pupil=pupil)


def _words(*columns: NDArray[Any]) -> Words:
    return np.column_stack([column.astype(np.uint16) for column in columns])


def _padded(table: NDArray[Any], width: int) -> Words:
    return np.pad(table.astype(np.uint16), ((0, 0), (0, width - table.shape[1])))
