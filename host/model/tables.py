"""An array or a data frame in the user's units, as a model's readings, row for row."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.program import encode
from fuzzynose.data.frames import Arrays
from fuzzynose.data.names import split_heading
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError


def encode_table(table: Arrays, inputs: Sequence[Channel], trained_on: Sequence[str]) -> Int16Array:
    """Columns are found by name, with or without a unit, and may hold the words of a qualitative input.

    An array that has no names needs a column for each input, or for each of `trained_on`.
    """
    columns, names = table.columns, [channel.name for channel in inputs]
    is_array = list(columns) == [f"x{index}" for index in range(len(columns))]
    has_numbers = set(columns) in (set(names), set(trained_on)) and not is_array  # a frame's, in any order
    if not (table.is_named or has_numbers or list(columns) == list(trained_on)):
        if len(columns) != len(names):
            raise InputError(
                f"The data has {len(columns)} columns. Give rows of the model's {len(names)} inputs."
            )
        columns = dict(zip(names, columns.values(), strict=True))
    return encode(inputs, np.array([_named_column(columns, channel) for channel in inputs]).T)


def _named_column(columns: Mapping[str, Any], channel: Channel) -> NDArray[np.float64]:
    found = [heading for heading in columns if channel.name in (heading, split_heading(heading)[0])]
    if len(found) != 1:
        raise InputError(
            f"The model needs one column named {channel.name}. The data has {', '.join(columns)}."
        )
    unit = "" if found[0] == channel.name else split_heading(found[0])[1]
    if (change := conversion(unit or channel.unit, channel.unit or unit)) is None:
        raise InputError(f'"{found[0]}" cannot be converted to {channel.unit}. Use recordings in that unit.')
    return _numbers(columns[found[0]], channel) * change[0] + change[1]


def _numbers(cells: Any, channel: Channel) -> NDArray[np.float64]:
    """A word becomes the index of its category, or their count if it is new."""
    if codes := {word: code for code, word in enumerate(channel.categories)}:
        cells = [codes.get(cell, len(codes)) if isinstance(cell, str) else cell for cell in cells]
    try:
        return np.asarray(cells, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{channel.name}: {error}. Give numbers, with NaN for a missing one.") from error
