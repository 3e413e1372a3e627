"""Text with a separator between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from fuzzynose.data.cells import CellType, kind_of
from fuzzynose.data.files import TextFile
from fuzzynose.data.lines import are_stamped, split_stamp
from fuzzynose.data.recorded import TIME
from fuzzynose.data.sheets import Block, NumberedRows, Sheet
from fuzzynose.data.structure import Row, find_structure
from fuzzynose.data.times import stated_start
from fuzzynose.errors import InputError

_SNIFFED_LINES = 12
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"')
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def open_delimited(file: TextFile, head: list[str]) -> list[Sheet]:
    path, is_stamped = file.path, are_stamped(head)
    lines = [split_stamp(line)[1] for line in head]
    is_record = any(
        line.lstrip('"').startswith(TIME) for line in head
    )  # from `record`, but edited or saved again
    head = list(map(_without_guards, head)) if is_record else head
    delimiter, ending = sniff(lines)
    split = partial(_split_delimited, path, delimiter, is_stamped)
    rows = split(1, _without_ending("\n".join(head) + "\n", ending), strict=False)[1]
    structure = find_structure(str(path), rows, delimiter)
    if structure is None:
        return []
    is_plain = not is_stamped and all(field.decimal == "." for field in structure.fields)

    def blocks() -> Iterator[Block]:
        for first, text in file.blocks():
            text = _without_ending(_without_guards(text) if is_record else text, ending)
            yield Block(partial(split, first, text), text if is_plain else "", delimiter, first)

    def follow(arriving: Iterable[str]) -> NumberedRows:
        for number, line in enumerate(arriving, 1):
            yield from zip(*split(number, _without_ending(f"{line}\n", ending), strict=False), strict=True)

    started_s = stated_start(head[: structure.first_row])
    return [Sheet(path, "", _DELIMITERS[delimiter], structure, blocks, started_s=started_s, follow=follow)]


def _without_guards(text: str) -> str:
    """Removes the apostrophes with which `record` stops a spreadsheet from running a name as a formula."""
    return re.sub(r"""([,;\t]"?)'(?='*[=+@-])""", r"\1", text) if "'" in text else text


def sniff(lines: Sequence[str]) -> tuple[str, str]:
    """The delimiter and the row terminator ("" if none), from the last lines: the first may be titles."""
    filled = [line.strip(" ")[:2000] for line in lines if line.strip()]
    sample = ([line for line in filled if re.search(r"\d", line)] or filled)[-_SNIFFED_LINES:]
    sample = [_QUOTED.sub('"text"', line) for line in sample]
    sample = [re.sub(r" *([,;\t|]) *| +", lambda gap: gap[1] or " ", line) for line in sample]
    closed = [line for line in sample if line.endswith(";") and line.count(";") == 1]
    is_one_column = any(line.endswith(";") and "," not in line and line[0].isalpha() for line in filled[:1])
    if 2 * len(closed) <= len(sample) or (is_one_column and not closed[-1].endswith(",;")):
        return _delimiter(sample), ""
    ending = ",;" if 2 * sum(line.endswith(",;") for line in closed) > len(closed) else ";"
    return _delimiter([line.removesuffix(ending) for line in closed]), ending


def _without_ending(text: str, ending: str) -> str:
    return re.sub(rf"{' ?'.join(ending)}[ \t]*$", "", text, flags=re.MULTILINE) if ending else text


def _delimiter(sample: Sequence[str]) -> str:
    usual = [mark for mark in _DELIMITERS if 2 * sum(mark in line for line in sample) > len(sample)]
    # A comma may be part of a number, and a space part of a name or a date; the others hardly ever are.
    offered = [mark for mark in usual if mark not in ", "] or usual
    if offered == [",", " "] and any(
        "," in w and kind_of(w) is not CellType.NUMBER for w in sample[0].split()
    ):
        return ","
    return max(offered, key=partial(_merit, sample), default=",")


def _merit(sample: Sequence[str], mark: str) -> tuple[int, float, bool]:
    """Ranks a delimiter by its rows of equal width, then by its share of cells that are not text.

    In a tie, tabs that follow another delimiter are padding.
    """
    rows = [line.split(mark) for line in sample]
    is_value = [kind_of(cell) is not CellType.TEXT for row in rows for cell in row]
    return max(Counter(map(len, rows)).values()), sum(is_value) / len(is_value), f"{mark}\t" in sample[0]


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
    has_numbers = CellType.NUMBER in map(kind_of, rest.strip().split(delimiter))
    return f'"{stamp if has_numbers else "time"}"{delimiter}{rest}' if rest.strip() else ""
