from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.output import note


def command(
    board: Annotated[str, typer.Option(help="uno, nano, mega, esp32, esp32s3 or esp32c3.")] = "uno",
    rig: Annotated[Path, typer.Option(help="The file to write.")] = Path("nose.toml"),
) -> None:
    """Write nose.toml, which describes your board and sensors."""
    from fuzzynose.rig.boards import board_named
    from fuzzynose.rig.file import write_starter

    write_starter(rig, board_named(board))
    print(rig)
    note("Edit it to match your wiring. Then `fuzzynose flash` makes the board ready to record.")
