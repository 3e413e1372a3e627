"""What `verify` gives each of the model's C functions, and the words that Python expects back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.classifier import Check
from fuzzynose.codegen.edges import edge_readings
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.codegen.program import Program
from fuzzynose.link.board import Board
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
    starts: NDArray[np.bool_] | None = None
    first_row: int = 0  # the model's state carries on from the job before, unless this is 0
    pupil: int = 0

    def differences(self, row: int, actual: Words) -> dict[str, tuple[int, int]]:
        def number(words: Words, index: int) -> int:
            is_signed = self.names[index].startswith(("feature", "lesson"))
            return int(words.view(np.int16)[index] if is_signed else words[index])

        expected = self.expected[row]
        return {
            self.names[i]: (number(expected, i), number(actual, i))
            for i in np.flatnonzero(expected != actual).tolist()
        }


def step_jobs(
    board: Board,
    program: Program,
    lessons: Lessons | None,
    readings: Int16Array,
    starts: NDArray[np.bool_] | None,
    is_edge_case: bool = False,
) -> Iterator[Job]:
    interpreter = Interpreter(program, lessons)
    names = [*VERDICT, *_score_names(board), *(f"feature {each.name}" for each in program.feature_quantities)]
    for first in range(0, len(readings), _JOB_ROWS):
        part = slice(first, first + _JOB_ROWS)
        restarts = None if starts is None else starts[part]
        trace = interpreter.run(readings[part], restarts)
        verdict = (getattr(trace, name) for name in VERDICT)
        expected = _words(*verdict, _padded(trace.scores, board.identity.score_count), trace.features)
        yield Job("NAME_step", Kind.STEP, readings[part], expected, names, is_edge_case, restarts, first)


def edge_jobs(
    board: Board,
    program: Program,
    lessons: Lessons | None,
    readings: Int16Array,
    starts: NDArray[np.bool_] | None,
) -> list[Job]:
    classifier = program.classifier
    stride = max(1, len(readings) // _REAL_FEATURE_ROWS)
    real = [part.features[::stride].copy() for part in Interpreter(program).run_in_parts(readings, starts)]
    features = np.concatenate([classifier.edge_cases(np.random.default_rng(0)), *real])
    jobs = [*step_jobs(board, program, lessons, edge_readings(program), None, is_edge_case=True)]
    for first in range(0, len(features), _JOB_ROWS):
        rows = features[first : first + _JOB_ROWS]
        nearest, scores = classifier.score(rows, lessons)
        results = {"NAME_classify": classifier.classify(rows), "NAME_score": nearest}
        jobs.append(
            _job(board, Check("NAME_classify and NAME_score", "CLASSIFY", rows, results, scores), first)
        )
    jobs += (_job(board, check) for check in classifier.own_checks(features))
    if lessons and lessons.slot_count:
        rows = features[:: -max(1, len(features) // _LESSON_ROWS)]
        jobs.append(_teach_job(len(program.classes), lessons, rows))
    return jobs


def _job(board: Board, check: Check, first_row: int = 0) -> Job:
    names = [*check.results, *(f"result {i}" for i in range(len(check.results), RESULT_WORDS))]
    expected = _padded(_words(*check.results.values()), RESULT_WORDS)
    if check.scores is not None:
        names += _score_names(board)
        expected = _words(expected, _padded(check.scores, board.identity.score_count))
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


def _score_names(board: Board) -> list[str]:
    spare = (f"slot {i}" for i in range(len(board.classes), board.identity.score_count))
    return [f"score of {name}" for name in (*board.classes, *spare)]


def _words(*columns: NDArray[Any]) -> Words:
    return np.column_stack([column.astype(np.uint16) for column in columns])


def _padded(table: NDArray[Any], width: int) -> Words:
    return np.pad(table.astype(np.uint16), ((0, 0), (0, width - table.shape[1])))
