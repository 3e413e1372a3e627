"""An array or a data frame in the user's units, as a model's readings, row for row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.program import encode
from fuzzynose.data.names import split_heading
from fuzzynose.data.recorded import TIME
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError


def encode_table(
    table: Any, inputs: Sequence[Channel], trained_on: Sequence[str]
) -> tuple[Int16Array, NDArray[np.bool_]]:
    """Also the rows at which a recording starts: where the time that `record` writes goes back.

    A frame's columns are found by name, with or without a unit. They may hold a qualitative input's words.
    An array has a column for each input, or for each of `trained_on`, some of which training left out.
    """
    headings = list(getattr(table, "columns", [None]))
    if all(isinstance(heading, str) for heading in headings):
        columns = [_named_column(table, channel) for channel in inputs]
    else:
        cells = np.asarray(table, dtype=object if any(channel.categories for channel in inputs) else None)
        names = [channel.name for channel in inputs]
        if cells.shape[1:] == (len(trained_on),) != (len(names),) and set(names) <= set(trained_on):
            cells = cells[:, [trained_on.index(name) for name in names]]
        if cells.ndim != 2 or cells.shape[1] != len(inputs):
            raise InputError(
                f"The data has the shape {cells.shape}. Give rows of the model's {len(inputs)} inputs."
            )
        columns = list(map(_numbers, cells.T, inputs))
    if not len(columns[0]):
        raise InputError("The data has no rows. Give at least one reading.")
    times = np.asarray(table[TIME], np.float64) if TIME in headings else np.zeros(len(columns[0]))
    return encode(inputs, np.array(columns).T), np.diff(times, prepend=times[0]) < 0


def _named_column(frame: Any, channel: Channel) -> NDArray[np.float64]:
    found = [heading for heading in frame.columns if channel.name in (heading, split_heading(heading)[0])]
    if len(found) != 1:
        raise InputError(
            f"The data has {len(found) or 'no'} columns named {channel.name}, and the model needs one. "
            f"Its columns are {', '.join(frame.columns)}."
        )
    unit = "" if found[0] == channel.name else split_heading(found[0])[1]
    if (change := conversion(unit or channel.unit, channel.unit or unit)) is None:
        raise InputError(f'"{found[0]}" cannot be converted to {channel.unit}. Use recordings in that unit.')
    return _numbers(frame[found[0]], channel) * change[0] + change[1]


def _numbers(cells: Any, channel: Channel) -> NDArray[np.float64]:
    """A word becomes the index of its category, or their count if it is new."""
    if codes := {word: code for code, word in enumerate(channel.categories)}:
        cells = [codes.get(cell, len(codes)) if isinstance(cell, str) else cell for cell in cells]
    try:
        return np.asarray(cells, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{channel.name}: {error}. Give numbers, with NaN for a missing one.") from error
