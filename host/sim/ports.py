"""Ports such as sim:uno, which build a model and run it on a simulated board."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.files import AnyPath
from fuzzynose.model.file import Model, as_program
from fuzzynose.project import tools
from fuzzynose.project.plan import Firmware, plan_firmware
from fuzzynose.project.sources import write_project
from fuzzynose.rig.boards import BOARDS, board_named
from fuzzynose.rig.file import as_rig
from fuzzynose.rig.model import Rig
from fuzzynose.sim.board import SimulatedBoard, board_for
from fuzzynose.sim.qemu import MACHINES

PREFIX = "sim:"
AVR_TARGETS = tuple(name for name, board in BOARDS.items() if board.family.runs_in_simavr)
TARGETS = (*AVR_TARGETS, "native", *MACHINES)
_ROOMY_BOARD = BOARDS["esp32"]  # its memory limits apply to the native and QEMU targets


def best_target() -> str:
    """The Uno if the AVR tools are installed, and otherwise native."""
    try:
        tools.find("avr-gcc"), tools.arduino_avr_core(), tools.simavr_headers()
    except tools.MissingToolError:
        return "native"
    return "uno"


def simulated_target(port: str) -> str | None:
    """None for a port that is not simulated."""
    if not port.startswith(PREFIX):
        return None
    target = port.removeprefix(PREFIX)
    if target not in TARGETS:
        raise InputError(f"{port}: is not a simulated board. Choose from sim:{', sim:'.join(TARGETS)}.")
    if os.name != "posix":
        raise DeviceError(f"{port}: simulated boards need pseudo-terminals. On Windows, use them under WSL.")
    return target


def target_for(board: str | None, tell: Callable[[str], None]) -> str:
    """The board itself if it can be simulated, and otherwise "native"."""
    target = board or best_target()
    if target != "native" and not board_named(target).family.runs_in_simavr:
        tell(f"There is no simulated {board_named(target).title}, so the firmware runs natively.")
        target = "native"
    simulated_target(PREFIX + target)
    return target


def plan_for(
    target: str, program: Program | None, rig: Rig | None, optimize: Optimize | None = None
) -> Firmware:
    if target in MACHINES:
        return plan_firmware(_ROOMY_BOARD, program, None, optimize, replay_only=True)
    rig = rig and rig.model_copy(update={"lib_deps": ()})  # the user's own code is not built
    room = _ROOMY_BOARD if target == "native" else None
    return plan_firmware(board_for(target, rig), program, rig, optimize, room=room)


@contextmanager
def run_firmware(
    target: str, firmware: Firmware, *, speed: float = 1.0, bootloader: bool = False
) -> Iterator[SimulatedBoard]:
    with tempfile.TemporaryDirectory() as scratch:
        write_project(firmware, Path(scratch))
        with SimulatedBoard(target, Path(scratch), firmware.rig, speed=speed, bootloader=bootloader) as board:
            yield board


def simulate(
    target: str,
    model: Model | AnyPath | Program | None,
    rig: Rig | AnyPath | None = None,
    optimize: Optimize | None = None,
    *,
    speed: float = 1.0,
    bootloader: bool = False,
) -> AbstractContextManager[SimulatedBoard]:
    """A running AVR or native board. Its `rig` is the one that the firmware reads."""
    target = target.removeprefix(PREFIX)
    if simulated_target(PREFIX + target) in MACHINES:
        raise InputError(f"{target}: only replays, and has no sensors to simulate. Give it to `connect`.")
    firmware = plan_for(target, as_program(model), as_rig(rig), optimize)
    return run_firmware(target, firmware, speed=speed, bootloader=bootloader)
