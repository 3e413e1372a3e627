"""How the commands that use a board's sensors reach it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fuzzynose.link.board import Board, connect
from fuzzynose.model.file import Model
from fuzzynose.rig.file import find_rig


@contextmanager
def connect_live(
    port: str | None, model: Path | None, rig: Path | None
) -> Iterator[tuple[Board, Model | None]]:
    loaded = Model.load(model) if model else None
    wired = find_rig(rig) if port and port.startswith("sim:") else None  # a real board knows its own rig
    with connect(port, loaded, wired) as board:
        if loaded:
            board.require_model(loaded.program)
        yield board, loaded
