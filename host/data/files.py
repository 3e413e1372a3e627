"""Finding the files in DATA, and turning their bytes into text."""

import codecs
import io
import logging
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from bs4.dammit import UnicodeDammit

from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_ROWS

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".log", ".jsonl", ".svm", ".libsvm", *WORKBOOK_SUFFIXES)
_ARCHIVE_SUFFIXES = (".zip", ".gz", ".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar", ".zst")
_ARCHIVE_START = re.compile(
    rb"PK\x03\x04|\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[ \0]"
)
_EDGE_IMPULSE = re.compile(
    r"""[^{]{0,200}+\s*\{(?:\s*"protected"\s*:|(?=.*"interval_ms")(?=.*"sensors")(?=.*"(?:payload|values)"))""",
    re.DOTALL,
)
_NOT_DATA = re.compile(r"[._]|~\$|(readme|license|licence|notes|requirements)\.", re.IGNORECASE)
_BLOCK = 1 << 18  # also the longest line
_HEAD = 1 << 15
_SPARE_LINES = 1000  # of titles and headers, in each file
_PRINTED_BYTES = re.compile(r"^b'(.*?)(?:\\r)?(?:\\n)?'$", re.MULTILINE)
_BRACKETED = re.compile(r"^[\[(<]((?:[-+\d.eE,; \t]|nan|None)+)[\])>],?$", re.MULTILINE)

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of lost characters in any empty file


def find_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, each once and in natural order within a folder; and the files skipped."""
    found: dict[Path, Path] = {}
    passed: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
        if path.is_dir():
            inside = sorted(_walk(path), key=_natural_order)
            files = [file for file in inside if _is_data(file)]
            chosen = set(files)
            others = [file for file in inside if file not in chosen and not file.name.startswith(".")]
            passed += others
            if not files:
                for file in others:
                    _refuse_unread(file, b"")
                raise InputError(
                    f"{path}: holds no data files. Their names must end in {', '.join(_SUFFIXES)}, "
                    "or in .json if they are Edge Impulse's."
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
    """Most JSON in a folder is a model or some tool's settings, so there the content decides."""
    suffix = file.suffix.lower()
    if _NOT_DATA.match(file.name) or not file.is_file():
        return False
    return suffix in _SUFFIXES or (suffix == ".json" and is_edge_impulse(TextFile.open(file)))


def is_edge_impulse(file: "TextFile") -> bool:
    """Whether it begins like Edge Impulse's data acquisition format, even if it is truncated."""
    return _EDGE_IMPULSE.match(file.start()) is not None


def require_readable(path: Path) -> None:
    """Refuse archives and Bosch's files, with a message that says what they are."""
    with path.open("rb") as file:
        _refuse_unread(path, file.read(512))


def _refuse_unread(path: Path, start: bytes) -> None:
    if path.suffix.lower() in _ARCHIVE_SUFFIXES or _ARCHIVE_START.match(start):
        raise InputError(
            f"{path}: is an archive. Please unzip it, and name the files or folder that it held."
        )
    if path.suffix.lower() == ".bmerawdata":
        raise InputError(f"{path}: Bosch's .bmerawdata files are not read yet. Save the readings as CSV.")


def _natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part.casefold()) for part in path.parts]


def require_row_limit(files: Sequence[Path]) -> None:
    """Refuse too many rows before any is parsed."""
    room = MAX_ROWS + _SPARE_LINES * len(files)
    if sum(file.stat().st_size for file in files) < 2 * room:
        return
    for file in files:
        with file.open("rb") as stream:
            while chunk := stream.read(_BLOCK):
                room -= chunk.count(b"\n") or chunk.count(b"\r")
                if room < 0:
                    raise too_many_rows(str(file))


def too_many_rows(place: str) -> InputError:
    return InputError(f"{place}: takes the data past the limit of {MAX_ROWS:,} rows. Use fewer rows.")


def decode(data: bytes, encoding: str | None = None) -> UnicodeDammit:
    """By its byte-order mark, or else by the first encoding that fits.

    UTF-8 comes before the one named, since it hardly ever fits by chance and a model's encoding must not
    garble later files. Latin-1 fits anything, so the library never gets as far as guessing.
    """
    return UnicodeDammit(data, user_encodings=["utf-8", encoding or "cp1252", "cp1252", "latin-1"])


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str = "utf-8"
    is_encoding_guessed: bool = False  # it is neither Unicode nor in the encoding that was named

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> "TextFile":
        found = codecs.lookup(decode(path.read_bytes(), encoding).original_encoding or "utf-8").name
        is_named = encoding is not None and codecs.lookup(encoding).name == found
        return cls(path, found, not is_named and not found.startswith("utf"))

    def _open(self) -> TextIO:
        return self.path.open(encoding=self.encoding, errors="replace")

    def start(self, characters: int = 2 * _HEAD) -> str:
        """The first characters, however long the lines are; all of them for -1."""
        with self._open() as file:
            return file.read(characters).removeprefix("\ufeff")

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
        with self._open() as file:
            while text := file.read(size):
                rest = file.readline(_BLOCK)
                if len(rest) == _BLOCK:
                    raise InputError(
                        f"{self.path}: has a line of over {_BLOCK:,} characters. Save one reading a line."
                    )
                text += rest
                while text.count('"') % 2 and len(rest) < _HEAD and (more := file.readline(_HEAD)):
                    text, rest = text + more, rest + more  # a quoted cell may hold line ends
                yield line, without_noise(text)
                line += text.count("\n")


@dataclass(frozen=True)
class Excerpt(TextFile):
    """Lines that are in no file, such as the first that a sketch prints."""

    content: str = ""

    def _open(self) -> TextIO:
        return io.StringIO(self.content)


def without_noise(text: str) -> str:
    """Removes the padding, end marks, colour codes and wrapping that terminals and logging scripts add."""
    text = text.replace("\0", "").replace("\x1a", "").replace("\ufeff", "")
    text = _PRINTED_BYTES.sub(r"\1", text) if "'" in text else text
    text = _BRACKETED.sub(r"\1", text) if any(mark in text for mark in "[(<") else text
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text
