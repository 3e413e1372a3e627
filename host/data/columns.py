"""Choosing the measured columns, and gathering their values from every file in the model's units."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from fuzzynose.data.arrays import Floats
from fuzzynose.data.cells import MISSING, CellType
from fuzzynose.data.dataset import Column, Recipe
from fuzzynose.data.names import climate_quantity, find
from fuzzynose.data.numerals import not_a_number, parse_numbers, without_unit
from fuzzynose.data.parts import Part
from fuzzynose.data.roles import Roles, find_column
from fuzzynose.data.spellings import folded, spellings
from fuzzynose.data.tally import Tally, listed
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_NAME_BYTES, MAX_SENSORS

MAX_CATEGORIES = 64
_LEVEL_ROWS = 1000
_FILTER_CLIMATE = ("temperature", "humidity")


def require_columns(place: str, roles: Roles, recipe: Recipe) -> None:
    """Refuse, before its rows are read, a sheet that lacks a column or has too many."""
    for column in (*recipe.columns, *recipe.hints):
        index = find_column(column.name, roles.names)
        if index is None:
            raise InputError(f'{place}: has no column "{column.name}". It has {listed(roles.names, 40)}.')
        if index == roles.label and column in recipe.columns:
            raise InputError(
                f'{place}: "{column.name}" is the label, so it cannot be an input. Leave it out.'
            )
    sensors = [
        name for i, name in enumerate(roles.names) if i not in roles.reasons and not climate_quantity(name)
    ]
    count = len(recipe.columns or sensors)
    if count > MAX_SENSORS:
        raise InputError(
            f"{place}: {count:,} columns are past the limit of {MAX_SENSORS}. Choose with --columns."
        )


def choose_columns(
    parts: Sequence[Part], recipe: Recipe, uses_label: bool, is_series: bool, tally: Tally
) -> tuple[tuple[Column, ...], list[Column]]:
    """The inputs, and the climate columns that are left out. In a series, words are not readings."""
    found = {name: (parts[0], index) for index, name in enumerate(parts[0].roles.names)}
    later: dict[str, tuple[Part, int]] = {}
    for part in {part.roles.names: part for part in reversed(parts)}.values():
        later |= {name: (part, i) for i, name in enumerate(part.roles.names) if find(name, later) is None}
    found |= {name: where for name, where in later.items() if find(name, found) is None}
    chosen = [_settle(column, parts, recipe, tally) for column in recipe.columns]
    if len({column.name for column in chosen}) < len(chosen):
        raise InputError("--columns names a column twice. Name each once.")
    climate, left = [], defaultdict(list)
    for name, (part, index) in found.items():
        if find(name, [column.name for column in chosen]) is not None:
            continue
        if (uses_label and index == part.roles.label) or (name == part.recording_column):
            continue
        reason = _why_left_out(name, part, index, parts, recipe, is_series)
        quantity = _climate_quantity(part, index)
        if not reason and quantity and not (recipe.with_climate and quantity in _FILTER_CLIMATE):
            climate.append(Column(name=name, unit=part.sheet.fields[index].unit))
            reason = "climate, which can reveal the day of recording"
        elif not reason and recipe.columns and not quantity:
            reason = "not asked for"
        if reason:
            left[reason].append(name)
        else:
            chosen.append(_settle(Column(name=name), parts, recipe, tally))
    reasons = "; ".join(f"{listed(names)} ({reason})" for reason, names in left.items())
    if not chosen:
        raise InputError(
            f"{parts[0].sheet.place}: has no column of readings. Left out: {reasons or 'none'}. "
            "Check the file, or name the columns with --columns."
        )
    tally.note(f"Columns used: {listed((column.name for column in chosen), 40)}.")
    if left and not recipe.is_settled:
        tally.note(f"Columns left out: {reasons}. --columns overrides this.")
    return tuple(chosen), climate


def _climate_quantity(part: Part, index: int) -> str | None:
    numbers = part.table.columns[index].numbers[:_LEVEL_ROWS]
    level = float(np.median(known)) if len(known := numbers[~np.isnan(numbers)]) else 0.0
    return climate_quantity(part.roles.names[index], part.sheet.fields[index].unit, level)


def _why_left_out(
    name: str, part: Part, index: int, parts: Sequence[Part], recipe: Recipe, is_series: bool
) -> str:
    roles, cells = part.roles, part.table.columns[index]
    if index in roles.reasons:
        return roles.reasons[index]
    lacking = next((other for other in parts if find(name, other.roles.names) is None), None)
    if lacking is not None:
        if recipe.columns or cells.kind is not CellType.NUMBER or climate_quantity(name):
            return "not in every file"
        raise InputError(
            f'{lacking.sheet.place}: has no column "{name}", which {part.sheet.place} has. '
            "Leave one of the files out, or name the columns that they share with --columns."
        )
    if _hint(name, recipe).qualitative:
        return ""
    if all(other.sheet.fields[other.index(name)].kind is CellType.TEXT for other in parts):
        is_few = len(cells.texts) <= min(MAX_CATEGORIES, max(len(part) // 2, 3))
        return "" if is_few and not is_series else "text"
    columns = (other.table.columns[other.index(name)] for other in parts)
    are_empty = (cells.kind is CellType.NUMBER and np.isnan(cells.numbers).all() for cells in columns)
    return "no numbers" if part.sheet.fields[index].kind is CellType.GAP and all(are_empty) else ""


def _hint(name: str, recipe: Recipe) -> Column:
    hints = [hint for hint in recipe.hints if find_column(hint.name, [name]) is not None]
    unit = next((hint.unit for hint in hints if hint.unit), "")
    return Column(name=name, unit=unit, qualitative=any(hint.qualitative for hint in hints))


def _settle(column: Column, parts: Sequence[Part], recipe: Recipe, tally: Tally) -> Column:
    """The column with its name as the files spell it, its unit and its categories."""
    if column.categories or (recipe.is_settled and column in recipe.columns and not column.qualitative):
        return column
    fields = [part.sheet.fields[part.index(column.name)] for part in parts]
    name = parts[0].roles.names[parts[0].index(column.name)]
    if len(name.encode()) > MAX_NAME_BYTES:
        raise InputError(
            f'{parts[0].sheet.place}: the name "{name[:40]}..." is past the limit of {MAX_NAME_BYTES} bytes. '
            "Shorten it."
        )
    hint = _hint(name, recipe)
    if column.qualitative or hint.qualitative or all(field.kind is CellType.TEXT for field in fields):
        rows = sum((part.words(part.index(column.name)).counts() for part in parts), Counter[str]())
        spelled = spellings("category", rows, (), tally)
        texts = {text for text in spelled.values() if text.lower() not in MISSING - {"none", "-"}}
        if not 0 < len(texts) <= MAX_CATEGORIES:
            raise InputError(
                f'{parts[0].sheet.place}: column "{name}" has {len(texts):,} different values, and a '
                f"qualitative one may have 1 to {MAX_CATEGORIES}. Leave it out with --columns."
            )
        return Column(name=name, categories=tuple(sorted(texts)), qualitative=True)
    stated = next((field.unit for field in fields if field.unit), "")
    default = "" if _climate_quantity(parts[0], parts[0].index(column.name)) else recipe.unit
    return Column(name=name, unit=column.unit or hint.unit or default or stated)


def gather(parts: Sequence[Part], columns: Sequence[Column]) -> tuple[Floats, Tally]:
    """Rows x columns, in the files' order; and the notes on them."""
    values, tally = np.empty((sum(map(len, parts)), len(columns))), Tally()
    start = 0
    for part in parts:
        rows = values[start : start + len(part)]
        for position, column in enumerate(columns):
            read = _codes if column.categories else _numbers
            rows[:, position] = read(column, part, part.index(column.name), tally)
        rows[part.table.damaged] = np.nan
        _count_gaps(columns, part, rows, tally)
        start += len(part)
    return values, tally


