"""nose.toml."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fuzzynose.codegen.ctext import render
from fuzzynose.errors import InputError
from fuzzynose.files import write_atomic
from fuzzynose.rig.boards import Board
from fuzzynose.rig.model import Rig

DEFAULT_PATH = Path("nose.toml")
_STARTER_SENSORS = ("mq3", "mq135", "mq136", "mq2")


def find_rig(path: Path | None) -> Rig | None:
    """The rig at `path`; with no path, nose.toml if it is here."""
    return load_rig(path or DEFAULT_PATH) if path or DEFAULT_PATH.exists() else None


def load_rig(path: Path) -> Rig:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: is not valid TOML in UTF-8: {error}. Correct it.") from error
    if content.get("format", 1) != 1:
        raise InputError(
            f"{path}: has format {content['format']}, which needs a newer fuzzynose. Upgrade it."
        )
    return checked_rig(content, str(path))


def checked_rig(content: Mapping[str, Any], place: str) -> Rig:
    """Errors start with `place`."""
    try:
        return Rig.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
    keys = list(problem["loc"])
    if len(keys) > 1 and keys[0] in ("channel", "channels"):
        keys[:2] = [f"channel {int(keys[1]) + 1}"]
    message = {
        "extra_forbidden": "is not a setting. Check its spelling, and the table that it stands under",
        "missing": "is missing. Add it",
    }.get(problem["type"], problem["msg"].removeprefix("Value error, "))
    raise InputError(": ".join([place, *map(str, keys), message.rstrip(".")]) + ".")


def write_starter(path: Path, board: Board) -> None:
    """A commented rig of four sensors."""
    if path.exists():
        raise InputError(f"{path}: already exists. Edit it, or move it away to start afresh.")
    analog = [pin for pin in board.analog if pin not in board.i2c]
    sensors = dict(zip(_STARTER_SENSORS, analog, strict=False))
    spare = [pin for pin in board.digital if pin not in (*sensors.values(), *board.i2c)]
    heater = next(pin for pin in reversed(spare) if pin in board.pwm)
    spare = [pin for pin in spare if pin != heater] + list(sensors.values())[1:]
    write_atomic(
        path, render("project/nose.toml.j2", board=board, sensors=sensors, spare=spare, heater=heater)
    )
