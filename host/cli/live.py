"""How the commands that use a board's sensors reach it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fuzzynose.link.board import Board, connect
from fuzzynose.model.file import Model
from fuzzynose.rig.file import find_rig
from fuzzynose.rig.model import Rig


def simulated_rig(port: str | None, rig: Path | None) -> Rig | None:
    """A real board knows its own rig."""
    return find_rig(rig) if port and port.startswith("sim:") else None


@contextmanager
def connect_live(
    port: str | None, model: Path | None, rig: Path | None
) -> Iterator[tuple[Board, Model | None]]:
    loaded = Model.load(model) if model else None
    with connect(port, loaded.program if loaded else None, simulated_rig(port, rig)) as board:
        if loaded:
            board.require_model(loaded.program)
        yield board, loaded
