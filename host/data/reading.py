"""DATA to a Dataset."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.cells import Kind
from fuzzynose.data.columns import choose_columns, gather, gather_climate, require_columns
from fuzzynose.data.copies import group_recordings, group_rows
from fuzzynose.data.dataset import Dataset, Recipe
from fuzzynose.data.files import find_files, require_row_limit, too_many_rows
from fuzzynose.data.importers import huerta, libsvm, open_sheets
from fuzzynose.data.labels import Labels, read_labels
from fuzzynose.data.parts import Part, read_part
from fuzzynose.data.recordings import clock_steps, find_recordings, one_a_row, time_order
from fuzzynose.data.roles import find_roles, name_columns
from fuzzynose.data.series import find_period, looks_like_series
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.table import Codes
from fuzzynose.data.tally import Tally, listed
from fuzzynose.data.times import usual_step
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_ROWS
from fuzzynose.text import counted

_Scalar = TypeVar("_Scalar", bound=np.generic)
_WORK_IT_OUT = Recipe()


def read_dataset(paths: Sequence[Path], recipe: Recipe = _WORK_IT_OUT, *, labelled: bool = True) -> Dataset:
    """Read files and folders. Unless `labelled`, rows may all be without a label."""
    tally = Tally()
    parts = _read_parts([Path(path) for path in paths], recipe, labelled, tally)
    labels = read_labels(parts, recipe, labelled, tally)
    orders = [time_order(part, tally) for part in parts]
    steps = [clock_steps(part, order) for part, order in zip(parts, orders, strict=True)]

    is_series = recipe.is_series
    is_cut = labels.source in ("folder", "file") or any(part.recordings for part in parts)
    if is_series is None and (is_cut or any(map(usual_step, steps))):
        is_series = True
        if all(part.clock is None for part in parts) and not recipe.period_s:
            tally.note("The rows were taken to be a time series; --rows says otherwise.")
    is_log = is_series is None and _is_log_with_words(parts, recipe, labels)
    choice = choose_columns(parts, recipe, labels.source == "column", is_series or is_log, tally)
    values = gather(choice.columns, parts, tally)
    if np.isnan(values).all() and labelled:
        raise InputError(f"{parts[0].sheet.place}: no row has a reading. Check the file and --columns.")
    climate = {column.name: gather_climate(column, parts) for column in choice.climate}
    for part in parts:
        part.table.columns.clear()
    if is_series is None:
        has_words = any(column.categories for column in choice.columns)
        is_series = is_log or (not has_words and looks_like_series(values, labels.codes))
        form = "a time series" if is_series else "independent of one another"
        tally.note(f"The rows were taken to be {form}; --rows says otherwise.")

    period_s, tick_s = find_period(parts, steps, recipe, tally) if is_series else (recipe.period_s, None)
    recordings = find_recordings(parts, orders, period_s, tally) if is_series else one_a_row(parts)

    def in_order(rows: NDArray[_Scalar]) -> NDArray[_Scalar]:
        return rows if recordings.order is None else rows[recordings.order]

    values = in_order(values)
    groups = np.arange(len(recordings.names), dtype=np.int32)
    if labelled:  # copies matter only to scoring
        groups = group_recordings(values, recordings.codes) if is_series else group_rows(values)
    if copies := len(groups) - 1 - int(groups.max()):
        noun = "recording" if is_series else "row"
        tally.note(f"Found copies: {counted(copies, noun)} will share a fold with the original.")
    first = parts[0].roles
    has_label_column = labels.source == "column" and first.label is not None
    days = _days(parts)
    return Dataset(
        columns=choice.columns,
        values=values,
        classes=labels.classes,
        labels=in_order(labels.codes),
        recordings=recordings.codes,
        recording_names=recordings.names,
        groups=groups,
        is_series=is_series,
        period_s=period_s,
        recipe=Recipe(
            label_column=first.names[first.label or 0] if has_label_column else None,
            label_from=labels.source,
            recording_column=parts[0].recording_column,
            columns=choice.columns,
            period_s=period_s,
            is_series=is_series,
            header=first.names,
            classes=labels.classes,
            tick_s=tick_s,
        ),
        file_order=None if recordings.order is None else np.argsort(recordings.order),
        climate={name: in_order(numbers) for name, numbers in climate.items()},
        days=None if days is None else in_order(days),
        notes=tally.notes(),
    )


def _is_log_with_words(parts: Sequence[Part], recipe: Recipe, labels: Labels) -> bool:
    """Whether the numbers are a log's, though a column such as `status` suggests a table."""
    first = parts[0]
    kinds = [
        cells.kind for index, cells in enumerate(first.table.columns) if index not in first.roles.reasons
    ]
    if Kind.TEXT not in kinds:
        return False
    columns = choose_columns(parts, recipe, labels.source == "column", False, Tally()).columns
    numbers = gather([column for column in columns if not column.categories], parts, Tally())
    return numbers.size > 0 and looks_like_series(numbers, labels.codes, has_words=True)


def _read_parts(paths: Sequence[Path], recipe: Recipe, labelled: bool, tally: Tally) -> list[Part]:
    files, passed = find_files(paths)
    require_row_limit(files)
    metadata = [file for file in files if huerta.is_metadata(file)]
    opened = {file: open_sheets(file, recipe.encoding) for file in files if file not in metadata}
    sheets = [sheet for some in opened.values() for sheet in some]
    sheets = libsvm.with_every_input(sheets, [column.name for column in recipe.columns])
    headers = dict.fromkeys(name_columns(s, recipe, (), tally) for s in sheets if s.layout.header)
    planned = [(s, find_roles(s, name_columns(s, recipe, list(headers), tally), recipe)) for s in sheets]
    for sheet, roles in planned:
        require_columns(sheet.place, roles, recipe)
    _describe(sheets, tally)

    parts, rows = [], 0
    for sheet, roles in planned:
        part = read_part(sheet, roles, recipe, labelled, tally)
        rows += len(part)
        if rows > MAX_ROWS:
            raise too_many_rows(sheet.place)
        if len(part):
            parts.append(part)
    if not parts:
        raise InputError(f"{files[0]}: holds no rows of readings. Check that it is the right file.")
    for part in filter(huerta.is_readings, parts):
        huerta.join_metadata(part, metadata, tally)
    if not any(map(huerta.is_readings, parts)):
        passed += metadata
    if passed := passed + [file for file, some in opened.items() if not some]:
        tally.note(f"Passed over {counted(len(passed), 'file')} with no readings: {listed(passed, 3)}.")
    return parts


def _describe(sheets: Sequence[Sheet], tally: Tally) -> None:
    forms = dict.fromkeys(sheet.form for sheet in sheets)
    if any(field.decimal == "," for sheet in sheets for field in sheet.layout.fields):
        forms["decimal commas"] = None
    if any(not sheet.layout.header for sheet in sheets):
        forms["no header"] = None
    if titles := sum(sheet.layout.title_rows for sheet in sheets):
        forms[f"{counted(titles, 'title line')} skipped"] = None
    tally.note(f"Read {counted(len({sheet.path for sheet in sheets}), 'file')}: {', '.join(forms)}.")


def _days(parts: Sequence[Part]) -> Codes | None:
    days = [part.days for part in parts if part.days]
    if len(days) < len(parts):
        return None
    codes: dict[str, int] = {}
    return np.concatenate([day.recode([codes.setdefault(t, len(codes)) for t in day.texts]) for day in days])
