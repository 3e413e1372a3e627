"""The options that say how to read DATA."""

import csv
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

import typer

from fuzzynose.cli.options import Encoding
from fuzzynose.cli.output import note
from fuzzynose.errors import InputError

if TYPE_CHECKING:
    from fuzzynose.data.dataset import Dataset, Recipe

GivenRecipe: TypeAlias = "Recipe"  # for commands, which must load without NumPy and pydantic


def build_recipe(
    label_column: Annotated[
        str | None, typer.Option(metavar="C", help="The column of classes. Default: found by name.")
    ] = None,
    label_from: Annotated[
        Literal["column", "folder", "file"] | None,
        typer.Option(help="What names the classes. Default: worked out."),
    ] = None,
    label_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="REGEX", help="Finds the class in a file's name: its first group, or all it matches."
        ),
    ] = None,
    recording_column: Annotated[
        str | None, typer.Option(metavar="C", help="The column that tells recordings apart, such as id.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="A,B", help="The inputs. Default: all but ids, times and climate.")
    ] = None,
    period: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The time between rows. Default: from a time column."),
    ] = None,
    units: Annotated[
        list[str] | None,
        typer.Option(
            "--unit", metavar="[C=]UNIT", help="The unit of the sensors, or of one column. Repeatable."
        ),
    ] = None,
    qualitative: Annotated[
        str | None, typer.Option(metavar="A,B", help="Columns whose numbers stand for categories.")
    ] = None,
    rows: Annotated[
        Literal["series", "independent"] | None,
        typer.Option(help="Whether rows follow one another in time. Default: worked out."),
    ] = None,
    encoding: Encoding = None,
) -> "Recipe":
    from fuzzynose.data.dataset import Column, Recipe

    if period is not None and not 0 < period < float("inf"):
        raise InputError(f"--period {period:g}: is not a time. Give the seconds between rows, such as 0.25.")
    if label_column and label_from in ("folder", "file"):
        raise InputError(f"--label-column contradicts --label-from {label_from}. Give one of them.")
    if label_pattern and (label_column or label_from == "column"):
        raise InputError("--label-pattern reads the files' names, and not a column. Give one of them.")
    try:
        re.compile(label_pattern or "")
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"--label-pattern '{label_pattern}': is not a regular expression ({error}). Correct it."
        ) from error
    if recording_column and rows == "independent":
        raise InputError("--recording-column contradicts --rows independent. Give one of them.")
    unit_of = {name.strip(): unit.strip() for name, _, unit in (text.rpartition("=") for text in units or ())}
    return Recipe(
        label_column=label_column,
        label_from=label_from,
        label_pattern=label_pattern or None,
        recording_column=recording_column,
        columns=tuple(Column(name=name) for name in _names(columns)),
        period_s=period,
        is_series=None if rows is None else rows == "series",
        encoding=encoding,
        unit=unit_of.pop("", ""),
        hints=(
            *(Column(name=name, unit=unit) for name, unit in unit_of.items()),
            *(Column(name=name, qualitative=True) for name in _names(qualitative)),
        ),
    )


def read_inputs(data: list[Path], recipe: "Recipe", *, labelled: bool = True) -> "Dataset":
    """For fitting: without suspect columns unless the user chose them, and with the notes printed."""
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.suspects import leave_out_suspects

    dataset = read_dataset(data, recipe, labelled=labelled)
    dataset = dataset if recipe.columns else leave_out_suspects(dataset)
    note(*dataset.notes)
    return dataset


def _names(text: str | None) -> list[str]:
    """Split at commas; a name that holds one is given in double quotes."""
    (cells,) = csv.reader([text or ""], skipinitialspace=True)
    return [name for name in map(str.strip, cells) if name]