def gather_climate(column: Column, parts: Sequence[Part]) -> Floats:
    """NaN in a file where it is not numeric: a column that was left out causes no error."""
    columns = [part.table.columns[part.index(column.name)] for part in parts]
    return np.concatenate(
        [c.numbers if c.kind is CellType.NUMBER else np.full(len(c.codes), np.nan) for c in columns]
    )


def _count_gaps(columns: Sequence[Column], part: Part, rows: Floats, tally: Tally) -> None:
    gaps = np.isnan(rows)
    if gaps.any():
        is_empty = gaps.all(axis=1)
        lines, place = part.table.lines, part.sheet.place
        tally.add("Skipped {empty rows} with no readings", place, lines[is_empty & ~part.table.damaged])
        for position in np.flatnonzero(gaps[~is_empty].any(axis=0)).tolist():
            missing = lines[gaps[:, position] & ~is_empty]
            tally.add("Found {missing values}", place, missing, columns[position].name)


def _codes(column: Column, part: Part, index: int, tally: Tally) -> Floats:
    words = part.words(index)
    known = {folded(text): code for code, text in enumerate(column.categories)}
    known |= {text: code for code, text in enumerate(column.categories)}
    unseen = len(column.categories)
    codes = words.recode(
        [known.get(t, known.get(folded(t), -1 if t.lower() in MISSING else unseen)) for t in words.texts]
    )
    lines = part.table.lines[codes == unseen]
    tally.add("Found {values} of a category new to the model", part.sheet.place, lines, column.name)
    return np.where(codes < 0, np.nan, codes)


def _numbers(column: Column, part: Part, index: int, tally: Tally) -> Floats:
    cells, field, place = part.table.columns[index], part.sheet.fields[index], part.sheet.place
    if cells.complaint:
        raise InputError(cells.complaint)
    numbers = cells.numbers
    if cells.kind is CellType.TEXT:
        texts = [without_unit(text, field.suffix) for text in cells.texts]
        parsed, refused = parse_numbers(texts, field.decimal)
        if refused:
            line = part.table.lines[np.argmax(cells.codes == refused[0])]
            raise InputError(not_a_number(place, line, f'"{column.name}"', texts[refused[0]]))
        numbers = parsed[cells.codes]
    if not field.unit or not column.unit or field.unit == column.unit:
        return numbers
    found = conversion(field.unit, column.unit)
    if found is None:
        raise InputError(
            f'{place}: "{column.name}" is in {field.unit}, which cannot be converted to {column.unit}. '
            f"Use recordings in {column.unit}."
        )
    if found != (1, 0):
        tally.note(f'"{column.name}" was converted from {field.unit} to {column.unit}.')
    return numbers * found[0] + found[1]
