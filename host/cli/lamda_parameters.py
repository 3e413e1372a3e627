"""From the user's options and a Dataset's columns to the parameters of LAMDAClassifier."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from fuzzynose.cli.lamda_options import LamdaOptions
from fuzzynose.codegen.lamda.adequacy import HALF_WIDTH_PER_SIGMA, Adequacy
from fuzzynose.codegen.lamda.terms import MAX_CATEGORIES
from fuzzynose.data.cells import parse_number
from fuzzynose.data.dataset import Column, Dataset
from fuzzynose.data.names import interval_pairs
from fuzzynose.data.roles import find_column
from fuzzynose.data.similarity import read_similarity
from fuzzynose.data.tally import listed
from fuzzynose.errors import InputError
from fuzzynose.training.kinds.lamda import column_parameters

_ALL = -1  # in place of a column
_NOISE_WORDS = {"noise": "steps", "spread": "spread"}


def lamda_parameters(options: LamdaOptions, dataset: Dataset) -> tuple[dict[str, Any], Dataset]:
    """Only the parameters that the options or the columns fix.

    The Dataset gains any category that only a similarity matrix names.
    """
    parameters = column_parameters(dataset.columns)
    pairs = parameters.get("pairs", [])
    adequacies = _adequacies(options, dataset.columns, pairs)
    sigmas = _widths("--sigma", options.sigma, dataset)
    lengths = _widths("--confidence-interval", options.confidence_interval, dataset)
    if both := sigmas.keys() & lengths.keys():
        which = "all columns" if _ALL in both else dataset.columns[min(both)].name
        raise InputError(
            f"--sigma and --confidence-interval both set the width for {which}. Give one of them."
        )
    if sigmas or lengths or options.widen:
        # As in the paper, a confidence interval asks for crisp intervals, and a sigma for triangles.
        adequacies.setdefault(_ALL, "crisp" if lengths and not sigmas else "triangular")
        _require_intervals(adequacies, [*sigmas, *lengths], dataset.columns)
    _require_few_categories(adequacies, dataset)

    similarities = {}
    for path in options.similarity or ():
        place, similarities_here, column = read_similarity(path, dataset.columns)
        if not column.categories and adequacies.get(place, adequacies.get(_ALL)) != "qualitative":
            raise InputError(f"{path}: {column.name} holds numbers. Add --qualitative {column.name}.")
        similarities[place] = similarities_here
        columns = (*dataset.columns[:place], column, *dataset.columns[place + 1 :])
        dataset = replace(
            dataset, columns=columns, recipe=dataset.recipe.model_copy(update={"columns": columns})
        )

    def for_each(own: dict[int, Any], rival: dict[int, Any]) -> dict[int, Any]:
        """A width for all columns applies to those that `rival` does not name."""
        general = [place for place in range(len(dataset.columns)) if _ALL in own and place not in rival]
        return dict.fromkeys(general, own.get(_ALL)) | {place: own[place] for place in own if place != _ALL}

    chosen = {
        "adequacy": adequacies.pop(_ALL, None),
        "column_adequacy": parameters.get("column_adequacy", {}) | adequacies,
        "connective": options.connective,
        "exigency": options.exigency,
        "limit": options.limit,
        "sigma": for_each(sigmas, lengths),
        "confidence_interval": for_each(lengths, sigmas),
        "widen": options.widen or None,
        "similarity": similarities,
        "max_features": options.keep_features,
        "min_weight": options.min_weight,
    }
    given = {name: value for name, value in chosen.items() if value not in (None, {})}
    return parameters | given, dataset


def _assignments(option: str, texts: Sequence[str] | None, columns: Sequence[Column]) -> dict[int, str]:
    """Each value by its column's place, or by _ALL. A list of one for each column needs no names."""
    names = [column.name for column in columns]
    found: dict[int, str] = {}
    for text in texts or ():
        parts = [text] if find_column(text.rpartition("=")[0], names) is not None else text.split(",")
        if "=" not in text and len(parts) > 1:
            if len(parts) != len(names):
                raise InputError(
                    f"{option} {text}: has {len(parts)} values for the {len(names)} columns {listed(names)}. "
                    "Give one value, one for each column, or COLUMN=VALUE."
                )
            parts = [f"{name}={part}" for name, part in zip(names, parts, strict=True)]
        for part in parts:
            name, _, value = (piece.strip() for piece in part.rpartition("="))
            place = _place(name, names) if name else _ALL
            if place is None:
                raise InputError(f"{option} {part}: there is no such column. The inputs are {listed(names)}.")
            if found.setdefault(place, value) != value:
                raise InputError(f"{option} {part}: contradicts {found[place]}. Give one of them.")
    return found


