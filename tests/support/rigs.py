"""Small rigs and models, and a serial monitor for a simulated board whose clock the test moves."""

import math
import re
from contextlib import contextmanager

import numpy as np
import serial

from fuzzynose import FGDTClassifier, Model
from fuzzynose.rig.model import Rig
from fuzzynose.sim.ports import simulate

NO_VALUE = math.inf
MOX = {"load_ohms": 10_000}
DIVIDED = MOX | {"divider_ohms": (10_000, 10_000)}


def channel(name, source, measure=None, **settings):
    return {"name": name, "source": source, "measure": measure, **settings}


def rig_of(*channels, board="uno", **settings):
    return Rig(board=board, channels=channels, **{"warm_up_s": 0} | settings)


def threshold_program(low, high, unit="", names=("gas",), period_s=1.0):
    """Says "air" where every input is about `low`, and "wine" at `high`."""
    rows = np.repeat([[low], [high]], len(names), axis=1).repeat(5, axis=0)
    tree = FGDTClassifier(random_state=0).fit(rows, np.repeat(["air", "wine"], 5))
    program = Model.from_estimator(tree, rows, names=names, period_s=period_s).program
    inputs = tuple(each.model_copy(update={"unit": unit}) for each in program.inputs)
    return program.model_copy(update={"inputs": inputs})


class Monitor:
    def __init__(self, board, port):
        self.board, self.port = board, port
        self._partial = b""

    def lines(self, seconds):
        self.board.advance(seconds)
        text = self._partial
        while more := self.port.read(4096):
            text += more
        *lines, self._partial = text.split(b"\n")
        return [line.decode(errors="replace").strip() for line in lines if line.strip()]

    def last(self, seconds=2):
        return self.lines(seconds)[-1]

    def values(self, seconds=2):
        """The latest of each channel."""
        pairs = re.findall(r"(\w+): (-?[\d.]+|\?)", self.last(seconds).split("->")[0])
        return {name: NO_VALUE if value == "?" else float(value) for name, value in pairs}


@contextmanager
def monitor(board):
    with board, serial.Serial(board.port, timeout=0.02) as port:
        board.advance(0.5)  # so that whole seconds end between samples
        yield Monitor(board, port)


@contextmanager
def watch(target, rig, program=None):
    with simulate(target, program, rig, speed=0) as board, monitor(board) as watched:
        yield watched
