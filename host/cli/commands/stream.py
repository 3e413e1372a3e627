import sys
from contextlib import suppress
from typing import Annotated, Literal

import typer

from fuzzynose.cli.options import Port, RigPath, SimulatedModel
from fuzzynose.cli.output import note


def command(
    port: Port = None,
    format: Annotated[
        Literal["live", "csv", "jsonl", "plotter"] | None,
        typer.Option(help="Default: live in a terminal, and csv in a pipe."),
    ] = None,
    count: Annotated[int | None, typer.Option(min=1, help="Stop after this many samples.")] = None,
    plotter: Annotated[
        bool | None,
        typer.Option(
            "--plotter/--no-plotter",
            help="Have the board itself print for the Arduino Serial Plotter from now on, or not; then exit.",
            show_default=False,
        ),
    ] = None,
    model: SimulatedModel = None,
    rig: RigPath = None,
) -> None:
    """Show a board's readings and verdicts as they come."""
    from fuzzynose.cli.live import connect_live
    from fuzzynose.cli.streaming import show_live, write_lines

    with connect_live(port, model, rig) as (board, loaded), suppress(KeyboardInterrupt):
        chosen = format or ("live" if sys.stdout.isatty() else "csv")
        if plotter is not None:
            board.set_plotter(plotter)
            reader = "the Serial Plotter" if plotter else "a serial monitor"
            note(f"{board.name} now prints for {reader}, at 115200 baud.")
            return
        board.require_sensors()
        if chosen == "live":
            show_live(board, count, loaded.program if loaded else None)
        else:
            write_lines(board, chosen, count)
