"""Guiding a recording through clean air, exposure and purge, so that only steady rows get a label."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.names import NO_TEXT
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.limits import MAX_NAME_BYTES
from fuzzynose.live.recording import Recording
from fuzzynose.rig.clean_air import CLEAN_AIR
from fuzzynose.text import counted

FAIR_RECORDINGS = 3  # one to score on, and two so that a model sees how recordings differ
_CHECKED_S, _MOST_TRIES = 40, 6  # a recording starts again if the air is in doubt in its first seconds
_LONGEST_PURGE = 4  # times the one asked for
_RECOVERED = 0.05  # of the response
_NOISE_SIGMAS = 3  # standard deviations of clean air, within which a change counts as noise


class Row(NamedTuple):
    seconds: float
    values: Mapping[str, float]  # by heading
    is_settled: bool = True  # False while the heaters warm up or a channel fails
    is_dirty: bool = False  # the sampler knows that this is not clean air
    is_in_doubt: bool = False  # or that the air is moving, or is cleaner than its baseline


class Sampler(NamedTuple):
    rows: Iterator[Row]  # goes on for ever, or raises
    purge: Callable[[bool], None] = lambda on: None
    await_clean_air: Callable[[], None] = lambda: None  # or raises
    baseline: Callable[[], Mapping[str, float]] = dict  # the R0 that it holds now, by heading


@dataclass(frozen=True)
class Timing:
    """Seconds."""

    clean: float = 30
    rise: float = 10
    exposure: float = 60
    purge: float = 60


class Guide(Protocol):
    """Whoever holds the sample."""

    def tell(self, message: str) -> None: ...

    def ask(self, message: str) -> Callable[[], bool]:
        """Returns a function that says, without waiting, whether it has been done."""

    def show(self, phase: str, share: float, row: Row) -> None: ...


def require_class_name(smell: str) -> None:
    if (
        not 0 < len(smell.encode(errors="replace")) <= MAX_NAME_BYTES
        or not smell.isprintable()
        or smell != smell.strip()
    ):
        raise InputError(
            f"{smell[:40]!r}: a class's name is up to {MAX_NAME_BYTES} bytes of printable text, "
            "with no space at either end. Choose another."
        )
    if smell in NO_TEXT:
        raise InputError(f'"{smell}": stands for a missing label in a file. Choose another name.')


class _Run:
    def __init__(self, rows: Iterator[Row], recording: Recording, guide: Guide) -> None:
        self._rows, self._recording, self._guide = rows, recording, guide
        self.next = next(rows)
        self._start = self.next.seconds
        self.dirty_rows = 0

    def phase(
        self,
        title: str,
        label: str,
        seconds: float,
        done: Callable[[], bool] = lambda: False,
        *,
        is_clean: bool = False,
    ) -> list[list[float]]:
        """Record for this long, or until `done`, and return the values."""
        first, table = self.next.seconds, []
        while (passed := round(self.next.seconds - first, 3)) < seconds and not done():
            row = self.next
            is_spoiled = is_clean and row.is_dirty
            self.dirty_rows += is_spoiled
            kept_label = label if row.is_settled and not is_spoiled else ""
            self._recording.add(row.seconds - self._start, kept_label, row.values)
            self._guide.show(title, passed / seconds, row)
            table.append(list(row.values.values()))
            self.next = next(self._rows)
        return table

    def clean_phase(self, label: str, seconds: float) -> list[list[float]] | None:
        """None if the air was in doubt at the start. Later on, dirty rows are kept with no label."""

        def fails() -> bool:
            is_early = self.next.seconds - self._start <= _CHECKED_S
            return seconds > 0 and is_early and (self.next.is_dirty or self.next.is_in_doubt)

        table = self.phase(label, label, seconds, fails, is_clean=True)
        return None if fails() else table


def _begin_in_clean_air(
    sampler: Sampler, recording: Recording, guide: Guide, label: str, seconds: float
) -> tuple[_Run, list[list[float]]]:
    guide.tell("Keep the air clean.")
    for _ in range(_MOST_TRIES):
        recording.baseline = sampler.baseline()
        run = _Run(sampler.rows, recording, guide)
        if (clean := run.clean_phase(label, seconds)) is not None:
            if run.dirty_rows:
                guide.tell(f"The air was not clean in {counted(run.dirty_rows, 'row')}, which got no label.")
            return run, clean
        recording.discard()
        sampler.await_clean_air()
        guide.tell("Starting this recording again.")
    raise DeviceError(
        "The air does not stay clean and still. Shield the sensors from draughts, or add --force."
    )


def record(
    sampler: Sampler,
    smell: str,
    recording: Recording,
    timing: Timing,
    guide: Guide,
    clean_class: str = CLEAN_AIR,
) -> None:
    seconds = timing.clean + timing.exposure * (smell == clean_class)
    run, clean = _begin_in_clean_air(sampler, recording, guide, clean_class, seconds)
    if smell == clean_class:
        return
    run.phase("waiting for you", "", np.inf, guide.ask(f"Put {smell} by the sensors"))
    run.phase("rising", "", timing.rise)
    exposed = run.phase(smell, smell, timing.exposure)
    if clean and exposed and not _has_responded(np.array(clean), np.array(exposed)):
        guide.tell(f"No sensor responded to {smell}. If it was not close by, delete {recording.path}.")
    guide.tell(f"Take {smell} away, and let clean air in.")
    sampler.purge(True)
    run.phase("purging", "", timing.purge)
    if clean and exposed and timing.purge:
        has_recovered = _recovery_test(np.array(clean), np.array(exposed))
        run.phase("recovering", "", (_LONGEST_PURGE - 1) * timing.purge, lambda: has_recovered(run.next))
        if not has_recovered(run.next):
            guide.tell("The sensors have not yet recovered. Air them well before the next recording.")
            run.phase(
                "waiting for you", "", np.inf, guide.ask("Wait until the values are back where they began")
            )
    sampler.purge(False)


def _has_responded(clean: NDArray[np.float64], exposed: NDArray[np.float64]) -> bool:
    return not (np.abs(exposed.mean(axis=0) - clean.mean(axis=0)) <= _NOISE_SIGMAS * clean.std(axis=0)).all()


def _recovery_test(clean: NDArray[np.float64], exposed: NDArray[np.float64]) -> Callable[[Row], bool]:
    """Whether the channel that responded most clearly is back near its level in clean air."""
    level, noise = clean.mean(axis=0), clean.std(axis=0)
    response = np.abs(exposed.mean(axis=0) - level)
    best = int(np.nan_to_num(response / (noise + 1e-3 * np.abs(level) + 1e-9)).argmax())
    allowed = max(_RECOVERED * response[best], _NOISE_SIGMAS * noise[best])
    return lambda row: not abs(list(row.values.values())[best] - level[best]) > allowed
