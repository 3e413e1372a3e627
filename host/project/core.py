"""The portable core's sources for one model and rig."""

import json
import zlib

from fuzzynose.codegen.c.text import render
from fuzzynose.codegen.program import Program
from fuzzynose.limits import LABEL_BYTES
from fuzzynose.project.tools import FIRMWARE
from fuzzynose.rig.clean_air import clean_class, raises_resistance, smell_cones
from fuzzynose.rig.model import Readout, Rig

_STORE_BYTES, _COPY_OVERHEAD_BYTES = 1024, 7
_STORED_SLOTS = 8  # part of the stored format
_SHOWS_UNIT, _LOG_RATIO = 0x40, 0x80  # in a channel's first byte


def core_files(program: Program | None, rig: Rig | None) -> dict[str, str]:
    """The text of each file of the core, by its name. With no rig it only replays."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in (FIRMWARE / "core").glob("*.[ch]")}
    readouts = rig.readouts if rig else ()
    with_baseline = [
        (each.name, each.source, each.load_ohms, each.supply_volts, each.divider_ohms, each.heater_cycle)
        for each in (rig.channels if rig else ())
        if each.measure == "log-ratio"
    ]
    room, clean = program and program.classifier.no_lessons, program and clean_class(program, rig)
    slots, slot_bytes = (room.slot_count, room.slot_bytes) if room else (0, 0)
    sources["nose_config.h"] = render(
        "core/nose_config.h.j2",
        program=program,
        lesson_slots=slots,
        stored_slots=slots and max(slots, min(_STORED_SLOTS, most_lesson_slots(slot_bytes, rig))),
        slot_bytes=slot_bytes,
        clean_class=program.classes.index(clean) if program and clean else None,
        cones=program and rig and smell_cones(program, rig),
        raises_resistance=bool(program and raises_resistance(program)),
        baseline_count=len(with_baseline),
        baseline_tag=zlib.crc32(json.dumps(with_baseline).encode()),  # part of the stored format
        channels=[(_form(each), each.name, each.unit) for each in readouts],
    )
    return dict(sorted(sources.items()))


def most_lesson_slots(slot_bytes: int, rig: Rig | None) -> int:
    """How many lessons the store holds, with their names, beside the rig's baseline."""
    baseline_bytes = 4 * sum(each.is_log_ratio for each in rig.readouts) if rig else 0
    free = _STORE_BYTES - 1 - 2 * (baseline_bytes + 2 * _COPY_OVERHEAD_BYTES)
    return free // (2 * slot_bytes + LABEL_BYTES)


def _form(readout: Readout) -> int:
    # An analog channel's unit describes its whole circuit, and is too long to print.
    shows_unit = readout.unit.isidentifier() or readout.unit.startswith("%")
    return readout.decimals | _SHOWS_UNIT * shows_unit | _LOG_RATIO * readout.is_log_ratio
