"""Proving that a board computes what the interpreter computes, bit for bit."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.program import Program
from fuzzynose.data.dataset import Dataset
from fuzzynose.errors import DeviceError
from fuzzynose.files import AnyPath
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Refused
from fuzzynose.link.jobs import Job, Jobs
from fuzzynose.link.protocol import Area, Kind
from fuzzynose.link.session import Session, Words, digest_of, in_session
from fuzzynose.model.file import Model, as_model
from fuzzynose.sim.ports import AVR_TARGETS, simulated_target
from fuzzynose.text import counted, printable

MOST_MISMATCHES, SHOWN_MISMATCHES = 100, 3
_SHOWN_OUTPUTS = 6  # of each mismatch
_PARTS = 8  # into which rows are split when their digest differs or a reset interrupts them


@dataclass(frozen=True)
class Mismatch:
    function: str
    is_edge_case: bool
    row: int  # from 0, among the user's rows or among that function's edge cases
    given: tuple[int, ...]
    differences: dict[str, tuple[int, int]]  # for each output that differs, Python's and the board's

    def describe(self, dataset: Dataset | None = None) -> str:
        """A few lines with the row and both answers."""
        place = f"{'edge case' if self.is_edge_case else 'row'} {self.row + 1}"
        if dataset and dataset.is_series and not self.is_edge_case:
            recording = dataset.recordings[self.row]
            row = self.row - np.searchsorted(dataset.recordings, recording)
            place = f"row {row + 1} of {printable(dataset.recording_names[recording])}"
        lines = [f"{self.function} differs on {place}, given {list(self.given)}:"]
        shown = list(self.differences.items())[:_SHOWN_OUTPUTS]
        lines += [f"  {printable(name)}: Python {ours}, board {theirs}" for name, (ours, theirs) in shown]
        if more := len(self.differences) - len(shown):
            lines.append(f"  and {more} more")
        return "\n".join(lines)


@dataclass
class Verification:
    rows: int = 0  # of the user's
    edge_cases: int = 0
    mismatches: list[Mismatch] = field(default_factory=list)  # it stops at MOST_MISMATCHES
    resets: int = 0
    functions: list[str] = field(default_factory=list)  # of the model's C, that were run
    lacking: list[str] = field(default_factory=list)  # and those that the firmware does not offer
    step_micros: int = 0  # the board's own time in NAME_step, over the user's rows

    @property
    def micros_per_row(self) -> float | None:
        return self.step_micros / self.rows if self.rows else None

    @property
    def has_stopped(self) -> bool:
        return len(self.mismatches) >= MOST_MISMATCHES

    def describe(self, port: str, dataset: Dataset | None = None) -> str:
        """The first few mismatches, and the totals."""
        checked = f"{counted(self.rows, 'row')} and {counted(self.edge_cases, 'edge case')}"
        lines = [each.describe(dataset) for each in self.mismatches[:SHOWN_MISMATCHES]]
        lines.append(f"{counted(len(self.mismatches), 'mismatch')} in {checked} on {printable(port)}.")
        lines.append(f"It ran {', '.join(self.functions)}.")
        lines += [
            f"This firmware cannot run {name}. Flash the model again to check it." for name in self.lacking
        ]
        if self.has_stopped:
            lines.append("Stopped there. Flash the model again; if they remain, please report it.")
        has_real_timing = simulated_target(port) in (None, *AVR_TARGETS)
        if self.micros_per_row is not None and has_real_timing:
            lines.append(f"A step takes {self.micros_per_row:,.1f} microseconds on the board, on average.")
        if self.resets:
            lines.append(
                f"The board was reset {counted(self.resets, 'time')} or more; check its power supply."
            )
        return "\n".join(lines)


class _Checker:
    """Compares digests of many rows, and narrows down to single rows and their outputs where they differ.

    The model's state is fetched after each part, so that the next can start from it even after a reset.
    """

    def __init__(self, board: Board, progress: Callable[[int], None]) -> None:
        self._board, self._progress = board, progress
        self._state: Words | None = None
        self.result = Verification()

    def check(self, job: Job) -> None:
        if job.kind == Kind.INTERVALS and not in_session(self._board, lambda held: held.supports(job.kind)):
            self.result.lacking.append(job.function)
            return
        if job.function not in self.result.functions:
            self.result.functions.append(job.function)
        if job.first_row == 0:
            self._state = None
        self._check(job)

    def _check(self, job: Job) -> None:
        agreed, known = None, len(self.result.mismatches)
        try:
            agreed = self._compare_digests(job, Session(self._board, job.pupil, self._state))
        except Refused:
            self.result.resets += 1
        if agreed:
            return
        if len(job.rows) <= _PARTS:
            in_session(self._board, partial(self._compare_rows, job), job.pupil, self._state)
        else:
            for part in job.split(math.ceil(len(job.rows) / _PARTS)):
                if not self.result.has_stopped:
                    self._check(part)
        if agreed is False and len(self.result.mismatches) == known:
            raise DeviceError(
                f"{self._board.name}: {job.function} gave a wrong answer, "
                "and the right one when asked again. "
                "Suspect the board's power supply, or a hook that overruns its memory."
            )

    def _compare_digests(self, job: Job, session: Session) -> bool:
        session.feed(job.kind, job.rows, job.starts, self._show_progress)
        if session.totals()[0] != digest_of(job.expected):
            return False
        self._commit(job, session, [])
        return True

    def _compare_rows(self, job: Job, session: Session) -> None:
        found = []
        for row in job.split(1):
            session.feed(row.kind, row.rows, row.starts)
            if differences := row.differences(session.outputs(row.kind)):
                given = tuple(row.rows[0].tolist())
                found.append(Mismatch(row.function, row.is_edge_case, row.first_row, given, differences))
        self._commit(job, session, found)

    def _commit(self, job: Job, session: Session, found: list[Mismatch]) -> None:
        result = self.result
        _, micros = session.totals()
        if job.kind in (Kind.STEP, Kind.TEACH):
            self._state = session.read(Area.STATE)
        result.mismatches += found
        if job.is_edge_case:
            result.edge_cases += len(job.rows)
        else:
            result.rows += len(job.rows)
            result.step_micros += micros
        self._show_progress()

    def _show_progress(self, uncommitted_rows: int = 0) -> None:
        self._progress(self.result.rows + self.result.edge_cases + uncommitted_rows)


def verify(
    board: Board,
    model: Model | AnyPath | Program,
    data: Any = None,
    starts: NDArray[np.bool_] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Verification:
    """Replay any `data` and then the model's edge cases, and compare every output with Python's.

    With a Model, `data` is whatever its `predict` takes. With a Program it is integer readings, and `starts`
    marks each recording's first. What the board has been taught is taken into account, and left as it is.
    """
    model = model if isinstance(model, Program) else as_model(model)
    program = model if isinstance(model, Program) else model.program
    readings = np.empty((0, len(program.inputs)), np.int16) if data is None else data
    if isinstance(model, Model) and data is not None:
        readings, found, _ = model.encode(data)
        starts = found if starts is None else starts
    board.require_model(program)
    jobs = Jobs(board, program)
    edges = jobs.edge_cases(readings, starts)
    total = len(readings) + sum(len(job.rows) for job in edges)
    checker = _Checker(board, lambda done: progress(done, total))
    for job in chain(jobs.steps(readings, starts), edges):
        if not checker.result.has_stopped:
            checker.check(job)
    board.set_mode(board.mode)
    return checker.result
