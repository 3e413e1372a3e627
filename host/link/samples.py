"""A board's live samples, as an iterator that survives noise, resets and a pulled cable."""

import io
import math
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, IntFlag

from fuzzynose.codegen.integers import FULL_SCORE
from fuzzynose.codegen.verdict import Cause, Status
from fuzzynose.errors import DeviceError
from fuzzynose.link.board import Board
from fuzzynose.link.connection import NoAnswer
from fuzzynose.link.protocol import RESULT_WORDS, SENSOR_FAILED, Frame, Kind, Mode
from fuzzynose.text import counted

_OVERDUE_S = 0.5  # when a sample is this late, the board is asked whether it was reset


class Hindrance(IntEnum):
    """The core's own causes, numbered on from the model's."""

    CHANNEL_FAILED = 8
    HEATING = 9
    NO_BASELINE = 10
    TAKING_BASELINE = 11
    NO_MODEL = 12
    BASELINE_REFUSED = 13
    STALE_BASELINE = 14


class Air(IntEnum):
    """Against the baseline; CLEAN where there is none."""

    CLEAN = 0
    CLEANER = 32
    DIRTIER = 64
    SMELL = 96  # that the model names


class _Flag(IntFlag):
    STEPPED = 1
    FRESH = 2
    HAS_BASELINE = 4
    HAS_FEATURES = 8
    MOVING = 16
    AIR = 96
    NAMED_CLEAN = 128


_REASONS: dict[int, str] = {
    Cause.AMBIGUOUS: "no class stands out; the nearest is {nearest}",
    Cause.UNFAMILIAR: "unlike anything known; the nearest is {nearest}",
    Cause.OUT_OF_RANGE: "{culprit} is far outside its range in training",
    Cause.FROZEN: "{culprit} is frozen",
    Cause.RAILED: "{culprit} is railed",
    Cause.MISSING: "{culprit} has no value",
    Cause.FAILED: "{culprit} has failed",
    Hindrance.CHANNEL_FAILED: "{culprit} has failed",
    Hindrance.HEATING: "the heaters are warming up",
    Hindrance.NO_BASELINE: "no baseline yet: run `fuzzynose baseline` in clean air",
    Hindrance.TAKING_BASELINE: "taking the baseline",
    Hindrance.NO_MODEL: "the board holds no model",
    Hindrance.BASELINE_REFUSED: "the baseline was refused, since the air is not clean and still",
    Hindrance.STALE_BASELINE: "cleaner than the baseline: if this air is clean, run `fuzzynose baseline`",
}


@dataclass(frozen=True)
class Sample:
    number: int  # of samples that the board had taken since its reset
    time_s: float  # since the first sample, by the board's clock
    values: dict[str, float]  # in each channel's unit; NaN if it failed or has no baseline
    status: Status
    cause: Cause | Hindrance
    reason: str
    smell: str | None  # None unless the status is ok
    nearest: str | None  # None if the model did not run; `scores` and `reading` are then empty
    confidence: int  # per cent
    distance: int  # from the nearest class; 0 if the model has no envelope
    scores: dict[str, float]  # 0..1
    reading: tuple[int, ...]  # what NAME_step was given
    features: tuple[int, ...]  # if asked for
    is_fresh: bool  # the model's running features began with this sample
    culprit: str | None = None  # the channel or input that a fault names
    has_baseline: bool = True
    air: Air = Air.CLEAN
    is_moving: bool = False  # a log ratio rose or fell in the board's last window of 16 samples
    is_nearest_clean: bool = False  # the nearest class is the one for clean air
    warm_in_s: int = 0  # until the heaters have had their time; at most 65,535


@dataclass(frozen=True)
class Gap:
    """Samples were lost just before the next one."""

    reason: str
    missed: int | None = None  # if it can be told


