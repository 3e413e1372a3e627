import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli import options
from fuzzynose.cli.output import note, print_json
from fuzzynose.rig.boards import BOARDS

_SIMULATED = ", ".join(name for name, board in BOARDS.items() if board.family.runs_in_simavr)


def command(
    model: options.OptionalModelPath = None,
    board: Annotated[
        str | None, typer.Option(help=f"{_SIMULATED} or native. Default: the rig's, the model's, or uno.")
    ] = None,
    play: Annotated[
        list[Path] | None, typer.Option(metavar="DATA", help="Play these readings into the sensors' inputs.")
    ] = None,
    speed: Annotated[float, typer.Option(min=0.01, max=1000, help="Simulated seconds in a real one.")] = 1.0,
    rig: options.RigPath = None,
    optimize: options.Optimize = None,
    as_json: options.AsJson = False,
) -> None:
    """Keep a simulated board running, with flash and EEPROM, and print its port.

    Unless it plays a recording, its sensors are modelled: type a smell's name to hold it under them.
    """
    from fuzzynose.cli.console import Console
    from fuzzynose.link.simulated import give_baseline, warmed
    from fuzzynose.model.file import Model, as_program
    from fuzzynose.rig.file import find_rig
    from fuzzynose.sim.feeds import reference_air
    from fuzzynose.sim.ports import plan_for, run_firmware, target_for

    loaded, wired = Model.load(model) if model else None, find_rig(rig)
    target = target_for(board or (wired.board if wired else loaded.board if loaded else None), note)
    firmware = plan_for(target, as_program(loaded), warmed(wired) if play else wired, optimize)
    note(*firmware.notes)
    with run_firmware(target, firmware, speed=speed, bootloader=True) as running:
        if play and running.rig:
            give_baseline(running, running.rig, reference_air(running.rig), speed)
        console = Console(running, play, loaded, note)
        if as_json:
            print_json({"port": running.port, "board": target})
        else:
            print(running.port)
        sys.stdout.flush()
        console.serve(sys.stdin)
