"""Finding the files in DATA, and turning their bytes into text."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from bs4.dammit import UnicodeDammit

from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_ROWS

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".log", ".jsonl", *WORKBOOK_SUFFIXES)
_NOT_DATA = re.compile(r"[._]|~\$|(readme|license|licence|notes|requirements)\.", re.IGNORECASE)
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # the first that fits, unless a byte-order mark names another
_BLOCK = 1 << 18  # also the longest line
_HEAD = 1 << 15
_SPARE_LINES = 1000  # of titles and headers, in each file
_PRINTED_BYTES = re.compile(r"^b'(.*?)(?:\\r)?(?:\\n)?'$", re.MULTILINE)
_BRACKETED = re.compile(r"^[\[(<]((?:[-+\d.eE,; \t]|nan|None)+)[\])>],?$", re.MULTILINE)


def find_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, each once and in natural order within a folder; and those passed over."""
    found: dict[Path, Path] = {}
    passed: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
        if path.is_dir():
            inside = sorted(_walk(path), key=_natural_order)
            files = [file for file in inside if _is_data(file)]
            passed += [file for file in inside if not _is_data(file) and not file.name.startswith(".")]
            if not files:
                raise InputError(
                    f"{path}: holds no data files. Their names must end in {', '.join(_SUFFIXES)}."
                )
        elif path.is_file():
            files = [path]
        else:
            raise InputError(f"{path}: is a pipe or a device. Save the readings to a file, and name that.")
        for file in files:
            found.setdefault(file.resolve(), file)
    if not found:
        raise InputError("No DATA was given. Name files or folders of readings.")
    return list(found.values()), passed


def _walk(folder: Path) -> Iterator[Path]:
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_raise):
        real = Path(parent).resolve()
        folders[:] = [] if real in seen else [name for name in folders if not name.startswith((".", "__"))]
        seen.add(real)
        yield from (Path(parent, name) for name in names)


def _raise(error: OSError) -> None:
    raise error


def _is_data(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES and not _NOT_DATA.match(file.name) and file.is_file()


def _natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part.casefold()) for part in path.parts]


def require_row_limit(files: Sequence[Path]) -> None:
    """Refuse too many rows before any is parsed."""
    room = MAX_ROWS + _SPARE_LINES * len(files)
    if sum(file.stat().st_size for file in files) < 2 * room:
        return
    for file in files:
        for chunk in _chunks(file):
            room -= chunk.count(b"\n") or chunk.count(b"\r")
            if room < 0:
                raise too_many_rows(str(file))


def too_many_rows(place: str) -> InputError:
    return InputError(f"{place}: takes the data past the limit of {MAX_ROWS:,} rows. Use fewer rows.")


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _BLOCK), b"")


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str | None  # None if the file is empty

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> "TextFile":
        named = [encoding] if encoding else []
        return cls(path, UnicodeDammit(path.read_bytes(), named, user_encodings=_ENCODINGS).original_encoding)

    def head(self, count: int) -> list[str]:
        """The first lines; fewer than `count` if they are very long."""
        lines: list[str] = []
        for _, text in islice(self.blocks(_HEAD), 8):
            lines += text.removesuffix("\n").split("\n")
            if len(lines) >= count:
                break
        return lines[:count] or [""]

    def lines(self) -> Iterator[str]:
        for _, text in self.blocks():
            yield from text.removesuffix("\n").split("\n")

    def blocks(self, size: int = _BLOCK) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first."""
        line = 1
        with self.path.open(encoding=self.encoding, errors="replace") as file:
            while text := file.read(size):
                rest = file.readline(_BLOCK)
                if len(rest) == _BLOCK:
                    raise InputError(
                        f"{self.path}: has a line of over {_BLOCK:,} characters. Save one reading a line."
                    )
                text += rest
                while text.count('"') % 2 and len(rest) < _HEAD and (more := file.readline(_HEAD)):
                    text, rest = text + more, rest + more  # a quoted cell may hold line ends
                yield line, _without_noise(text)
                line += text.count("\n")


def _without_noise(text: str) -> str:
    """Less the padding, end marks, colour codes and wrapping that terminals and logging scripts leave."""
    text = text.replace("\0", "").replace("\x1a", "").replace("\ufeff", "")
    text = _PRINTED_BYTES.sub(r"\1", text) if "'" in text else text
    text = _BRACKETED.sub(r"\1", text) if any(mark in text for mark in "[(<") else text
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text
