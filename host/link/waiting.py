"""Waiting on a live board: for its heaters, for a baseline, for samples that can be learned from."""

from collections.abc import Callable, Iterator

from fuzzynose.codegen.verdict import Status
from fuzzynose.errors import DeviceError
from fuzzynose.link.board import Board
from fuzzynose.link.protocol import Kind
from fuzzynose.link.samples import Gap, Hindrance, Sample, samples

Tell = Callable[[str], None]

_MOST_FAULTS = 10  # in a row


def sound_samples(board: Board, tell: Tell, features: bool = False) -> Iterator[Sample]:
    """Those that are not faults. Tells of gaps and of each reason to wait, and gives up on a lasting fault."""
    faults, told = 0, ""
    for event in samples(board, features=features, wait=False):
        if isinstance(event, Gap):
            tell(f"Gap: {event.reason}.")
            continue
        faults = faults + 1 if event.status == Status.FAULT else 0
        if faults == _MOST_FAULTS:
            raise DeviceError(f"{board.name}: {event.reason}. Check its wiring and its power.")
        if (
            event.status == Status.WARMING_UP
            and event.reason != told
            and event.cause != Hindrance.NO_BASELINE
        ):
            tell(f"Waiting: {(told := event.reason)}.")
        if not faults:
            yield event


def take_baseline(board: Board, tell: Tell = lambda message: None) -> None:
    """Average the next 16 samples of warm sensors into the baseline, and return once it is stored."""
    board.require_sensors()
    if not any(channel.is_log_ratio for channel in board.channels):
        raise DeviceError(
            f'{board.name}: has no channel that uses a baseline. Set measure = "log-ratio" in nose.toml, '
            "run `fuzzynose flash`, and record again."
        )
    token = board.hello().baseline_token % 255 + 1
    board.connection.ask(Kind.BASELINE, token)
    for sample in sound_samples(board, tell):
        if sample.cause not in (Hindrance.TAKING_BASELINE, Hindrance.HEATING):
            board.await_saved()
            if board.hello().baseline_token == token:
                return
            board.connection.ask(Kind.BASELINE, token)  # a reset or a fault has spoiled it


def gather_lesson(
    board: Board, count: int, settle_s: float, tell: Tell, progress: Callable[[int, int], None]
) -> list[Sample]:
    """`count` samples with their features, from `settle_s` on."""
    lesson: list[Sample] = []
    for sample in sound_samples(board, tell, features=True):
        if sample.cause == Hindrance.NO_BASELINE:
            raise DeviceError(f"{board.name}: {sample.reason}.")
        if sample.status != Status.WARMING_UP and sample.time_s >= settle_s:
            lesson.append(sample)
            progress(len(lesson), count)
            if len(lesson) == count:
                break
    return lesson
