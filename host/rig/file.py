"""nose.toml."""

import re
import tomllib
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fuzzynose.codegen.c.text import render
from fuzzynose.errors import InputError
from fuzzynose.files import AnyPath, user_path, write_atomic
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.circuit import starter_load_ohms
from fuzzynose.rig.model import Rig
from fuzzynose.rig.parts import PARTS, SOURCE_EXAMPLES
from fuzzynose.rig.wiring import divider_for

DEFAULT_PATH = Path("nose.toml")
_STARTER_SENSORS = ("mq3", "mq135", "mq136", "mq2")
_ADVICE = {  # by pydantic's type of error
    "extra_forbidden": "is not a setting. Check its spelling, and the table that it stands under",
    "missing": "is missing. Add it",
    "float_parsing": "should be a plain number, such as 10000, with no unit or quotes",
    "string_type": 'should be text in quotes, such as "A0" or "D3"',
    "tuple_type": "should be a list in square brackets",
}


def find_rig(path: Path | None) -> Rig | None:
    """The rig at `path`; with no path, nose.toml if it is here."""
    return load_rig(path or DEFAULT_PATH) if path or DEFAULT_PATH.exists() else None


def as_rig(rig: Rig | AnyPath | None) -> Rig | None:
    return rig if isinstance(rig, Rig | None) else load_rig(rig)


def load_rig(path: AnyPath) -> Rig:
    try:
        content = tomllib.loads(user_path(path).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: is not valid TOML in UTF-8: {error}. Correct it.") from error
    if isinstance(version := content.get("format"), int) and version > 1:
        raise InputError(f"{path}: has format {version}, which needs a newer fuzzynose. Upgrade it.")
    rig = checked_rig(content, str(path))
    for name in (channel.name for channel in rig.channels):
        if name.casefold() in ("time", "label") or name != " ".join(name.split()):
            raise InputError(
                f'{path}: channel "{name}" would not keep its name in a recording. '
                'Choose one with no stray spaces, other than "time" and "label".'
            )
    return rig


def checked_rig(content: Mapping[str, Any], place: str) -> Rig:
    """Errors start with `place`."""
    try:
        return Rig.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
    keys = list(problem["loc"])
    if len(keys) > 1 and keys[0] in ("channel", "channels"):
        keys[:2] = [f"channel {int(keys[1]) + 1}"]
    keys = [key if isinstance(key, str) else f"item {key + 1}" for key in keys]
    message = _ADVICE.get(problem["type"], problem["msg"].removeprefix("Value error, "))
    if keys == ["channel"] and problem["type"] in ("missing", "tuple_type"):
        message = "each needs a table headed [[channel]], with double brackets"
    raise InputError(": ".join([place, *map(str, keys), message.removeprefix("Input ").rstrip(".")]) + ".")


def write_starter(path: Path, board: BoardSpec) -> None:
    """A commented rig of four sensors."""
    if path.exists():
        raise InputError(f"{path}: already exists. Edit it, or move it away to start afresh.")
    analog = [pin for pin in board.analog if pin not in board.i2c]
    sensors = dict(zip(_STARTER_SENSORS, analog, strict=False))
    spare = [pin for pin in board.digital if pin not in (*sensors.values(), *board.i2c)]
    heater = next(pin for pin in reversed(spare) if pin in board.pwm)
    spare = [pin for pin in spare if pin != heater] + list(sensors.values())[1:]
    purge, divider = spare.pop(1), divider_for(board.converter, supply_volts=5)
    circuit = {"sensors": sensors, "load": starter_load_ohms(bool(divider)), "divider": divider}
    parts = {"sources": SOURCE_EXAMPLES, "examples": part_examples(board, analog[0], spare)}
    text = render("project/nose.toml.j2", board=board, purge=purge, heater=heater, **circuit, **parts)
    write_atomic(path, text)


def part_examples(board: BoardSpec, analog_pin: str, spare: list[str]) -> list[str]:
    """The multiplexer chooses its pins last, since it may take those of the sensors that move to it."""
    free, fixed = cycle(spare), {"<analog>": analog_pin, "<sda>": board.i2c[0], "<scl>": board.i2c[1]}
    texts = [part.starter for part in reversed(PARTS) if part.starter]
    return [re.sub(r"<\w+>", lambda mark: fixed.get(mark[0]) or next(free), text) for text in texts][::-1]
