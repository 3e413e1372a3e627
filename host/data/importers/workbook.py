"""Spreadsheets' own files."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import python_calamine

from fuzzynose.data.cells import CellType
from fuzzynose.data.sheets import NumberedRows, Sheet, sheet_of_rows
from fuzzynose.errors import InputError


def open_workbook(path: Path) -> list[Sheet]:
    """Its sheets of numbers, or failing those any others."""
    try:
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            pages = [
                workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
            ]
    except python_calamine.CalamineError as error:
        raise InputError(f"{path}: is not a workbook that can be read ({error}). Save it again.") from error
    sheets = [
        sheet
        for page in pages
        if page.height
        for sheet in sheet_of_rows(path, page.name, "workbook", partial(_page_rows, page))
    ]
    sheets = [
        s for s in sheets if any(field.kind is CellType.NUMBER for field in s.structure.fields)
    ] or sheets
    return [replace(sheets[0], title="")] if len(sheets) == 1 else sheets


def _page_rows(page: python_calamine.CalamineSheet) -> NumberedRows:
    for line, row in enumerate(page.iter_rows(), 1):
        yield line, [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
