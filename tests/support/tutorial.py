"""The tutorial's model: nine recordings of modelled sensors, made by `record`'s own steps."""

import tempfile
from contextlib import closing
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np

from fuzzynose.data.reading import read_dataset
from fuzzynose.live.record import Row, Sampler, Timing, record
from fuzzynose.live.recording import Recording
from fuzzynose.live.turns import take_turns
from fuzzynose.sim.mox import CLEAN_AIR, MoxArray
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train

SMELLS = ("coffee", "wine", "garlic")
MORNING = datetime(2027, 1, 4, 9).astimezone()  # so that no run of the tests records across midnight


@cache
def tutorial_data():
    array = MoxArray()
    baseline = np.mean([array.step() for _ in range(16)], axis=0)
    headings = [f"{name} [ln(Rs/R0)]" for name in array.names]
    rows = (
        Row(second, dict(zip(headings, np.log(array.step() / baseline).round(3), strict=True)))
        for second in count()
    )
    source = Sampler(rows, lambda _: array.expose(CLEAN_AIR))
    with tempfile.TemporaryDirectory() as folder:
        for smell in take_turns(SMELLS, 3, Random(0)):
            hand = SimpleNamespace(
                tell=lambda _: None,
                show=lambda *_: None,
                ask=lambda _, smell=smell: array.expose(smell) or (lambda: True),
            )
            with closing(Recording(Path(folder), smell, lambda: MORNING)) as recording:
                record(source, smell, recording, Timing(), hand)
        return read_dataset([Path(folder)])


@cache
def tutorial_model(kind="lamda"):
    return train(tutorial_data(), Settings(model=kind))
