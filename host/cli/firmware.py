"""What `build` and `flash` share."""

from pathlib import Path

from fuzzynose.cli.options import BuildOptions
from fuzzynose.cli.output import note, print_json
from fuzzynose.model.file import Model, as_program
from fuzzynose.project.build import Build
from fuzzynose.project.plan import Firmware, choose_board, plan_firmware
from fuzzynose.rig.bare_pins import require_recorded_pins
from fuzzynose.rig.file import find_rig
from fuzzynose.text import printable


def plan(options: BuildOptions) -> Firmware:
    model = Model.load(options.model) if options.model else None
    rig = find_rig(options.rig)
    board = choose_board(options.board, rig.board if rig else None, model.board if model else None)
    firmware = plan_firmware(board, as_program(model), rig, options.optimize, replay_only=options.replay_only)
    if model and firmware.rig and not rig:
        require_recorded_pins(firmware.rig, model.recipe)
    note(*firmware.notes)
    return firmware


def report(firmware: Firmware, folder: Path, built: Build, as_json: bool, port: str | None = None) -> None:
    board, layout = firmware.board, firmware.layout
    flash, ram = built.sizes.flash_bytes, built.sizes.ram_bytes
    if as_json:
        print_json(
            {
                "board": board.name,
                "project": str(folder),
                "port": port,
                "flash_bytes": flash,
                "ram_bytes": ram,
                "estimated_stack_bytes": layout.size.stack_bytes,
                "optimize": layout.optimize if layout.program else None,
                "replay_only": firmware.rig is None,
                "lesson_slots": layout.lesson_slots,
                "files_compiled": built.compiled,
            }
        )
        return
    content = f"the model, laid out for {layout.optimize}" if layout.program else "firmware for recording"
    print(f"{'Flashed' if port else 'Built'} {content}: {board.title}, {printable(port or str(folder))}")
    print(f"flash {flash:7,} of {board.flash_bytes:,} bytes")
    print(f"RAM   {ram:7,} of {board.ram_bytes:,} bytes, and about {layout.size.stack_bytes:,} of stack")
