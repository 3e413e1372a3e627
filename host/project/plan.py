"""Deciding what goes on a board: which sensors, which layout, and how much room for lessons."""

from dataclasses import dataclass

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.errors import InputError
from fuzzynose.project.footprint import Layout, footprint, lay_out, shortage
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards import board_named
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.clean_air import clean_class
from fuzzynose.rig.model import Rig
from fuzzynose.text import counted


@dataclass(frozen=True)
class Firmware:
    board: BoardSpec
    rig: Rig | None  # adapted to the program; None for replay only
    layout: Layout
    notes: tuple[str, ...]  # for the user

    @property
    def program(self) -> Program | None:
        return self.layout.program


def choose_board(*names: str | None) -> BoardSpec:
    """The first that is named, or else the Uno."""
    return board_named(next(filter(None, names), "uno"))


def plan_firmware(
    board: BoardSpec,
    program: Program | None,
    rig: Rig | None,
    optimize: Optimize | None = None,
    *,
    replay_only: bool = False,
    room: BoardSpec | None = None,
) -> Firmware:
    """Refuses a rig that cannot supply the model, and a model too large for `room`, by default `board`."""
    room = room or board
    rig, notes = (
        (None, ["Replay only: it reads no sensors."]) if replay_only else sensors_for(board, program, rig)
    )
    if program is None and rig is None:
        raise InputError("Firmware that reads no sensors can only replay a model. Name one.")
    layout = (
        lay_out(room, rig, program, optimize) if program else Layout(None, "size", footprint(room, rig, None))
    )
    if needs := shortage(room, layout, last_resort=True):
        remedy = f"Train with --board {room.name}" if program else "Use fewer channels"
        if optimize == "speed" and program:
            remedy = f"Leave out --optimize speed, or train with --board {room.name}"
        raise InputError(f"The firmware needs {needs}. {remedy}, or use a larger board.")
    if program and rig and any(each.is_log_ratio for each in rig.readouts):
        clean = clean_class(program, rig)
        notes.append(
            f'The baseline follows drift while the verdict is "{clean}".'
            if clean
            else "No class looks like clean air. If one is, name it as clean_class in nose.toml."
        )
    if program and program.classifier.is_teachable:
        notes.append(
            f"The board has room to learn {counted(layout.lesson_slots, 'class')} by `fuzzynose teach`."
        )
    return Firmware(board, rig, layout, tuple(notes))