class _Reader:
    """Turns frames into samples, and notices those that are missing."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._last: tuple[int, int, float] | None = None  # number, the board's ms, the host's s
        self._elapsed_ms = 0
        self.was_reset = False

    def read(self, frame: Frame) -> Iterator[Sample | Gap]:
        board, identity, flags = self._board, self._board.identity, _Flag(frame.tag)
        payload, stepped = io.BytesIO(frame.payload), _Flag.STEPPED in flags

        def take(count: int, code: str) -> tuple[int, ...]:
            layout = struct.Struct(f"<{count}{code}")
            return layout.unpack(payload.read(layout.size))

        number, ms = take(2, "I")
        raw = take(identity.channel_count, "i")
        status, code, culprit, nearest_index, confidence, distance = take(RESULT_WORDS, "H")
        reading = take(identity.input_count, "h") if stepped else ()
        scores = take(identity.score_count, "H") if stepped else ()
        features = take(identity.feature_count, "h") if stepped and _Flag.HAS_FEATURES in flags else ()
        if payload.read():
            raise ValueError("the sample is too long")
        yield from self._advance(number, ms)
        values = {
            channel.name: math.nan
            if value == SENSOR_FAILED or (channel.is_log_ratio and _Flag.HAS_BASELINE not in flags)
            else value / 10**channel.decimals
            for channel, value in zip(board.channels, raw, strict=True)
        }
        cause = Cause(code) if code <= max(Cause) else Hindrance(code)
        shares = {name: score / FULL_SCORE for name, score in zip(board.classes, scores, strict=False)}
        nearest = board.classes[nearest_index] if scores else None
        names = list(values) if cause == Hindrance.CHANNEL_FAILED else board.inputs or [""]
        if status == Status.OK:
            rivals = {name: share for name, share in shares.items() if name != nearest}
            reason = f"scores {scores[nearest_index] / FULL_SCORE:.2f}"
            if rivals and max(rivals.values()):
                reason += f", and {max(rivals, key=rivals.__getitem__)} {max(rivals.values()):.2f}"
        elif status == Status.WARMING_UP and isinstance(cause, Cause):
            reason = "the running features are filling"
        else:
            reason = _REASONS[cause].format(nearest=nearest, culprit=names[culprit])
        warm_in_s = 0 if stepped else distance
        if cause == Hindrance.HEATING and warm_in_s:
            reason += f", {warm_in_s} s to go"
        yield Sample(
            number=number,
            time_s=self._elapsed_ms / 1000,
            values=values,
            status=Status(status),
            cause=cause,
            reason=reason,
            smell=nearest if status == Status.OK else None,
            nearest=nearest,
            confidence=confidence,
            distance=distance if stepped else 0,
            scores=shares,
            reading=reading,
            features=features,
            is_fresh=_Flag.FRESH in flags,
            culprit=names[culprit] if status == Status.FAULT else None,
            has_baseline=_Flag.HAS_BASELINE in flags,
            air=Air(flags & _Flag.AIR),
            is_moving=_Flag.MOVING in flags,
            is_nearest_clean=_Flag.NAMED_CLEAN in flags,
            warm_in_s=warm_in_s,
        )

    def _advance(self, number: int, ms: int) -> Iterator[Gap]:
        now = self._board.connection.clock()
        if self._last:
            last_number, last_ms, then = self._last
            period_ms = self._board.identity.period_ms
            passed_ms = (ms - last_ms) % (1 << 32)
            if self.was_reset or number <= last_number:
                passed_ms = max(period_ms, round(1000 * (now - then)))
                if not self.was_reset:
                    yield Gap("the board restarted")
            elif (missed := max(number - last_number, passed_ms // period_ms) - 1) > 0:
                yield Gap(f"{counted(missed, 'sample')} went missing", missed)
            self._elapsed_ms += passed_ms
        self._last, self.was_reset = (number, ms, now), False


def samples(
    board: Board, *, features: bool = False, wait: bool = True, prompt: Callable[[], object] | None = None
) -> Iterator[Sample | Gap]:
    """Each sample from now on, and a Gap wherever some were lost.

    If the board falls silent, wait for it for ever; or, with `wait` off, raise DeviceError.
    `prompt` is called before each wait, and may ask the board for its next sample early.
    """
    board.require_sensors()
    connection, reader = board.connection, _Reader(board)
    _ = board.channels, board.inputs, board.classes  # now, while the board is known to answer
    board.set_mode(Mode.FRAMES | Mode.FEATURES if features else Mode.FRAMES)
    connection.samples.clear()
    heard, lost = connection.clock(), False
    while True:
        if prompt and not connection.samples:
            prompt()
        frame = connection.samples.popleft() if connection.samples else connection.receive(_OVERDUE_S)
        if not frame or frame.kind == Kind.SAMPLE:
            board.keep_pumping()
        if frame and frame.kind == Kind.SAMPLE:
            try:
                events = list(reader.read(frame))
            except (LookupError, ValueError, struct.error) as error:
                raise DeviceError(f"{board.name}: sent a malformed sample. Run `fuzzynose flash`.") from error
            yield from events
            heard, lost = connection.clock(), False
        elif wait and not lost and not connection.is_open:
            yield Gap("the port has gone; waiting for it")
            lost = True
        elif connection.clock() - heard >= board.identity.period_ms / 1000 + _OVERDUE_S:
            try:
                if _was_reset(board):
                    reader.was_reset = True
                    yield Gap("the board restarted")
                lost = False
            except NoAnswer:
                if not wait:
                    raise
                if not lost:
                    yield Gap("the board does not answer; waiting for it")
                lost = True
            heard = connection.clock()


def without_gaps(events: Iterable[Sample | Gap], on_gap: Callable[[Gap], None]) -> Iterator[Sample]:
    for event in events:
        if isinstance(event, Gap):
            on_gap(event)
        else:
            yield event


def _was_reset(board: Board) -> bool:
    """If so, ask for frames again."""
    hello = board.hello()
    if hello.mode == board.mode:
        return False
    channels, classes = board.channels, board.classes
    same_model = hello.firmware == board.identity.firmware
    board.forget_names()
    if not same_model or (board.channels, board.classes) != (channels, classes):
        raise DeviceError(f"{board.name}: now holds other firmware. Run the command again.")
    _ = board.inputs
    board.set_mode(board.mode)
    return True
