"""A module for each format that `record` does not write."""

import re
from pathlib import Path

from fuzzynose.data.files import WORKBOOK_SUFFIXES, TextFile
from fuzzynose.data.importers.delimited import open_delimited
from fuzzynose.data.importers.pairs import log_rows, pair_headings
from fuzzynose.data.importers.workbook import open_workbook
from fuzzynose.data.layout import SAMPLE_ROWS
from fuzzynose.data.lines import split_stamp
from fuzzynose.data.sheets import Sheet, sheet_of_rows
from fuzzynose.errors import InputError


def open_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    """The tables in a file; none if it holds no data."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return open_workbook(path)
    file = TextFile.open(path, encoding)
    head = file.head(SAMPLE_ROWS)
    if len(re.findall(r"[\x01-\x08\x0e-\x1f\ufffd]", "".join(head[:20]))) > 50:
        raise InputError(f"{path}: is not text. Save it as CSV or xlsx.")
    stamps, lines = zip(*map(split_stamp, head), strict=True)
    is_stamped = 2 * sum(map(bool, stamps)) > sum(map(bool, head))
    if headings := pair_headings(lines):
        return sheet_of_rows(
            path, "", "name: value pairs", lambda: log_rows(headings, is_stamped, file.lines())
        )
    return open_delimited(file, head, lines, is_stamped)
