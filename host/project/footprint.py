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
from fuzzynose.project.core import Footprint, core_footprint, most_lesson_slots
from fuzzynose.project.tables import Formula, conversion_of
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards import BoardSpec
from fuzzynose.rig.model import Rig
from fuzzynose.rig.sources import Source

NEAR_FLASH_BYTES = 1 << 16  # an AVR's plain reads of flash reach no further
SPARE_RAM_BYTES = 512  # what a model that was sized for a board leaves free, at the deepest stack
_LEAST_SPARE_RAM_BYTES = 96
# For the estimate's error, and for other versions of the compiler. Code is harder to foresee than tables.
_MARGINS = {"size": 1.04, "speed": 1.10}
_MOST_LESSONS, _BUDGETED_LESSONS = 8, 2

# The Arduino core and the board layer. Their stack is an interrupt's.
_BASES = {
    "atmega328p": Footprint(1560, 185, 20),
    "atmega2560": Footprint(1950, 185, 26),
}
_ESP32_BASE = Footprint(330_000, 26_000, 8192)
_SWEEP = Footprint(440, 15, 0)
_SWEEP_STACK_BYTES = 20
_INPUTS = Footprint(200, 0, 0)
_WARM_UP = Footprint(470, 7, 0)
_I2C = Footprint(600, 0, 0)
_HEATER = Footprint(430, 6, 0)
_OUTPUTS = Footprint(310, 0, 0)
_LOGARITHM = Footprint(400, 0, 0)
_DRIVERS = {
    Source.PIN: Footprint(100, 0, 0),
    Source.MUX: Footprint(200, 0, 0),
    Source.ADS1115: Footprint(350, 0, 0),
    Source.SHT3X: Footprint(400, 9, 0),
    Source.DHT22: Footprint(700, 13, 0),
}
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
            # Only the first lesson may eat into the spare RAM.
            if not shortage(board, layout) and (
                slots < 2 or layout.spare_ram_bytes(board) >= SPARE_RAM_BYTES
            ):
                return layout
    return layout


def shortage(board: BoardSpec, layout: Layout, *, last_resort: bool = False) -> str:
    """What the firmware needs and the board lacks; empty if it fits.

    As a `last_resort` tables need no margin: that which training left is for the firmware to grow into.
    """
    is_tight = last_resort and layout.optimize == "size" and board.flash_bytes <= NEAR_FLASH_BYTES
    flash, has = layout.size.flash_bytes, f"and the {board.title} has"
    if flash > (board.flash_bytes if is_tight else _usable_flash(board, layout.optimize)):
        return f"about {flash:,} bytes of flash and a margin, {has} {board.flash_bytes:,}"
    if (lacking := _LEAST_SPARE_RAM_BYTES - layout.spare_ram_bytes(board)) > 0:
        return f"about {board.ram_bytes + lacking:,} bytes of RAM, {has} {board.ram_bytes:,}"
    if flash > _most_constants(board, layout.program):
        return f"up to {flash:,} bytes of constants in flash, {has} {NEAR_FLASH_BYTES:,} within reach"
    return ""


def _usable_flash(board: BoardSpec, optimize: Optimize) -> int:
    is_roomy = board.flash_bytes > NEAR_FLASH_BYTES  # trees too large for a table are code in either layout
    return int(board.flash_bytes / _MARGINS["speed" if is_roomy else optimize])


def _most_constants(board: BoardSpec, program: Program | None) -> int:
    """Trees never have more than half of the near flash in tables."""
    is_bound = program and program.classifier.is_all_tables and board.family == "avr"
    return NEAR_FLASH_BYTES if is_bound else board.flash_bytes


def _most_slots(rig: Rig | None, program: Program) -> int:
    room = program.classifier.no_lessons
    storable = most_lesson_slots(room.slot_bytes, rig) if room else 0
    return max(0, min(_MOST_LESSONS, MAX_CLASSES - len(program.classes), storable))


def _around_model(board: BoardSpec, rig: Rig | None, program: Program | None) -> Footprint:
    base = _total(_BASES.get(board.mcu, _ESP32_BASE), core_footprint(program, rig))
    if rig is None:
        return base
    formulas = {conversion_of(rig, channel).formula for channel in rig.channels}
    heated = sum(channel.heater_cycle for channel in rig.channels)
    has_i2c = rig.uses(Source.ADS1115, Source.SHT3X) or not program
    tables = _CHANNEL_BYTES * len(rig.channels) + _INPUT_BYTES * len(program.inputs if program else ())
    parts = [
        (program, _INPUTS),
        (rig.warm_up_s, _WARM_UP),
        (has_i2c, _I2C),
        (rig.heater, _HEATER),
        (has_i2c or rig.purge or rig.heater or rig.uses(Source.MUX, Source.DHT22), _OUTPUTS),
        (formulas & {Formula.LOG_RATIO, Formula.LOG_OF_OHMS}, _LOGARITHM),
        *((rig.uses(kind), part) for kind, part in _DRIVERS.items()),
    ]
    if not program:  # for `doctor`
        parts.append((True, Footprint(len(rig.description.encode()), _RAW_BYTES * len(rig.channels), 0)))
    used = (part for is_used, part in parts if is_used)
    return _total(base, _SWEEP, Footprint(tables, _HELD_BYTES * heated, 0), *used)


def _total(*parts: Footprint) -> Footprint:
    return Footprint(*map(sum, zip(*parts, strict=True)))
