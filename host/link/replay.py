"""Running readings through a board's model and fetching every output."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.verdict import Trace
from fuzzynose.errors import InputError
from fuzzynose.link.board import Board
from fuzzynose.link.protocol import RESULT_WORDS, Area, Kind
from fuzzynose.link.session import Session, Words, in_session

_CHECKPOINT_ROWS = 32


def replay(board: Board, readings: Int16Array, starts: NDArray[np.bool_] | None = None) -> Trace:
    """The board's twin of Interpreter.run. Each row takes a few round trips, so `verify` is far quicker."""
    identity = board.identity
    board.require_model()
    if readings.shape[1:] != (identity.input_count,) or not len(readings):
        raise InputError(
            f"{board.name}: takes rows of {identity.input_count} readings, not {readings.shape}."
        )
    restarts = np.zeros(len(readings), np.bool_) if starts is None else starts

    def run(first: int, session: Session) -> tuple[list[Words], Words]:
        outputs = []
        for row in range(first, min(first + _CHECKPOINT_ROWS, len(readings))):
            session.feed(Kind.STEP, readings[row : row + 1], restarts[row : row + 1])
            outputs.append(session.outputs(Kind.STEP))
        return outputs, session.read(Area.STATE)

    rows, state = [], None
    for first in range(0, len(readings), _CHECKPOINT_ROWS):
        outputs, state = in_session(board, partial(run, first), state=state)
        rows += outputs
    board.set_mode(board.mode)
    results, scores, features = np.split(
        np.array(rows), [RESULT_WORDS, RESULT_WORDS + identity.score_count], axis=1
    )
    status, cause, culprit, nearest, confidence = results[:, :-1].astype(np.uint8).T
    scores = scores[:, : len(board.classes)]
    return Trace(
        status, cause, culprit, nearest, confidence, results[:, -1], features.astype(np.int16), scores
    )