def _place(name: str, names: Sequence[str]) -> int | None:
    """An interval may be named without its _lo or _hi."""
    place = find_column(name, names)
    return find_column(f"{name}_lo", names) if place is None else place


def _adequacies(
    options: LamdaOptions, columns: Sequence[Column], pairs: Sequence[tuple[int, int]]
) -> dict[int, str]:
    adequacies = _assignments("--adequacy", options.adequacy, columns)
    lower_ends = {end: lower for lower, upper in pairs for end in (lower, upper)}
    for place, adequacy in adequacies.items():
        name = "" if place == _ALL else f"{columns[place].name}="
        if place in lower_ends:
            allowed = tuple(HALF_WIDTH_PER_SIGMA)
        else:
            allowed = ("qualitative",) if name and columns[place].categories else get_args(Adequacy)
        if adequacy not in allowed:
            raise InputError(f"--adequacy {name}{adequacy}: is not possible. Use {' or '.join(allowed)}.")
    return {lower_ends.get(place, place): adequacy for place, adequacy in adequacies.items()}


def _require_few_categories(adequacies: dict[int, str], dataset: Dataset) -> None:
    for place, (column, values) in enumerate(zip(dataset.columns, dataset.values.T, strict=True)):
        is_qualitative = adequacies.get(place, adequacies.get(_ALL)) == "qualitative"
        if is_qualitative and (count := len(np.unique(values[~np.isnan(values)]))) > MAX_CATEGORIES:
            raise InputError(
                f"{column.name}: has {count:,} different values, and a qualitative column may have "
                f"{MAX_CATEGORIES}. Give it another adequacy, as in --adequacy {column.name}=gaussian."
            )


def _widths(option: str, texts: Sequence[str] | None, dataset: Dataset) -> dict[int, float | str]:
    words = _NOISE_WORDS if option == "--sigma" else {}
    widths: dict[int, float | str] = {}
    for place, text in _assignments(option, texts, dataset.columns).items():
        if text == "noise" and not dataset.is_series:
            raise InputError(f"{option} noise: needs rows that follow one another in time. Give a number.")
        if text in words:
            widths[place] = words[text]
        elif (number := parse_number(text)) is not None and 0 <= number < math.inf:
            widths[place] = number
        else:
            raise InputError(f"{option} {text}: is not a width. Give {' or '.join(['0 or more', *words])}.")
    return widths


def _require_intervals(adequacies: dict[int, str], with_width: list[int], columns: Sequence[Column]) -> None:
    kinds = [
        "qualitative" if column.categories else adequacies.get(place, adequacies[_ALL])
        for place, column in enumerate(columns)
    ]
    wrong = [place for place in with_width if place != _ALL and kinds[place] not in HALF_WIDTH_PER_SIGMA]
    pairs = interval_pairs([column.name for column in columns])
    if ends := [place for pair in pairs for place in pair if place in with_width]:
        raise InputError(
            f"{columns[ends[0]].name}: is one end of an interval, which has its own width. Give it none."
        )
    if wrong or not (pairs or HALF_WIDTH_PER_SIGMA.keys() & kinds):
        place = wrong[0] if wrong else 0
        raise InputError(
            f"{columns[place].name}: is {kinds[place]}, and only intervals have a width. "
            "Use --adequacy triangular or crisp, or leave out --sigma, --confidence-interval and --widen."
        )
