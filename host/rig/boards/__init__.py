"""The boards that firmware is built for. Each family is a module here, and lists its own `BOARDS`."""

from importlib import import_module

from fuzzynose.errors import InputError
from fuzzynose.rig.boards.spec import BoardSpec

_FAMILIES = ("avr", "esp32")

BOARDS: dict[str, BoardSpec] = {
    board.name: board for family in _FAMILIES for board in import_module(f"{__name__}.{family}").BOARDS
}


def board_named(name: str) -> BoardSpec:
    if name not in BOARDS:
        raise InputError(f'There is no board "{name}". Choose from {", ".join(BOARDS)}.')
    return BOARDS[name]
