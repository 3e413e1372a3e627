"""Waiting on a live board: for its heaters, for a baseline, for samples that can be learned from."""

import math
from collections.abc import Callable, Iterator

from fuzzynose.codegen.verdict import Status
from fuzzynose.errors import DeviceError
from fuzzynose.link.board import Board
from fuzzynose.link.protocol import Kind
from fuzzynose.link.samples import Air, Hindrance, Sample, samples, without_gaps

Tell = Callable[[str], None]

UNSETTLED = (
    Hindrance.CHANNEL_FAILED,
    Hindrance.HEATING,
    Hindrance.TAKING_BASELINE,
    Hindrance.BASELINE_REFUSED,
)
FORCE_ADVICE = (
    "If the air is clean and a sensor has been changed or has aged, run `fuzzynose baseline --force`."
)
_MOST_FAULTS = 10  # in a row
_REMINDER_S = 30  # of the time that the heaters still need
_STALLED_S, _LONGEST_COUNTDOWN_S = 5, 65535


def attended_samples(board: Board, tell: Tell, for_model: bool = False) -> Iterator[Sample]:
    """Reports gaps and each reason to wait, and gives up on a channel that stays failed.

    `for_model` adds the features, and gives up on the model's faults too.
    """
    faults, told = 0, None
    countdown, counted_at = 0, 0.0
    events = samples(board, features=for_model, wait=False)
    for sample in without_gaps(events, lambda gap: tell(f"Gap: {gap.reason}.")):
        is_fault = sample.status == Status.FAULT if for_model else sample.cause == Hindrance.CHANNEL_FAILED
        faults = faults + 1 if is_fault else 0
        if faults == _MOST_FAULTS:
            raise DeviceError(f"{board.name}: {sample.reason}. Check its wiring and its power.")
        is_held_up = sample.cause in UNSETTLED or (for_model and sample.status == Status.WARMING_UP)
        news = sample.cause, -sample.warm_in_s // _REMINDER_S
        if sample.warm_in_s != countdown or not 0 < countdown < _LONGEST_COUNTDOWN_S:
            countdown, counted_at = sample.warm_in_s, sample.time_s
        elif sample.time_s - counted_at >= _STALLED_S and not is_fault:
            tell(
                "Waiting: no sensor gives a signal, so the warm-up has not begun. Switch the heaters on. "
                "If these sensors rest at zero, set warm_up_s = 0 in nose.toml and run `fuzzynose flash`."
            )
            counted_at = math.inf
        if is_held_up and not is_fault and news != told and sample.cause != Hindrance.BASELINE_REFUSED:
            tell(f"Waiting: {sample.reason}.")
            told = news
        yield sample


def objection_to(board: Board, sample: Sample) -> str:
    """Why its air cannot stand for clean air; empty if it can."""
    if sample.is_moving:
        return "the readings are still moving"
    if sample.air == Air.SMELL:
        smell = "a smell in it" if sample.is_nearest_clean else f'this air "{sample.nearest}"'
        return f"the model names {smell}"
    if sample.air == Air.DIRTIER:
        ratios = ((sample.values[each.name], each.name) for each in board.channels if each.is_log_ratio)
        ratio, name = min(pair for pair in ratios if not math.isnan(pair[0]))
        return f"the air is far dirtier than the stored baseline ({name} is at a log ratio of {ratio:.2f})"
    return ""


def refusal(board: Board, sample: Sample) -> DeviceError:
    return DeviceError(
        f"{board.name}: this is not clean, still air: {objection_to(board, sample)}. "
        f"Air the sensors, let them settle, and try again. {FORCE_ADVICE}"
    )


def take_baseline(board: Board, tell: Tell = lambda message: None, force: bool = False) -> None:
    """Average 16 samples of warm sensors into the baseline, and return once it is stored.

    Unless forced, the board refuses air that is moving, is a smell to its model, or is far dirtier.
    """
    board.require_sensors()
    if not any(channel.is_log_ratio for channel in board.channels):
        raise DeviceError(
            f'{board.name}: has no channel that uses a baseline. Set measure = "log-ratio" in nose.toml, '
            "run `fuzzynose flash`, and record again."
        )
    token = board.hello().baseline_token % 255 + 1
    if not board.connection.ask(Kind.BASELINE, token, force) and not force:
        tell(
            "This firmware cannot check that the air is clean. Run `fuzzynose flash` to bring it up to date."
        )
    for sample in attended_samples(board, tell):
        if sample.cause == Hindrance.BASELINE_REFUSED:
            raise refusal(board, sample)
        if sample.cause not in UNSETTLED:
            board.await_saved()
            if board.hello().baseline_token == token:
                return
            board.connection.ask(Kind.BASELINE, token, force)  # a reset or a fault has spoiled it


def gather_lesson(
    board: Board, count: int, settle_s: float, tell: Tell, progress: Callable[[int, int], None]
) -> list[Sample]:
    """`count` samples with their features, from `settle_s` on."""
    lesson: list[Sample] = []
    for sample in attended_samples(board, tell, for_model=True):
        if sample.cause == Hindrance.NO_BASELINE:
            raise DeviceError(f"{board.name}: {sample.reason}.")
        if sample.status in (Status.OK, Status.UNKNOWN) and sample.time_s >= settle_s:
            lesson.append(sample)
            progress(len(lesson), count)
            if len(lesson) == count:
                break
    return lesson
