"""One reading, as typed on the command line."""

import math
from collections.abc import Sequence

from fuzzynose.codegen.channel import Channel
from fuzzynose.data.cells import parse_number
from fuzzynose.data.spellings import folded
from fuzzynose.errors import InputError


def parse_reading(text: str, inputs: Sequence[Channel]) -> list[float]:
    """From "R1=9.8, R2=7.1" in any order, or "9.8, 7.1" in that of `inputs`, to the user's values."""
    names = [channel.name for channel in inputs]
    given = [[part.strip() for part in item.rpartition("=")[::2]] for item in text.split(",")]
    cells = {name or default: cell for (name, cell), default in zip(given, names, strict=False)}
    if len(given) != len(names) or cells.keys() != set(names):
        raise InputError(
            f"--reading {text!r}: does not give each of the model's inputs once. "
            f"Give values for {', '.join(names)}, with commas between them."
        )
    return [_value(cells[channel.name], channel) for channel in inputs]


def _value(cell: str, channel: Channel) -> float:
    if channel.categories:
        alike = [index for index, word in enumerate(channel.categories) if folded(word) == folded(cell)]
        exact = [index for index in alike if channel.categories[index] == cell]
        return (*exact, *alike, len(channel.categories))[0]
    number = parse_number(cell)
    if number is None or not math.isfinite(number):
        raise InputError(f"--reading: {cell!r} is not a number. Give one for {channel.name}.")
    return number
