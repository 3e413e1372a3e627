"""Labels given as a column for each class, with 1 in the row's own and 0 in the others."""

import re
from dataclasses import replace

import numpy as np

from fuzzynose.data.arrays import Codes, Floats, distinct_pairs
from fuzzynose.data.cells import CellType
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.parts import Part, Words
from fuzzynose.data.roles import find_column
from fuzzynose.data.table import Cells

_FLAGS = dict.fromkeys(("", "0", "0.0", "false", "no"), 0.0) | dict.fromkeys(("1", "1.0", "true", "yes"), 1.0)
_LABELLED_SHARE = 0.9
_SURE_CLASSES = 3  # two such columns could also be a valve's state


def take_one_hot(part: Part, recipe: Recipe) -> None:
    """Use one-hot columns as the labels if the part has none. If they match its labels, leave them out."""
    roles = part.roles
    asked = {find_column(column.name, roles.names) for column in recipe.columns}
    flags = {
        index: numbers
        for index, cells in enumerate(part.table.columns)
        if index not in asked and index != roles.recording and (numbers := _flags(cells)) is not None
    }
    columns = _exclusive(flags)
    if not columns:
        return
    table = np.column_stack([flags[index] for index in columns])
    codes = np.where(table.any(axis=1) & ~part.table.damaged, table.argmax(axis=1), -1).astype(np.int32)
    is_guess_poor = roles.is_label_guessed and not _could_be_classes(part.labels)
    is_label_among = roles.label in columns
    is_own_label = part.labels is None or is_guess_poor or (is_label_among and not recipe.label_column)
    if is_own_label:
        names = [roles.names[index] for index in columns]
        prefix = re.sub(r"[^\W_]*$", "", names[0])  # such as "label_"
        prefix *= all(name.startswith(prefix) for name in names)
        part.labels = Words(codes, [name.removeprefix(prefix) or name for name in names])
        if roles.label is not None:
            roles.reasons[roles.label] = "text"
        part.roles = replace(roles, label=None, is_label_guessed=len(columns) < _SURE_CLASSES)
    if is_own_label or is_label_among or _determines(codes, part.labels):
        roles.reasons.update({i: "a one-hot label" for i in columns if i != part.roles.label})


def _could_be_classes(words: Words | None) -> bool:
    """False for remarks, which are mostly empty or all different."""
    if words is None:
        return False
    return 1 < len(words.texts) <= len(words.codes) / 3 and (words.codes >= 0).mean() > _LABELLED_SHARE


def _flags(cells: Cells) -> Floats | None:
    if cells.kind is CellType.TEXT:
        found = [_FLAGS.get(text.strip().lower()) for text in cells.texts]
        return None if None in found else np.array(found, np.float64)[cells.codes]
    if cells.kind is CellType.STAMP or np.fmax.reduce(cells.numbers) not in (0, 1) or cells.complaint:
        return None
    numbers = np.nan_to_num(cells.numbers)
    return numbers if np.isin(numbers, (0, 1)).all() else None


def _exclusive(flags: dict[int, Floats]) -> range:
    """The longest run of adjacent columns with at most one 1 in a row, and one in nearly every row."""
    best = range(0)
    for first in flags:
        total, end = flags[first].copy(), first + 1
        while end in flags and (total + flags[end]).max() <= 1:
            total += flags[end]
            end += 1
        if end - first > max(len(best), 1) and total.mean() >= _LABELLED_SHARE:
            best = range(first, end)
    return best


def _determines(codes: Codes, labels: Words | None) -> bool:
    """Whether rows with the same code always have the same label."""
    return labels is not None and distinct_pairs(codes, labels.codes) == len(np.unique(codes)) > 1
