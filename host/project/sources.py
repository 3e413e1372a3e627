"""The files of a standalone PlatformIO project."""

from pathlib import Path

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.c.text import render
from fuzzynose.files import write_atomic, write_folder
from fuzzynose.project.core import core_files
from fuzzynose.project.plan import Firmware
from fuzzynose.project.tables import conversion_of, input_map, powered_from
from fuzzynose.project.tools import FIRMWARE
from fuzzynose.rig.adapt import channel_indices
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
    files = {
        f"{NOSE}/{name}": text for name, text in (core_files(program, rig) | _rig_files(firmware)).items()
    }
    for name in board.family.layer:
        files[f"{BOARD}/{name}"] = (FIRMWARE / "arduino" / name).read_text(encoding="utf-8")
    if program:
        library = render_library(program, "model", firmware.layout.optimize)
        files |= {MODEL + path[3:]: text for path, text in library.items() if path.startswith("src/")}
    files["platformio.ini"] = render(
        "project/platformio.ini.j2", board=board, rig=rig, includes=(NOSE, MODEL)
    )
    return files | {".gitignore": ".pio/\n"}


def _rig_files(firmware: Firmware) -> dict[str, str]:
    program, rig = firmware.program, firmware.rig
    copied = {"board_pins.h", "custom_sensors.h"}
    files = {}
    context: dict[str, object] = {"rig": rig, "program": program}
    if rig:
        copied |= {"drivers.h", "sensors.c", "convert.h", "convert.c"}
        copied |= {name for part in rig.parts for name in (f"{part.name}.c", *part.shared_files)}
        copied |= {"heater.h", "heater.c"} if rig.heater else set()
        copied |= set() if program else {"probe.c"}
        wanted = (
            dict(zip(channel_indices(rig, program.inputs), program.inputs, strict=True)) if program else {}
        )
        conversions = [conversion_of(rig, channel, wanted.get(i)) for i, channel in enumerate(rig.channels)]
        args = [rig.driver_args(channel) for channel in rig.channels]
        powered = [powered_from(rig, channel) for channel in rig.channels]
        context |= {
            "description": "" if program else rig.description,
            "known_parts": PARTS,
            "rows": list(zip(rig.channels, rig.readouts, args, powered, conversions, strict=True)),
            "formulas": sum({1 << each.formula for each in conversions}),
            "heated": [channel for channel in rig.channels if channel.heater_cycle],
            "inputs": [(index, input_map(rig.readouts[index], each)) for index, each in wanted.items()],
        }
        files["rig_tables.h"] = render("project/rig_tables.h.j2", **context)
    files["rig_config.h"] = render("project/rig_config.h.j2", **context)
    return files | {
        name: (FIRMWARE / "drivers" / name).read_text(encoding="utf-8") for name in sorted(copied)
    }
