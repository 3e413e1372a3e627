"""Delimited text, logs of `name: value` pairs and workbooks, each as rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import clevercsv
import python_calamine

from fuzzynose.data.cells import Kind, kind_of
from fuzzynose.data.files import WORKBOOK_SUFFIXES, TextFile
from fuzzynose.data.layout import SAMPLE_ROWS, Layout, Row, find_layout
from fuzzynose.data.lines import split_stamp
from fuzzynose.data.logs import log_rows, pair_headings
from fuzzynose.errors import InputError

_RECORD_HEADER = "time [s],label,"
_SNIFFED_LINES = 12
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_BLOCK_ROWS = 10_000

_NumberedRows = Iterator[tuple[int, Row]]


@dataclass(frozen=True)
class Block:
    """A run of rows, split into cells on demand."""

    split: Callable[[], tuple[Sequence[int], Sequence[Row]]]  # line numbers and rows
    text: str = ""  # the same rows, if splitting them takes no more than the delimiter
    delimiter: str = ""
    first_line: int = 1


@dataclass(frozen=True)
class Sheet:
    path: Path
    title: str  # in a workbook with several sheets; else ""
    form: str  # for the user
    layout: Layout
    blocks: Callable[[], Iterable[Block]]  # from the first row on, titles included

    @property
    def place(self) -> str:
        return f"{self.path} [{self.title}]" if self.title else str(self.path)


def open_sheets(path: Path) -> list[Sheet]:
    """The tables in a file; none if it holds no data."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return _open_workbook(path)
    file = TextFile.open(path)
    head = file.head(SAMPLE_ROWS)
    if len(re.findall(r"[\x01-\x08\x0e-\x1f\ufffd]", "".join(head[:20]))) > 50:
        raise InputError(f"{path}: is not text. Save it as CSV or xlsx.")
    stamps, lines = zip(*map(split_stamp, head), strict=True)
    is_stamped = 2 * sum(map(bool, stamps)) > sum(map(bool, head))
    if headings := pair_headings(lines):
        return _open_rows(path, "", "name: value pairs", lambda: log_rows(headings, is_stamped, file.lines()))
    is_record = head[0].startswith(_RECORD_HEADER)
    head = list(map(_without_guards, head)) if is_record else head
    delimiter = _sniff(lines)
    split = partial(_split_delimited, path, delimiter, is_stamped)
    layout = find_layout(str(path), split(1, "\n".join(head) + "\n", strict=False)[1], delimiter)
    if layout is None:
        return []
    is_plain = not is_stamped and all(field.decimal == "." for field in layout.fields)

    def blocks() -> Iterator[Block]:
        for first, text in file.blocks():
            if is_record:  # a last line with no end was cut off, perhaps within a number: make it short
                text = _without_guards(text if text.endswith("\n") else text[: text.rfind("\n") + 1] + "0")
            yield Block(partial(split, first, text), text if is_plain else "", delimiter, first)

    return [Sheet(path, "", _DELIMITERS[delimiter], layout, blocks)]


def _without_guards(text: str) -> str:
    """Less the apostrophes by which `record` keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"""(,"?)'(?=[=+@-])""", r"\1", text) if "'" in text else text


def _sniff(lines: Sequence[str]) -> str:
    """The delimiter of the last of these lines, which are the least likely to be titles."""
    filled = [line.strip(" ")[:2000] for line in lines if line.strip()]
    sample = ([line for line in filled if re.search(r"\d", line)] or filled)[-_SNIFFED_LINES:]
    sample = [re.sub(r" *([,;\t|]) *| +", lambda gap: gap[1] or " ", line) for line in sample]
    usual = [mark for mark in _DELIMITERS if 2 * sum(mark in line for line in sample) > len(sample)]
    # A comma may be part of a number, and a space part of a name or a date; the others hardly ever are.
    offered = [mark for mark in usual if mark not in ", "] or usual
    if offered == [",", " "] and any("," in w and kind_of(w) is not Kind.NUMBER for w in sample[0].split()):
        return ","
    dialect = clevercsv.Sniffer().sniff("\n".join(sample), delimiters=offered) if len(offered) > 1 else None
    return dialect.delimiter if dialect and dialect.delimiter else (offered or ",")[0]


def _split_delimited(
    path: Path, delimiter: str, is_stamped: bool, first: int, text: str, strict: bool = True
) -> tuple[Sequence[int], Sequence[Row]]:
    lines: Iterable[str] = io.StringIO(text)
    if is_stamped:
        lines = (_stamp_as_cell(line, delimiter) for line in lines)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    numbers, rows = [first], []
    try:
        for row in reader:
            following = first + reader.line_num
            if strict and following > numbers[-1] + 1 and _has_swallowed_rows(row, delimiter):
                raise csv.Error("it takes in the rows below")
            rows.append(row)
            numbers.append(following)
    except csv.Error as error:
        raise InputError(
            f"{path}, line {numbers[-1]}: a quotation mark is not closed ({error}). Correct that line."
        ) from error
    return numbers[:-1], rows


def _has_swallowed_rows(row: Row, delimiter: str) -> bool:
    return any(cell.partition("\n")[2].count(delimiter) >= max(len(row) - 1, 1) for cell in row)


def _stamp_as_cell(line: str, delimiter: str) -> str:
    stamp, rest = split_stamp(line)
    has_numbers = Kind.NUMBER in map(kind_of, rest.strip().split(delimiter))
    return f'"{stamp if has_numbers else "time"}"{delimiter}{rest}' if rest.strip() else ""


def _open_rows(path: Path, title: str, form: str, rows: Callable[[], _NumberedRows]) -> list[Sheet]:
    """A sheet of rows that come already split."""
    layout = find_layout(str(path), [row for _, row in islice(rows(), SAMPLE_ROWS)], "\t")

    def unzip(some: Sequence[tuple[int, Row]]) -> tuple[Sequence[int], Sequence[Row]]:
        return [line for line, _ in some], [row for _, row in some]

    def blocks() -> Iterator[Block]:
        remaining = rows()
        while some := list(islice(remaining, _BLOCK_ROWS)):
            yield Block(partial(unzip, some))

    return [Sheet(path, title, form, layout, blocks)] if layout else []


def _open_workbook(path: Path) -> list[Sheet]:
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
        for sheet in _open_rows(path, page.name, "workbook", partial(_page_rows, page))
    ]
    sheets = [s for s in sheets if any(field.kind is Kind.NUMBER for field in s.layout.fields)] or sheets
    return [replace(sheets[0], title="")] if len(sheets) == 1 else sheets


def _page_rows(page: python_calamine.CalamineSheet) -> _NumberedRows:
    for line, row in enumerate(page.iter_rows(), 1):
        yield line, [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
