"""The flash and RAM that a complete firmware takes, estimated without a compiler, and what therefore fits.

The figures are fitted to avr-gcc 5.4. Another processor's differ, but an ESP32 has room to spare.
"""

from contextlib import suppress
from dataclasses import dataclass

from fuzzynose.codegen.c.library import estimate
from fuzzynose.codegen.costs import Footprint
from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES
from fuzzynose.project.core import most_lesson_slots
from fuzzynose.project.usage import firmware_usage
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.model import Rig

_ROOMY_FLASH_BYTES = 1 << 16  # with more, trees too large for a table fit as code, in either layout
SPARE_RAM_BYTES = 512  # what a model that was sized for a board leaves free, at the deepest stack
_LEAST_SPARE_RAM_BYTES = 96
# For the estimate's error, and for other versions of the compiler. Code is harder to estimate than tables.
_MARGINS = {"size": 1.04, "speed": 1.10}
_MOST_LESSONS, _BUDGETED_LESSONS = 8, 2


@dataclass(frozen=True)
class Layout:
    program: Program | None  # with its room for lessons
    optimize: Optimize
    size: Footprint

    @property
    def lesson_slots(self) -> int:
        return self.program.lesson_slots if self.program else 0

    def spare_ram_bytes(self, board: BoardSpec) -> int:
        return board.ram_bytes - self.size.ram_bytes - self.size.stack_bytes


def footprint(
    board: BoardSpec, rig: Rig | None, program: Program | None, optimize: Optimize = "size"
) -> Footprint:
    return Footprint.of(firmware_usage(board, rig, program, optimize))


def room_for_model(board: BoardSpec, rig: Rig | None, program: Program) -> tuple[int, int]:
    """The flash and the RAM that are left for what `library.estimate` counts, in its smaller layout.

    The rest of the firmware, a margin, SPARE_RAM_BYTES and any room for two lessons are taken off.
    """
    with suppress(InputError):
        rig = sensors_for(board, program, rig)[0]
    taught = program.with_room_for(min(_BUDGETED_LESSONS, _most_slots(rig, program)))
    whole, library = footprint(board, rig, taught), estimate(program, "size")
    flash = min(_usable_flash(board, "size"), _most_constants(board, program)) - whole.flash_bytes
    ram = board.ram_bytes - SPARE_RAM_BYTES - whole.ram_bytes - whole.stack_bytes
    return flash + library.flash_bytes, ram + library.ram_bytes + library.stack_bytes


def best_layout(program: Program, board: BoardSpec, rig: Rig | None = None) -> Optimize:
    """The speed layout if it fits, and otherwise the size layout."""
    with suppress(InputError):
        rig = sensors_for(board, program, rig)[0]
    return lay_out(board, rig, program).optimize


def lay_out(board: BoardSpec, rig: Rig | None, program: Program, optimize: Optimize | None = None) -> Layout:
    """The layout that fits with the most lessons, and of those the faster. If none fits, the smaller."""
    choices: list[Optimize] = [optimize] if optimize else ["speed", "size"]
    for slots in range(_most_slots(rig, program), -1, -1):
        taught = program.with_room_for(slots)
        for choice in choices:
            layout = Layout(taught, choice, footprint(board, rig, taught, choice))
            # Only the first lesson may use the spare RAM.
            leaves_ram = slots < 2 or layout.spare_ram_bytes(board) >= SPARE_RAM_BYTES
            if leaves_ram and not shortage(board, layout):
                return layout
    return layout


def shortage(board: BoardSpec, layout: Layout, *, last_resort: bool = False) -> str:
    """What the firmware needs and the board lacks; empty if it fits.

    As a `last_resort` the size layout may use up its margin, which training reserved for that purpose.
    """
    is_tight = last_resort and layout.optimize == "size" and board.flash_bytes <= _ROOMY_FLASH_BYTES
    flash, has = layout.size.flash_bytes, f"and the {board.title} has"
    if flash > (board.flash_bytes if is_tight else _usable_flash(board, layout.optimize)):
        return f"about {flash:,} bytes of flash and a margin, {has} {board.flash_bytes:,}"
    if (lacking := _LEAST_SPARE_RAM_BYTES - layout.spare_ram_bytes(board)) > 0:
        return f"about {board.ram_bytes + lacking:,} bytes of RAM, {has} {board.ram_bytes:,}"
    if flash > (near := _most_constants(board, layout.program)):
        return f"up to {flash:,} bytes of constants in flash, {has} {near:,} within reach"
    return ""


def _usable_flash(board: BoardSpec, optimize: Optimize) -> int:
    return int(board.flash_bytes / _MARGINS["speed" if board.flash_bytes > _ROOMY_FLASH_BYTES else optimize])


def _most_constants(board: BoardSpec, program: Program | None) -> int:
    """Trees never have more than half of the near flash in tables."""
    near = board.family.near_flash_bytes
    return near if near and program and program.classifier.is_all_tables else board.flash_bytes


def _most_slots(rig: Rig | None, program: Program) -> int:
    room = program.classifier.no_lessons
    storable = most_lesson_slots(room.slot_bytes, rig) if room else 0
    return max(0, min(_MOST_LESSONS, MAX_CLASSES - len(program.classes), storable))
