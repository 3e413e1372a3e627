"""What `train` is given in Python, as a Dataset."""

import logging
from typing import Any

import numpy as np

from fuzzynose.data.cells import CellType, kind_of
from fuzzynose.data.dataset import Dataset, Recipe
from fuzzynose.data.frames import Arrays, as_given
from fuzzynose.data.reading import read_dataset
from fuzzynose.data.suspects import leave_out_suspects
from fuzzynose.errors import InputError


def training_data(data: Any, y: Any, groups: Any, recipe: Recipe) -> Dataset:
    """The notes that the command line prints are logged."""
    if isinstance(data, Dataset):
        if any(each is not None for each in (y, groups, recipe.period_s, recipe.is_series)):
            raise InputError("A Dataset has its own classes, recordings and period. Give only the settings.")
        return data
    given, headings = as_given(data), {}
    for argument, heading, values in (("y", "label", y), ("groups", "recording", groups)):
        if values is None or isinstance(values, str):
            headings[argument] = values
        elif isinstance(given, Arrays):
            given, headings[argument] = given.with_column(heading, values, argument), heading
        else:
            raise InputError(
                f"{argument}: with files, it is the name of a column. Give that, or leave it out."
            )
    if isinstance(given, Arrays) and isinstance(labels := given.columns.get(headings["y"] or ""), np.ndarray):
        for name in {each for each in labels.tolist() if isinstance(each, str) and each.strip()}:
            if kind_of(name) is CellType.GAP:
                raise InputError(
                    f'y: "{name}" reads as a missing value. Rename that class, or use None itself.'
                )
    recipe = recipe.model_copy(update={"label_column": headings["y"], "recording_column": headings["groups"]})
    dataset = leave_out_suspects(read_dataset(given, recipe))
    for note in dataset.notes:
        logging.getLogger("fuzzynose").warning(note)
    return dataset
