"""A module for each format that `record` does not write."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from fuzzynose.data.files import WORKBOOK_SUFFIXES, TextFile, require_readable
from fuzzynose.data.importers.by_sensor import with_a_column_a_sensor
from fuzzynose.data.importers.delimited import open_delimited
from fuzzynose.data.importers.edge_impulse import open_json
from fuzzynose.data.importers.esphome import open_esphome
from fuzzynose.data.importers.home_assistant import with_a_column_an_entity
from fuzzynose.data.importers.libsvm import open_libsvm
from fuzzynose.data.importers.pairs import open_pairs
from fuzzynose.data.importers.prose import pass_over_prose
from fuzzynose.data.importers.workbook import open_workbook
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.structure import SAMPLE_ROWS
from fuzzynose.errors import InputError

# Each is given a file and its first lines, and returns None if that is not its format. The last takes any.
_LINE_FORMATS: tuple[Callable[[TextFile, list[str]], list[Sheet] | None], ...] = (
    open_libsvm,
    open_esphome,
    pass_over_prose,
    open_pairs,
    open_delimited,
)


def open_sheets(path: Path, encoding: str | None = None, period_s: float | None = None) -> list[Sheet]:
    """The tables in a file; none if it holds no data. `period_s` is for formats with no period."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return [_reshaped(sheet, period_s) for sheet in open_workbook(path)]
    require_readable(path)
    file = TextFile.open(path, encoding)
    sheets = open_json(file)
    sheets = open_lines(file, period_s) if sheets is None else sheets
    return [replace(sheet, is_encoding_guessed=file.is_encoding_guessed) for sheet in sheets]


def open_lines(file: TextFile, period_s: float | None = None) -> list[Sheet]:
    """The table in lines of text, from a file or from a sketch."""
    head = file.head(SAMPLE_ROWS)
    if len(re.findall(r"[\x01-\x08\x0e-\x1f\ufffd]", "".join(head[:20]))) > 50:
        raise InputError(f"{file.path}: is not text. Save it as CSV or xlsx.")
    sheets = next(found for importer in _LINE_FORMATS if (found := importer(file, head)) is not None)
    return [_reshaped(sheet, period_s) for sheet in sheets]


def _reshaped(sheet: Sheet, period_s: float | None) -> Sheet:
    """Pivots a long table, which can come in any format, to a column for each sensor."""
    return with_a_column_an_entity(sheet, period_s) or with_a_column_a_sensor(sheet) or sheet
