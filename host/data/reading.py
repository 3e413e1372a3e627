"""DATA to a Dataset."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from fuzzynose.data.arrays import Floats
from fuzzynose.data.behaviour import assign_roles
from fuzzynose.data.columns import choose_columns, gather, gather_climate, require_columns
from fuzzynose.data.dataset import Column, Dataset, Recipe
from fuzzynose.data.files import find_files, require_row_limit, too_many_rows
from fuzzynose.data.frames import Arrays, as_given
from fuzzynose.data.grouping.moments import find_days, find_moments, row_times
from fuzzynose.data.grouping.series import looks_like_series
from fuzzynose.data.grouping.together import group_together
from fuzzynose.data.importers import huerta, libsvm, open_sheets
from fuzzynose.data.importers.one_hot import take_one_hot
from fuzzynose.data.labels import Labels, read_labels, require_labels_with_readings
from fuzzynose.data.markers import blank_markers, find_markers
from fuzzynose.data.parts import Part, pieces_of, read_part
from fuzzynose.data.period import Period, find_period
from fuzzynose.data.recorded import open_recorded
from fuzzynose.data.recordings import find_recordings, one_a_row, ordered_rows, sort_by_time
from fuzzynose.data.roles import find_roles, name_columns
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.tally import Tally, listed
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_ROWS
from fuzzynose.text import counted

_WORK_IT_OUT = Recipe()


def read_dataset(paths: Any, recipe: Recipe = _WORK_IT_OUT, *, labelled: bool = True) -> Dataset:
    """Read one or more files and folders, or a data frame. Unless `labelled`, no row need have a label."""
    tally, given = Tally(), as_given(paths)
    if isinstance(given, Arrays):  # they have no file or folder to name a class
        recipe = recipe.model_copy(update={"label_from": "column", "label_pattern": None})
    parts = _read_parts(given, recipe, labelled, tally)
    if not recipe.columns:
        require_labels_with_readings(parts)
    markers = recipe.markers if recipe.is_settled else find_markers(parts)
    blank_markers(parts, markers, tally)
    labels = read_labels(parts, recipe, labelled, tally)
    if not recipe.is_settled:
        assign_roles(parts, labels, recipe, tally)
    for part in parts:
        sort_by_time(part, tally)

    values_of = lru_cache(1)(partial(gather, parts))  # telling a series from a table may need them too
    is_series = recipe.is_series
    if is_series is None:
        is_series = _is_series(parts, values_of, labels, recipe, tally)
    columns, left_out = choose_columns(parts, recipe, labels.source == "column", is_series, tally)
    values, notes = values_of(columns)
    tally.extend(notes)
    if np.isnan(values).all() and labelled:
        raise InputError(f"{parts[0].sheet.place}: no row has a reading. Check the file and --columns.")
    climate = {column.name: gather_climate(column, parts) for column in left_out}
    for part in parts:
        part.table.columns.clear()

    period = find_period(parts, recipe, tally) if is_series else Period(recipe.period_s)
    names, recordings, order = (
        find_recordings(parts, period.seconds, tally) if is_series else one_a_row(parts)
    )
    first, times = parts[0], row_times(parts)
    days = find_days(*times)
    label = first.roles.label if labels.source == "column" else None
    dataset = Dataset(
        columns=columns,
        values=values[order],
        classes=labels.classes,
        labels=labels.codes[order],
        recordings=recordings,
        recording_names=names,
        groups=np.arange(len(names), dtype=np.int32),
        is_series=is_series,
        period_s=period.seconds,
        recipe=Recipe(
            label_column=None if label is None else first.roles.names[label],
            label_from=labels.source,
            label_pattern=recipe.label_pattern,
            recording_column=first.recording_column,
            columns=columns,
            period_s=period.seconds,
            is_series=is_series,
            encoding=recipe.encoding,
            header=first.roles.names,
            classes=labels.classes,
            tick_s=period.tick_s,
            count_column=first.count_column,
            markers=markers,
        ),
        file_order=None if isinstance(order, slice) else np.argsort(order),
        climate={name: numbers[order] for name, numbers in climate.items()},
        days=None if days is None else days[order],
        question=period.question,
    )
    del values, values_of
    if labelled:  # what was measured together matters only to scoring
        dataset = group_together(dataset, parts, find_moments(parts, *times), tally)
    return replace(dataset, notes=tally.notes(), cautions=tuple(tally.cautions))


def _is_series(
    parts: Sequence[Part],
    values_of: Callable[[tuple[Column, ...]], tuple[Floats, Tally]],
    labels: Labels,
    recipe: Recipe,
    tally: Tally,
) -> bool:
    if all(part.sheet.is_table for part in parts):
        return False
    is_cut = labels.source in ("folder", "file") or any(part.recordings for part in parts)
    is_timed = bool(recipe.period_s) or any(part.step and not part.is_row_count for part in parts)
    is_named = any(part.clock is not None and not part.count_column for part in parts)
    has_time = any(part.clock is not None and not part.is_row_count for part in parts)
    if (is_cut and (is_timed or has_time)) or (is_timed and is_named and len(parts) > 1):
        return True
    columns, _ = choose_columns(parts, recipe, labels.source == "column", False, Tally())
    numbers, _ = values_of(tuple(column for column in columns if not column.categories))
    order = ordered_rows(parts, range(len(parts)))
    is_series = looks_like_series(
        numbers[order], labels.codes[order], pieces_of(parts)[order], is_cut, is_timed, is_named
    )
    if not (is_series and is_timed):
        form = "a time series" if is_series else "independent of one another"
        tally.note(f"The rows were taken to be {form}; --rows overrides this.")
    return is_series


def _read_parts(given: list[Path] | Arrays, recipe: Recipe, labelled: bool, tally: Tally) -> list[Part]:
    files, passed = ([], []) if isinstance(given, Arrays) else find_files(given)
    require_row_limit(files)
    metadata = [file for file in files if huerta.is_metadata(file)]
    opened = {file: _open(file, recipe) for file in files if file not in metadata}
    sheets = given.sheets() if isinstance(given, Arrays) else [s for some in opened.values() for s in some]
    sheets = libsvm.with_every_input(sheets, [column.name for column in recipe.columns])
    headers = dict.fromkeys(name_columns(s, recipe, (), tally) for s in sheets if s.structure.header)
    planned = [(s, find_roles(s, name_columns(s, recipe, list(headers), tally), recipe)) for s in sheets]
    for sheet, roles in planned:
        require_columns(sheet.place, roles, recipe)
    if files:
        _describe(sheets, tally)

    parts, rows = [], 0
    for sheet, roles in planned:
        part = read_part(sheet, roles, recipe, labelled, tally)
        rows += len(part)
        if rows > MAX_ROWS:
            raise too_many_rows(sheet.place)
        if len(part):
            take_one_hot(part, recipe)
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


def _open(file: Path, recipe: Recipe) -> list[Sheet]:
    sheets = open_recorded(file)
    return open_sheets(file, recipe.encoding, recipe.period_s) if sheets is None else sheets


def _describe(sheets: Sequence[Sheet], tally: Tally) -> None:
    forms = dict.fromkeys(sheet.form for sheet in sheets)
    if any(field.decimal == "," for sheet in sheets for field in sheet.fields):
        forms["decimal commas"] = None
    if any(not sheet.structure.header for sheet in sheets):
        forms["no header"] = None
    if titles := sum(sheet.structure.title_rows for sheet in sheets):
        forms[f"{counted(titles, 'title line')} skipped"] = None
    if doubtful := [field.doubtful for sheet in sheets for field in sheet.fields if field.doubtful]:
        tally.note(
            f"The point in numbers such as {doubtful[0]} was read as a decimal point. "
            "If it marks thousands, save the file without it."
        )
    tally.note(f"Read {counted(len({sheet.path for sheet in sheets}), 'file')}: {', '.join(forms)}.")
