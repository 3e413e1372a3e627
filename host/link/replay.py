"""Running readings through a board's model and fetching every output."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.verdict import Trace
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.board import Board
from fuzzynose.link.protocol import RESULT_WORDS, Area, Kind
from fuzzynose.link.session import Session, Words, patiently

_ROWS_A_CHECKPOINT = 32


def replay(board: Board, readings: Int16Array, starts: NDArray[np.bool_] | None = None) -> Trace:
    """The board's twin of Interpreter.run. Each row takes a few round trips, so `verify` is far quicker."""
    identity = board.identity
    if not identity.model_kind:
        raise DeviceError(f"{board.name}: holds no model. Run `fuzzynose flash MODEL`.")
    if readings.shape[1:] != (identity.input_count,) or not len(readings):
        raise InputError(
            f"{board.name}: takes rows of {identity.input_count} readings, not {readings.shape}."
        )

    def run(first: int, state: Words | None) -> tuple[list[Words], Words]:
        session, outputs = Session(board), []
        if state is not None:
            session.restore(state)
        for row in range(first, min(first + _ROWS_A_CHECKPOINT, len(readings))):
            session.feed(
                Kind.STEP, readings[row : row + 1], None if starts is None else starts[row : row + 1]
            )
            outputs.append(session.outputs(Kind.STEP))
        return outputs, session.read(Area.STATE)

    rows, state = [], None
    for first in range(0, len(readings), _ROWS_A_CHECKPOINT):
        outputs, state = patiently(partial(run, first, state))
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
