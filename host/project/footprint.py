"""The flash and RAM that a complete firmware takes, estimated without a compiler, and what therefore fits.

The figures are fitted to avr-gcc 5.4. Another processor's differ, but an ESP32 has room to spare.
"""

from contextlib import suppress
from dataclasses import dataclass

from fuzzynose.codegen.c.library import estimate
from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES
from fuzzynose.project.core import core_footprint, most_lesson_slots
from fuzzynose.project.tables import Formula, conversion_of
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.footprint import Footprint
from fuzzynose.rig.model import Rig

_ROOMY_FLASH_BYTES = 1 << 16  # with more, trees too large for a table fit as code, in either layout
SPARE_RAM_BYTES = 512  # what a model that was sized for a board leaves free, at the deepest stack
_LEAST_SPARE_RAM_BYTES = 96
# For the estimate's error, and for other versions of the compiler. Code is harder to estimate than tables.
_MARGINS = {"size": 1.04, "speed": 1.10}
_MOST_LESSONS, _BUDGETED_LESSONS = 8, 2

_SWEEP = Footprint(440, 15, 0)
_SWEEP_STACK_BYTES = 20
_INPUTS = Footprint(200, 0, 0)
_WARM_UP = Footprint(470, 7, 0)
_I2C = Footprint(600, 0, 0)
_HEATER = Footprint(430, 6, 0)
_OUTPUTS = Footprint(310, 0, 0)
_LOGARITHM = Footprint(400, 0, 0)
_CHANNEL_BYTES, _INPUT_BYTES, _HELD_BYTES, _RAW_BYTES = 28, 23, 8, 4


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
    """With no rig, of firmware that only replays. The user's own code comes on top."""
    library = Footprint(0, 0, 0)
    if program:
        size, room = estimate(program, optimize), program.classifier.no_lessons
        flash = size.flash_bytes + program.classifier.plan(optimize).verify_bytes
        library = Footprint(flash, size.state_bytes + (len(room.to_bytes()) if room else 0), size.stack_bytes)
    if rig:  # the drivers and the model never run at once
        library = library._replace(stack_bytes=max(library.stack_bytes, _SWEEP_STACK_BYTES))
    return _total(_around_model(board, rig, program), library)


def room_for_model(board: BoardSpec, rig: Rig | None, program: Program) -> tuple[int, int]:
    """The flash and the RAM that are left for what `library.estimate` counts, in its smaller layout.

    The rest of the firmware, a margin, SPARE_RAM_BYTES and any room for two lessons are taken off.
    """
    with suppress(InputError):
        rig = sensors_for(board, program, rig)[0]
    taught = program.with_room_for(min(_BUDGETED_LESSONS, _most_slots(rig, program)))
    whole, library = footprint(board, rig, taught), estimate(program, "size")
    flash = (
        min(_usable_flash(board, "size"), _most_constants(board, program))
        - whole.flash_bytes
        + library.flash_bytes
    )
    ram = board.ram_bytes - SPARE_RAM_BYTES - whole.ram_bytes - whole.stack_bytes
    return flash, ram + library.state_bytes + library.stack_bytes


def best_layout(program: Program, board: BoardSpec, rig: Rig | None = None) -> Optimize:
    """The faster if it fits."""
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
            if not shortage(board, layout) and (
                slots < 2 or layout.spare_ram_bytes(board) >= SPARE_RAM_BYTES
            ):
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


def _around_model(board: BoardSpec, rig: Rig | None, program: Program | None) -> Footprint:
    base = _total(board.base_size, core_footprint(program, rig))
    if rig is None:
        return base
    formulas = {conversion_of(rig, channel).formula for channel in rig.channels}
    heated = sum(channel.heater_cycle for channel in rig.channels)
    has_i2c = any(part.i2c for part in rig.parts) or not program
    has_own_pins = any(part.settings and list(part.settings.claims()) for part in rig.parts)
    tables = _CHANNEL_BYTES * len(rig.channels) + _INPUT_BYTES * len(program.inputs if program else ())
    parts = [
        (program, _INPUTS),
        (rig.warm_up_s, _WARM_UP),
        (has_i2c, _I2C),
        (rig.heater, _HEATER),
        (has_i2c or rig.purge or rig.heater or has_own_pins, _OUTPUTS),
        (formulas & {Formula.LOG_RATIO, Formula.LOG_OF_OHMS}, _LOGARITHM),
        *((True, part.size) for part in rig.parts),
    ]
    if not program:  # for `doctor`
        parts.append((True, Footprint(len(rig.description.encode()), _RAW_BYTES * len(rig.channels), 0)))
    used = (part for is_used, part in parts if is_used)
    return _total(base, _SWEEP, Footprint(tables, _HELD_BYTES * heated, 0), *used)


def _total(*parts: Footprint) -> Footprint:
    return Footprint(*map(sum, zip(*parts, strict=True)))
