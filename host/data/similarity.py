"""Reads a matrix that says how alike the categories of one column are."""

import csv
from collections.abc import Sequence
from pathlib import Path

from fuzzynose.data.cells import parse_number
from fuzzynose.data.dataset import Column
from fuzzynose.data.files import TextFile
from fuzzynose.data.importers.delimited import sniff
from fuzzynose.data.names import tidy
from fuzzynose.data.roles import find_column
from fuzzynose.data.spellings import folded
from fuzzynose.data.tally import listed
from fuzzynose.errors import InputError

_EXAMPLE = 'Write lines such as "colour,red,orange", "red,1,0.7" and "orange,0.7,1".'


def read_similarity(
    path: Path, columns: Sequence[Column]
) -> tuple[int, dict[tuple[float, float], float], Column]:
    """The column's index, the similarities by pair of its values, and the column with any categories added.

    An empty cell is 0, unless the symmetric cell has a value.
    """
    lines = list(TextFile.open(path).lines())
    reader = csv.reader(lines, delimiter=sniff(lines[:1])[0], skipinitialspace=True)
    try:
        (name, first, *others), *rows = ([tidy(cell) for cell in row] for row in reader)
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path}: is not a matrix. {_EXAMPLE}") from error
    headings = [first, *others]
    names = [column.name for column in columns]
    if (place := find_column(name, names)) is None:
        raise InputError(f'{path}: its first cell, "{name}", must name one of {listed(names)}. {_EXAMPLE}')
    categories = list(columns[place].categories)

    def value_of(category: str, line: int) -> float:
        number = parse_number(category)
        if not category or (number is None and not categories):
            raise InputError(f'{path}, line {line}: "{category}" is not a value of {name}. {_EXAMPLE}')
        if not categories:
            return float(number or 0)
        if category in categories:
            return categories.index(category)
        for index, known in enumerate(categories):
            if folded(known) == folded(category) or (number is not None and parse_number(known) == number):
                return index
        categories.append(category)
        return len(categories) - 1

    similarities: dict[tuple[float, float], float] = {}
    for line, row in enumerate(rows, 2):
        if any(row[len(headings) + 1 :]):
            raise InputError(f"{path}, line {line}: has more cells than the first line. {_EXAMPLE}")
        for heading, cell in zip(headings, row[1:], strict=False):
            if not cell:
                continue
            one, other = sorted((value_of(heading, 1), value_of(row[0], line)))
            similarity = parse_number(cell.replace(",", "."))
            if similarity is None or not 0 <= similarity <= 1:
                raise InputError(
                    f'{path}, line {line}: "{cell}" is not a similarity. Use a number from 0 to 1.'
                )
            if similarities.setdefault((one, other), 1 if one == other else similarity) != similarity:
                raise InputError(
                    f"{path}, line {line}: gives {cell} for {row[0]} and {heading}. "
                    "Use the same value both ways, and 1 for a category and itself."
                )
    return place, similarities, columns[place].model_copy(update={"categories": tuple(categories)})
