from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.output import note
from fuzzynose.rig.boards import BOARDS, board_named


def command(
    board: Annotated[str, typer.Option(help=f"One of {', '.join(BOARDS)}.")] = "uno",
    rig: Annotated[Path, typer.Option(help="The file to write.")] = Path("nose.toml"),
) -> None:
    """Write nose.toml, which describes your board and sensors."""
    from fuzzynose.rig.file import write_starter

    write_starter(rig, board_named(board))
    print(rig)
    note("Edit it to match your wiring. Then `fuzzynose flash` makes the board ready to record.")
