"""The files of a standalone PlatformIO project."""

from pathlib import Path

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.c.text import render
from fuzzynose.codegen.program import Program
from fuzzynose.files import write_atomic, write_folder
from fuzzynose.project.core import core_files
from fuzzynose.project.plan import Firmware
from fuzzynose.project.tables import conversion_of, input_map, powered_from
from fuzzynose.project.tools import FIRMWARE
from fuzzynose.rig.adapt import inputs_by_channel
from fuzzynose.rig.model import Rig
from fuzzynose.rig.parts import PARTS

# The project's folders. The first two hold the portable C.
NOSE, MODEL, BOARD = "src/nose", "src/model", "src/board"


def write_project(firmware: Firmware, folder: Path) -> None:
    """Unchanged files keep their time stamps, and the user's own are written only if they are absent."""
    write_folder(folder, project_files(firmware))
    parts = firmware.rig.parts if firmware.rig else []
    users = {"action.cpp": None} | {part.user_file: part for part in parts if part.user_file}
    for name, part in users.items():
        if not (folder / "src" / name).exists():
            write_atomic(folder / "src" / name, render(f"project/{name}.j2", part=part))


def project_files(firmware: Firmware) -> dict[str, str]:
    """The text of each file that is not the user's, by its path."""
    board, program, rig = firmware.board, firmware.program, firmware.rig
    files = {f"{NOSE}/{name}": text for name, text in core_files(program, rig).items()}
    context = _rig_context(rig, program) if rig else {}
    for name in ("rig_config.h", "rig_tables.h") if rig else ("rig_config.h",):
        files[f"{NOSE}/{name}"] = render(f"project/{name}.j2", rig=rig, program=program, **context)
    for name in _driver_files(rig, program):
        files[f"{NOSE}/{name}"] = (FIRMWARE / "drivers" / name).read_text(encoding="utf-8")
    for name in board.family.layer:
        files[f"{BOARD}/{name}"] = (FIRMWARE / "arduino" / name).read_text(encoding="utf-8")
    if program:
        library = render_library(program, "model", firmware.layout.optimize)
        files |= {MODEL + path[3:]: text for path, text in library.items() if path.startswith("src/")}
    files["platformio.ini"] = render(
        "project/platformio.ini.j2", board=board, rig=rig, includes=(NOSE, MODEL)
    )
    return files | {".gitignore": ".pio/\n"}


def _driver_files(rig: Rig | None, program: Program | None) -> list[str]:
    names = ["board_pins.h", "custom_sensors.h"]
    if rig:
        names += ["drivers.h", "sensors.c", "convert.h", "convert.c", "heater.h"]
        names += [name for part in rig.parts for name in (f"{part.name}.c", *part.shared_files)]
        names += ["heater.c"] if rig.heater else []
        names += [] if program else ["probe.c"]
    return names


def _rig_context(rig: Rig, program: Program | None) -> dict[str, object]:
    inputs = inputs_by_channel(rig, program) if program else {}
    rows = [
        (channel, conversion_of(rig, channel, inputs.get(index)), powered_from(rig, channel))
        for index, channel in enumerate(rig.channels)
    ]
    return {
        "known_parts": PARTS,
        "rows": rows,
        "formulas": sorted({conversion.formula for _, conversion, _ in rows}),
        "heated": [channel for channel in rig.channels if channel.heater_cycle],
        "inputs": [(index, input_map(rig.readouts[index], each)) for index, each in inputs.items()],
    }
