"""A board that is held: its sampling has stopped, and it runs its model on rows from the host."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import Int16Array
from fuzzynose.errors import DeviceError
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Refused
from fuzzynose.link.protocol import RESULT_WORDS, Area, Kind, Mode
from fuzzynose.link.window import send_in_order

T = TypeVar("T")
Words = NDArray[np.uint16]

VERDICT = ("status", "cause", "input", "nearest", "confidence", "distance")  # the results of a step
FRAME_WORDS = 24  # longer frames waste less on framing, but leave the line idle while the board computes
_HASH_MULTIPLIER = 65184
_LONGEST_RUN, _ENDS_ROW = 127, 0x8000
_TERMS_A_FRAME = 4096  # classes x features x rows: keeps a frame's work far inside the watchdog's time
_MOST_RESETS = 20  # in a row
_OUTPUTS = {
    Kind.STEP: (Area.RESULTS, Area.SCORES, Area.FEATURES),
    Kind.CLASSIFY: (Area.RESULTS, Area.SCORES),
    Kind.INTERVALS: (Area.RESULTS, Area.SCORES),
    Kind.GRANULATE: (Area.RESULTS,),
    Kind.TEACH: (Area.LESSONS,),
}


class _Piece(NamedTuple):
    kind: Kind
    payload: bytes
    rows: int  # that the board has finished once it has this piece


def digest_of(outputs: Words) -> int:
    """The twin of the board's digest, for rows x output words."""
    hashes = np.ones(len(outputs), np.uint32)
    for column in outputs.T:
        hashes = ((hashes & 0xFFFF) ^ column) * _HASH_MULTIPLIER + (hashes >> 16)
    return zlib.crc32(hashes.astype("<u4").tobytes())


class Session:
    """Starts with the stored lessons, and a fresh state unless one is given. TEACH rows are of class `pupil`.

    Raises Refused once the board has been reset.
    """

    def __init__(self, board: Board, pupil: int = 0, state: Words | None = None) -> None:
        self._board, self._connection = board, board.connection
        board.await_saved()
        self._connection.ask(Kind.HOLD, pupil)
        self._next_tag = self._connection.tag + 1
        self._features = np.full(board.identity.feature_count, np.nan)  # unlike any row
        if state is not None:
            self.restore(state)

    def read(self, area: Area) -> Words:
        identity = self._board.identity
        size = {
            Area.RESULTS: 2 * RESULT_WORDS,
            Area.SCORES: 2 * identity.score_count,
            Area.FEATURES: 2 * identity.feature_count,
            Area.LESSONS: identity.lesson_bytes,
            Area.STATE: identity.state_bytes,
        }[area]
        data = b""
        while len(data) < size and (
            part := self._connection.ask(Kind.READ, area, *len(data).to_bytes(2, "little"))
        ):
            data += part
        if len(data) != size:
            raise DeviceError(
                f"{self._board.name}: sent {len(data)} bytes in place of {size}. Run `fuzzynose flash`."
            )
        return np.frombuffer(data + bytes(size % 2), "<u2")

    def outputs(self, kind: Kind) -> Words:
        """All that the last row of this kind put out: the words that went into the digest."""
        return np.concatenate([self.read(area) for area in _OUTPUTS[kind]])

    def totals(self) -> tuple[int, int]:
        """The digest of the board's outputs so far, and the microseconds that it has spent in NAME_step."""
        hello = self._board.hello()
        if not hello.mode & Mode.HELD:
            raise Refused(self._board.name)
        return hello.digest ^ 0xFFFFFFFF, hello.step_micros

    def supports(self, kind: Kind) -> bool:
        """Whether the firmware takes rows of this kind. The session is of no use afterwards."""
        try:
            self._connection.ask(kind)
        except Refused:
            self.totals()  # raises if a reset was the cause
            return False
        return True

    def restore(self, state: Words) -> None:
        self._send(list(self._cut(Kind.RESTORE, state, np.array([], np.intp))))

    def feed(
        self,
        kind: Kind,
        rows: Int16Array,
        starts: NDArray[np.bool_] | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        if kind in (Kind.CLASSIFY, Kind.TEACH):
            coded = [self._changes(row) for row in rows]
            pieces = list(self._cut(kind, np.concatenate(coded), np.cumsum([len(row) for row in coded])))
        else:
            pieces = []
            firsts = [0] if starts is None else sorted({0, *np.flatnonzero(starts)})
            for first, part in zip(firsts, np.split(rows, firsts[1:]), strict=True):
                cut = list(self._cut(kind, part.ravel(), rows.shape[1] * np.arange(1, len(part) + 1), first))
                if starts is not None and starts[first]:
                    cut[0] = cut[0]._replace(kind=Kind.RESTART_AND_STEP)
                pieces += cut
        self._send(pieces, progress)

    def _changes(self, row: Int16Array) -> NDArray[Any]:
        """Runs of the features that differ from the row before, each after a word that places it."""
        changed = np.flatnonzero(row != self._features).tolist() or [0]
        self._features[:] = row
        runs: list[list[int]] = []
        for index in changed:
            if runs and index - runs[-1][1] <= 1 and index - runs[-1][0] < _LONGEST_RUN:
                runs[-1][1] = index + 1
            else:
                runs.append([index, index + 1])
        words: list[int] = []
        for first, end in runs:
            words += first | (end - first) << 8 | _ENDS_ROW * (end > changed[-1]), *row[first:end].tolist()
        return np.array(words)

    def _cut(
        self, kind: Kind, words: NDArray[Any], row_ends: NDArray[Any], rows_before: int = 0
    ) -> Iterator[_Piece]:
        identity = self._board.identity
        most_rows = max(1, _TERMS_A_FRAME // (identity.score_count * identity.feature_count))
        data, first, rows = words.astype("<u2").tobytes(), 0, 0
        while first < len(words):
            whole = min(int(row_ends.searchsorted(first + FRAME_WORDS, "right")), rows + most_rows)
            end = int(row_ends[whole - 1]) if whole > rows else first + FRAME_WORDS
            rows = whole
            yield _Piece(kind, data[2 * first : 2 * end], rows_before + rows)
            first = end

    def _send(self, pieces: list[_Piece], progress: Callable[[int], None] | None = None) -> None:
        for taken in send_in_order(self._connection, self._next_tag, [piece[:2] for piece in pieces]):
            if progress:
                progress(pieces[taken - 1].rows)
        self._next_tag += len(pieces)


def in_session(board: Board, work: Callable[[Session], T], pupil: int = 0, state: Words | None = None) -> T:
    """Do `work` in a new Session, and again in another each time that a reset interrupts it."""
    for _ in range(_MOST_RESETS):
        with suppress(Refused):
            return work(Session(board, pupil, state))
    raise DeviceError(f"{board.name}: keeps resetting. Check its power; heaters draw more than USB gives.")
