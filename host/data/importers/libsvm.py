"""LIBSVM's and SVMlight's lines: a class, and then `index:value` for each input that is not 0."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fuzzynose.data.files import TextFile
from fuzzynose.data.sheets import MESSAGE, NumberedRows, Sheet, sheet_under
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_SENSORS

_HIGHEST_INDEX = 4 * MAX_SENSORS  # room for --columns to choose from; every index up to it becomes a column
_LINE = re.compile(r"([^\s:]++)(?:\s++qid:\S++)?((?:\s++[0-9]++:[^\s:]++)*+)")
_START = re.compile(r"\s*[^\s:]++(?:\s++qid:\S++)?\s++[0-9]++:[^\s:,;|]++(?:\s++[0-9]++:|\s*+(?:#|$))")
_FORM = "LIBSVM"
_INPUT = re.compile(r"feature([0-9]{1,4})")
_WHOLE = re.compile(r"\+?(-?\d+)(?:\.0*)?")

_Samples = Iterator[tuple[int, str, dict[int, str]]]  # line, class and cells; a comment has no class


def open_libsvm(file: TextFile, head: list[str]) -> list[Sheet] | None:
    lines = [line for line in head if len(line.partition("#")[0].split(maxsplit=1)) > 1]
    if 2 * sum(map(bool, map(_START.match, lines))) <= len(lines):
        return None
    indexes = {index for _, _, cells in _samples(file) for index in cells}
    return _sheets(file.path, lambda: _samples(file), indexes) if indexes else None


def with_every_input(sheets: Sequence[Sheet], wanted: Sequence[str]) -> list[Sheet]:
    """An input that a file never mentions is 0 there, if another file has it or it is asked for by name."""

    def indexes(names: Iterable[str]) -> list[int]:
        return [int(match[1]) for match in map(_INPUT.fullmatch, names) if match]

    ours = [sheet.structure.header for sheet in sheets if sheet.form == _FORM]
    every = {index for index in indexes(chain(wanted, *ours)) if index <= _HIGHEST_INDEX}

    def widened(sheet: Sheet) -> Sheet:
        own = indexes(sheet.structure.header)
        if sheet.form != _FORM or every <= set(own):
            return sheet

        def samples() -> _Samples:
            for line, row in sheet.rows():
                yield line, "" if row is MESSAGE else row[-1], dict(zip(own, row, strict=False))

        (wider,) = _sheets(sheet.path, samples, every)
        return replace(sheet, structure=wider.structure, blocks=wider.blocks)

    return list(map(widened, sheets))


def _sheets(path: Path, samples: Callable[[], _Samples], indexes: set[int]) -> list[Sheet]:
    columns = range(min(1, *indexes), max(indexes) + 1)

    def rows() -> NumberedRows:
        for number, label, cells in samples():
            yield number, [*(cells.get(index, "0") for index in columns), label] if label else MESSAGE

    headings = [*(f"feature{index}" for index in columns), "label"]
    return [replace(sheet, is_table=True) for sheet in sheet_under(headings, path, _FORM, rows)]


def _samples(file: TextFile) -> _Samples:
    for number, line in enumerate(file.lines(), 1):
        place, text = f"{file.path}, line {number}", line.partition("#")[0].strip()
        if not text:
            if line.strip():
                yield number, "", {}
            continue
        match = _LINE.fullmatch(text)
        if not match:
            raise InputError(
                f'{place}: "{text[:40]}" is not in the LIBSVM form of the other lines, '
                "`class index:value index:value`. Correct it, or put # before it."
            )
        words = match[2].replace(":", " ").split()
        cells = dict(zip((int(index[:12]) for index in words[::2]), words[1::2], strict=True))
        if max(cells, default=0) > _HIGHEST_INDEX:
            raise InputError(
                f"{place}: has an index above {_HIGHEST_INDEX:,}, and a model has a limit of {MAX_SENSORS} "
                "inputs. Keep fewer, and number them from 1."
            )
        if 2 * len(cells) < len(words):
            raise InputError(f"{place}: gives an index twice. Keep one sample a line.")
        yield number, _class_of(match[1], place), cells


def _class_of(label: str, place: str) -> str:
    """+1 and 1.0 are 1. Vergara et al. put the concentration after a semicolon."""
    name = label.partition(";")[0]
    if not name or "," in name:
        raise InputError(f'{place}: "{label[:40]}" is not one class. Give each sample one.')
    whole = _WHOLE.fullmatch(name)
    return whole[1] if whole else name
