"""Delimited text, logs of `name: value` pairs and workbooks, each as rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import clevercsv
import python_calamine

from fuzzynose.data.cells import Kind, kind_of
from fuzzynose.data.files import WORKBOOK_SUFFIXES, TextFile
from fuzzynose.data.layout import SAMPLE_ROWS, Layout, Row, find_layout
from fuzzynose.data.lines import split_pairs, split_stamp
from fuzzynose.errors import InputError

_RECORD_HEADER = "time [s],label,"
_SNIFFED_LINES = 12
_MESSAGE = ["#"]  # stands for a line that holds no readings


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
    head = file.head()[:SAMPLE_ROWS]
    if sum(not c.isprintable() for c in "".join(head[:20]).replace("\t", "")) > 50:
        raise InputError(f"{path}: is not text. Save it as CSV or xlsx.")
    stamps, lines = zip(*map(split_stamp, head), strict=True)
    is_stamped = 2 * sum(map(bool, stamps)) > sum(map(bool, head))
    headings = _pair_headings(lines)
    if headings:
        form, delimiter = "name: value pairs", ""
        split = partial(_split_log, headings, is_stamped)
    else:
        delimiter = _sniff(lines)
        form = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces", "|": "bars"}[delimiter]
        split = partial(_split_delimited, path, delimiter, is_stamped)
    layout = find_layout(str(path), split(1, "\n".join(head) + "\n", strict=False)[1], delimiter)
    if layout is None:
        return []
    is_plain = delimiter and not is_stamped and all(field.decimal == "." for field in layout.fields)

    def blocks() -> Iterator[Block]:
        for first, text in file.blocks():
            if head[0].startswith(_RECORD_HEADER) and not text.endswith("\n"):
                text = text[: text.rfind("\n") + 1] + "0"  # cut off, perhaps within a number: make it short
            yield Block(partial(split, first, text), text if is_plain else "", delimiter, first)

    return [Sheet(path, "", form, layout, blocks)]


def _sniff(lines: Sequence[str]) -> str:
    filled = [line.strip(" ") for line in lines if line.strip()]
    sample = [line[:2000] for line in filled if re.search(r"\d", line)][-_SNIFFED_LINES - 1 :] or filled
    text = re.sub(r" *([,;\t|]) *| +", lambda gap: gap[1] or " ", "\n".join(sample[:-1] or sample))
    # A comma or a space may be part of a number or a name; the other separators never are.
    usual = [
        mark for mark in "\t;|, " if 2 * sum(mark in line for line in text.split("\n")) >= len(sample) - 1
    ]
    offered = [mark for mark in usual if mark in "\t;|" and mark in text] or usual
    dialect = clevercsv.Sniffer().sniff(text, delimiters=offered) if len(offered) > 1 else None
    return dialect.delimiter if dialect and dialect.delimiter else (offered or ",")[0]


def _split_delimited(
    path: Path, delimiter: str, is_stamped: bool, first: int, text: str, strict: bool = True
) -> tuple[Sequence[int], Sequence[Row]]:
    lines: Iterable[str] = io.StringIO(text)
    if is_stamped:
        lines = (_stamp_as_cell(line, delimiter) for line in lines)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    numbers, rows = [first], []
    try:
        for row in reader:
            rows.append(row)
            numbers.append(first + reader.line_num)
    except csv.Error as error:
        raise InputError(
            f"{path}, line {numbers[-1]}: a quotation mark is not closed, or a cell is too long ({error}). "
            "Correct or remove that line."
        ) from error
    return numbers[:-1], rows


def _stamp_as_cell(line: str, delimiter: str) -> str:
    stamp, rest = split_stamp(line)
    has_numbers = Kind.NUMBER in map(kind_of, rest.strip().split(delimiter))
    return f'"{stamp if has_numbers else "time"}"{delimiter}{rest}' if rest.strip() else ""


def _pair_headings(lines: Sequence[str]) -> list[str]:
    """The names that recur in a log of pairs, in order; none if it is not such a log."""
    parsed = [split_pairs(line[:5000]) if ":" in line or "=" in line else {} for line in lines]
    with_numbers = [pairs for pairs in parsed if Kind.NUMBER in map(kind_of, pairs.values())]
    if not with_numbers:
        return []
    bare = sum(
        not pairs and Kind.NUMBER in map(kind_of, re.split(r"[,;\s]+", line.strip())[:2])
        for line, pairs in zip(lines, parsed, strict=True)
    )
    counts = Counter(name for pairs in with_numbers for name in pairs)
    most = max(counts.values())
    return [name for name, count in counts.items() if 3 * count >= most] if most > bare else []


def _split_log(
    headings: Sequence[str], is_stamped: bool, first: int, text: str, strict: bool = True
) -> tuple[Sequence[int], Sequence[Row]]:
    """A reading may be spread over several lines; the next begins where a name comes round again."""
    position = {name: index + is_stamped for index, name in enumerate(headings)}
    numbers: list[int] = [0] if first == 1 else []
    rows: list[list[str]] = [["time"] * is_stamped + list(headings)] if first == 1 else []
    row: list[str] = []
    last = len(headings) + 1
    for number, line in enumerate(text.removesuffix("\n").split("\n"), first):
        stamp, rest = split_stamp(line)
        cells = {position[name]: cell for name, cell in split_pairs(rest[:5000]).items() if name in position}
        if not cells:
            numbers.append(number)
            rows.append(_MESSAGE if rest.strip() else [])
            continue
        if min(cells) <= last or len(cells) > len(headings) / 2:
            row = [stamp] * is_stamped + [""] * len(headings)
            numbers.append(number)
            rows.append(row)
        for index, cell in cells.items():
            row[index] = cell
        last = max(cells)
    return numbers, rows


def _open_workbook(path: Path) -> list[Sheet]:
    try:
        workbook = python_calamine.CalamineWorkbook.from_path(path)
        pages = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names]
    except python_calamine.CalamineError as error:
        raise InputError(f"{path}: is not a workbook that can be read ({error}). Save it again.") from error
    found = [
        (page, layout)
        for page in pages
        if page.height
        and (
            layout := find_layout(f"{path} [{page.name}]", list(islice(_page_rows(page), SAMPLE_ROWS)), "\t")
        )
    ]
    with_numbers = [(p, layout) for p, layout in found if any(f.kind is Kind.NUMBER for f in layout.fields)]
    found = with_numbers or found
    return [
        Sheet(path, page.name if len(found) > 1 else "", "workbook", layout, partial(_page_blocks, page))
        for page, layout in found
    ]


def _page_rows(page: python_calamine.CalamineSheet) -> Iterator[Row]:
    for row in page.iter_rows():
        yield [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]


def _page_blocks(page: python_calamine.CalamineSheet) -> Iterator[Block]:
    rows, first = _page_rows(page), 1
    while some := list(islice(rows, 10_000)):
        yield Block(partial(tuple, (range(first, first + len(some)), some)))
        first += len(some)
