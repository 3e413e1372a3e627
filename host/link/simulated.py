"""Opening a port such as sim:uno: a simulated board that is warm, in clean air, and has its baseline."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.link.connection import Connection
from fuzzynose.link.ports import open_serial
from fuzzynose.link.protocol import Kind
from fuzzynose.project.sources import write_project
from fuzzynose.rig.model import Rig
from fuzzynose.sim import feeds, images
from fuzzynose.sim.board import Feed, SimulatedBoard
from fuzzynose.sim.ports import plan_for, simulate, simulated_target
from fuzzynose.sim.qemu import MACHINES, qemu_port

_BASELINE_SWEEPS, _SAVING_S = 18, 2  # at most


def warmed(rig: Rig | None) -> Rig | None:
    return rig and rig.model_copy(update={"warm_up_s": 0})


def give_baseline(board: SimulatedBoard, rig: Rig, air: Feed, speed: float) -> None:
    """Leave a warm board in this air, with its baseline taken, and running at `speed`."""
    board.feed(air)
    if any(each.is_log_ratio for each in rig.readouts):
        board.pace(math.inf)
        with closing(Connection(board.port, partial(open_serial, board.port))) as connection:
            connection.ask(Kind.BASELINE, 0, True)
        sweeps = _BASELINE_SWEEPS * math.ceil(500 / rig.period_ms)
        cycle_s = rig.heater.high_s + rig.heater.low_s if rig.heater else 0
        board.advance(cycle_s + sweeps * rig.period_ms / 1000 + _SAVING_S)
        board.pace(speed)


@contextmanager
def open_port(
    port: str,
    program: Program | None,
    rig: Rig | None = None,
    optimize: Optimize | None = None,
    *,
    speed: float = 1.0,
) -> Iterator[str]:
    """Yield what pyserial should open: `port` itself, or a simulated board that has settled in clean air."""
    target = simulated_target(port)
    if target is None:
        yield port
    elif target in MACHINES:
        with tempfile.TemporaryDirectory() as scratch:
            write_project(plan_for(target, program, rig, optimize), Path(scratch))
            with qemu_port(target, images.qemu_image(Path(scratch), target)) as path:
                yield path
    else:
        with simulate(target, program, warmed(rig), optimize, speed=speed) as board:
            if board.rig:
                give_baseline(board, board.rig, feeds.smelling(board.rig, feeds.array_for(board.rig)), speed)
            yield board.port
