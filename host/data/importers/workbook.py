"""Excel and OpenDocument workbooks."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import python_calamine

from fuzzynose.data.cells import CellType
from fuzzynose.data.sheets import NumberedRows, Sheet, in_blocks
from fuzzynose.data.structure import SAMPLE_ROWS, find_structure
from fuzzynose.data.times import stated_start
from fuzzynose.errors import InputError


def open_workbook(path: Path) -> list[Sheet]:
    """The sheets that have numbers or, if none has, all sheets with a table."""
    try:
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            pages = [
                workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
            ]
    except python_calamine.CalamineError as error:
        raise InputError(f"{path}: is not a workbook that can be read ({error}). Save it again.") from error
    sheets = [sheet for page in pages if page.height and (sheet := _sheet(path, page))]
    sheets = [s for s in sheets if any(field.kind is CellType.NUMBER for field in s.fields)] or sheets
    return [replace(sheets[0], title="")] if len(sheets) == 1 else sheets


def _sheet(path: Path, page: python_calamine.CalamineSheet) -> Sheet | None:
    head = [row for _, row in islice(_page_rows(page), SAMPLE_ROWS)]
    structure = find_structure(str(path), head, "\t")
    if structure is None:
        return None
    blocks = partial(in_blocks, partial(_page_rows, page))
    started_s = stated_start(map(" ".join, head[: structure.first_row]))
    return Sheet(path, page.name, "workbook", structure, blocks, started_s=started_s)


def _page_rows(page: python_calamine.CalamineSheet) -> NumberedRows:
    for line, row in enumerate(page.iter_rows(), 1):
        yield line, [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
