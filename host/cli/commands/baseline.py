from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, Port, RigPath, SimulatedModel
from fuzzynose.cli.output import note, print_json
from fuzzynose.text import printable


def command(
    port: Port = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take it even if the air seems dirty, as after changing a sensor.")
    ] = False,
    model: SimulatedModel = None,
    rig: RigPath = None,
    json: AsJson = False,
) -> None:
    """Take the present air as clean air, and store that baseline on the board."""
    from fuzzynose.cli.live import connect_live
    from fuzzynose.link.waiting import take_baseline

    with connect_live(port, model, rig) as (board, _):
        take_baseline(board, note, force)
        names = [channel.name for channel in board.channels if channel.is_log_ratio]
    if json:
        print_json({"channels": names})
    else:
        print(printable(f"Stored the baseline of {', '.join(names)}."))
