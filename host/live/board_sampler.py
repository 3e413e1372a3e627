"""A board with fuzzynose's firmware, as the source of a recording."""

from collections.abc import Iterator

from fuzzynose.data.names import join_heading
from fuzzynose.link.board import Board
from fuzzynose.link.protocol import Mode
from fuzzynose.link.samples import Air, Hindrance, Sample
from fuzzynose.link.waiting import UNSETTLED, Tell, attended_samples, objection_to, refusal, take_baseline
from fuzzynose.live.record import Row, Sampler

_WAIT_STEPS = 34  # samples a second or more apart: the board has by then judged a whole window of 16
_MOST_WAITS = 18  # for air that is moving: ten minutes, at a sample a second


def board_sampler(board: Board, tell: Tell, force: bool = False) -> Sampler:
    """With `force`, the air is taken to be clean even if the board objects."""
    source = _BoardSource(board, tell, force)
    return Sampler(
        source.rows(),
        lambda on: board.set_mode(Mode.FRAMES | Mode.PURGE if on else Mode.FRAMES),
        source.await_clean_air,
        source.baseline,
    )


class _BoardSource:
    def __init__(self, board: Board, tell: Tell, force: bool) -> None:
        self._board, self._tell, self._force = board, tell, force
        self._samples = attended_samples(board, tell)
        self._is_ready = False

    def _get_ready(self) -> None:
        """Waits until the heaters are warm, and takes a baseline if the board needs one and has none."""
        if self._is_ready:
            return
        while (sample := next(self._samples)).cause in UNSETTLED:
            pass
        if sample.cause == Hindrance.NO_BASELINE:
            self._take_baseline("The board has no baseline yet.")
        self._is_ready = True

    def baseline(self) -> dict[str, float]:
        """Four digits are as many as the board keeps."""
        self._get_ready()
        held = self._board.baseline()
        return {join_heading(name, "kOhm"): float(f"{ohms / 1000:.4g}") for name, ohms in held.items()}

    def rows(self) -> Iterator[Row]:
        self._get_ready()
        headings = [join_heading(channel.name, channel.unit) for channel in self._board.channels]
        while True:
            sample = next(self._samples)
            values = dict(zip(headings, sample.values.values(), strict=True))
            objections = () if self._force else (sample.air >= Air.DIRTIER, not _is_clean(sample))
            yield Row(sample.time_s, values, sample.cause not in UNSETTLED, *objections)

    def await_clean_air(self) -> None:
        """Waits while the air is moving. Once it is still, it must be clean."""
        if objection := objection_to(self._board, next(self._samples)):
            self._tell(f"Waiting for clean air: {objection}.")
        for _ in range(_MOST_WAITS):
            sample = self._after_a_window()
            if _is_clean(sample):
                return
            if not sample.is_moving:
                if sample.air != Air.CLEANER:
                    break
                self._take_baseline("The air is cleaner than the baseline.")
                return
        raise refusal(self._board, sample)

    def _after_a_window(self) -> Sample:
        first = sample = next(self._samples)
        seconds = _WAIT_STEPS * max(1, self._board.identity.period_ms / 1000)
        while sample.time_s - first.time_s < seconds and not _is_clean(sample):
            sample = next(self._samples)
        return sample

    def _take_baseline(self, reason: str) -> None:
        self._tell(f"{reason} Keep the air clean while it takes a new one.")
        take_baseline(self._board, self._tell, self._force)
        self._samples = attended_samples(self._board, self._tell)


def _is_clean(sample: Sample) -> bool:
    return sample.air == Air.CLEAN and not sample.is_moving
