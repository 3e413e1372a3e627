"""Turns LAMDAClassifier's per-column parameters into an empty tally for each feature."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, get_args

from numpy.typing import NDArray

from fuzzynose.codegen.lamda.adequacy import HALF_WIDTH_PER_SIGMA, Adequacy
from fuzzynose.codegen.lamda.tally import CategoryTally, NumericTally, Tally
from fuzzynose.data.names import interval_pairs
from fuzzynose.errors import InputError
from fuzzynose.estimators.checks import check_choice, check_fractions
from fuzzynose.estimators.lamda.columns import by_column, is_text, position_of, words_of

Similarity = Mapping[tuple[str, str], float] | Mapping[tuple[float, float], float]
Parameters = Mapping[str, Any]


def text_categories(
    parameters: Parameters, table: NDArray[Any], names: Sequence[str]
) -> dict[int, tuple[str, ...]]:
    """The sorted words of each column of text, with those that only its similarities name."""
    adequacies = _adequacies(parameters, names)
    similarities = by_column(parameters["similarity"], names, "similarity")
    categories = {}
    for column, cells in enumerate(table.T):
        is_qualitative = adequacies[column] == "qualitative"
        if is_text(cells) or (is_qualitative and any(isinstance(cell, str) for cell in cells)):
            named = {str(word) for pair in similarities.get(column, ()) for word in pair}
            categories[column] = tuple(sorted(words_of(cells) | named))
    return categories


def empty_tallies(
    parameters: Parameters, categories: Mapping[int, Sequence[str]], names: Sequence[str]
) -> dict[tuple[int, ...], Tally]:
    adequacies = _adequacies(parameters, names) | dict.fromkeys(categories, "qualitative")
    similarities = by_column(parameters["similarity"], names, "similarity")
    sigmas = _sigmas(parameters, names)
    tallies: dict[tuple[int, ...], Tally] = {}
    for columns in _features(parameters["pairs"], names):
        first, adequacy, is_pair = columns[0], adequacies[columns[0]], len(columns) == 2
        if is_pair and any(adequacies[column] == "qualitative" for column in columns):
            raise InputError(f"column {names[first]}: is one end of an interval. Both ends must be numbers.")
        if adequacy == "qualitative":
            pairs = _similarities(similarities.get(first, {}), categories.get(first), names[first])
            tallies[columns] = CategoryTally(similarities=pairs)
        elif first in similarities:
            raise InputError(f"similarity: column {names[first]} has no categories. Make it qualitative.")
        else:
            tallies[columns] = NumericTally(
                adequacy="crisp" if is_pair and adequacy != "triangular" else adequacy,
                is_pair=is_pair,
                widen=parameters["widen"],
                sigma=sigmas.get(first, "spread"),
            )
    return tallies


def _adequacies(parameters: Parameters, names: Sequence[str]) -> dict[int, Any]:
    adequacies = dict.fromkeys(range(len(names)), "triangular")
    for parameter in ("adequacy", "column_adequacy"):
        for column, adequacy in by_column(parameters[parameter], names, parameter).items():
            check_choice(parameter, adequacy, get_args(Adequacy))
            adequacies[column] = adequacy
    return adequacies


def _sigmas(parameters: Parameters, names: Sequence[str]) -> dict[int, Any]:
    sigmas: dict[int, Any] = {}
    for parameter, per_sigma in ("sigma", 1), ("confidence_interval", 2 * HALF_WIDTH_PER_SIGMA["crisp"]):
        for column, value in by_column(parameters[parameter], names, parameter).items():
            if parameter == "sigma" and isinstance(value, str):
                check_choice(parameter, value, ("spread", "steps"))
                sigmas[column] = value
            elif isinstance(value, Real) and 0 <= float(value) < float("inf"):
                sigmas[column] = float(value) / per_sigma
            else:
                raise InputError(f"{parameter}: is {value!r} for column {names[column]}. Use 0 or more.")
    return sigmas


def _features(
    pairs: Sequence[tuple[int | str, int | str]] | None, names: Sequence[str]
) -> list[tuple[int, ...]]:
    chosen = interval_pairs(names) if pairs is None else pairs
    features = [tuple(position_of(end, names, "pairs") for end in pair) for pair in chosen]
    ends = [end for pair in features for end in pair]
    if len(set(ends)) != len(ends) or any(len(pair) != 2 for pair in features):
        raise InputError("pairs: give two columns for each interval, and no column twice.")
    return sorted(features + [(column,) for column in range(len(names)) if column not in ends])


def _similarities(
    similarity: Mapping[Any, float], words: Sequence[str] | None, name: str
) -> tuple[tuple[float, float, float], ...]:
    found: dict[tuple[float, float], float] = {}
    for pair, value in similarity.items():
        place = f"similarity of {pair} in column {name}"
        check_fractions(**{place: value})
        one, other = sorted(words.index(str(end)) if words else float(end) for end in pair)
        if found.setdefault((one, other), 1 if one == other else value) != value:
            raise InputError(f"{place}: is {value}. Use the same both ways, and 1 for a category and itself.")
    return tuple((one, other, value) for (one, other), value in found.items() if one != other and value)
