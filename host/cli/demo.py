"""The parts of `fuzzynose demo`: a rig, recordings of the modelled array, and scenes to stream."""

from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from itertools import count, groupby
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from rich.live import Live

from fuzzynose.cli.view import LiveView
from fuzzynose.data.names import join_heading
from fuzzynose.link.board import connect
from fuzzynose.link.samples import Sample, samples, without_gaps
from fuzzynose.live.record import Row, Sampler, Timing, record
from fuzzynose.live.recording import Recording
from fuzzynose.live.turns import take_turns
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.sim.board import Feed, SimulatedBoard
from fuzzynose.sim.feeds import resistances
from fuzzynose.sim.mox import CLEAN_AIR, SENSORS, MoxArray, millivolts
from fuzzynose.sim.parts import Stimulus

_LOAD_OHMS, _SUPPLY_MV = 10_000, 5000
RIG = Rig(
    board="uno",
    warm_up_s=0,
    channels=tuple(
        RigChannel(name=sensor.name, source=f"A{pin}", measure="resistance", load_ohms=_LOAD_OHMS)
        for pin, sensor in enumerate(SENSORS[:4])
    ),
)
TRAINED = ("coffee", "garlic", "wine")
RECORDINGS = 4  # of each
_SCENE_SAMPLES, JUDGED_SAMPLES = 50, 20

_UNPLUGGED = "mq135"
SCENES = {
    CLEAN_AIR: CLEAN_AIR,
    **{smell: smell for smell in TRAINED},
    "lighter gas (not trained)": "lighter gas",
    f"{_UNPLUGGED} unplugged": CLEAN_AIR,
}


class _SimulatedUser:
    """Holds a sample to the array, as `record` asks."""

    def __init__(self, array: MoxArray, smell: str, strength: float) -> None:
        self._array, self._smell, self._strength = array, smell, strength

    def tell(self, message: str) -> None: ...

    def show(self, phase: str, share: float, row: Row) -> None: ...

    def ask(self, message: str) -> Callable[[], bool]:
        self._array.expose(self._smell, self._strength)
        return lambda: True


def _as_measured(kohm: NDArray[np.float64]) -> list[float]:
    """In ohms, after the steps of the board's converter."""
    step = RIG.hardware.converter.step_mv
    output = step * np.rint(millivolts(kohm, _LOAD_OHMS / 1000, _SUPPLY_MV) / step)
    return [round(_LOAD_OHMS * (_SUPPLY_MV - mv) / mv) for mv in output.tolist()]


def record_smells(folder: Path) -> None:
    array, rng = MoxArray(len(RIG.channels)), np.random.default_rng(0)
    headings = [join_heading(each.name, each.unit) for each in RIG.readouts]

    def rows() -> Iterator[Row]:
        for second in count():
            yield Row(second, dict(zip(headings, _as_measured(array.step()), strict=True)))

    sampler = Sampler(rows(), lambda _: array.expose(CLEAN_AIR))
    for turn, smell in enumerate(take_turns(TRAINED, RECORDINGS, Random(0))):
        if turn % len(TRAINED) == 0:
            array.humidity = rng.uniform(38, 52)
        with closing(Recording(folder, smell)) as recording:
            user = _SimulatedUser(array, smell, rng.uniform(0.7, 1.4))
            record(sampler, smell, recording, Timing(clean=20, exposure=40, purge=80), user)


def _scene_of(sample: int, lead_in: int) -> str:
    """The first lasts `lead_in` samples longer, and the last for ever."""
    return list(SCENES)[min(max(0, sample - lead_in) // _SCENE_SAMPLES, len(SCENES) - 1)]


def _play(lead_in: int) -> Feed:
    array = MoxArray(len(RIG.channels), seed=1)

    def feed(sweep: int) -> Stimulus:
        scene = _scene_of(sweep, lead_in)
        array.expose(SCENES[scene])
        return {**resistances(RIG, array.step()), **({_UNPLUGGED: 0.0} if _UNPLUGGED in scene else {})}

    return feed


def stream_scenes(
    simulated: SimulatedBoard, warm_up: int, speed: float, watched: bool
) -> Iterator[tuple[str, Sample, int]]:
    """Each scene, the commonest verdict of its last JUDGED_SAMPLES, and how often it was given.

    If `watched`, the live view runs meanwhile.
    """
    simulated.feed(_play(warm_up))
    simulated.pace(speed, hurry=False)
    with connect(simulated.port) as board:
        view = LiveView(f"sim:{simulated.target}", board.channels)

        def shown() -> Iterator[Sample]:
            for sample in without_gaps(samples(board, wait=False), view.add):
                view.add(sample)
                if sample.number >= warm_up + len(SCENES) * _SCENE_SAMPLES:
                    return
                yield sample

        with Live(view, transient=True, refresh_per_second=10) if watched else nullcontext():
            for scene, taken in groupby(shown(), lambda sample: _scene_of(sample.number, warm_up)):
                last = list(taken)[-JUDGED_SAMPLES:]
                verdicts = [(sample.status, sample.smell) for sample in last]
                commonest = max(verdicts, key=verdicts.count)
                yield scene, last[verdicts.index(commonest)], verdicts.count(commonest)
