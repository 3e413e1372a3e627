"""The form in which every importer returns a file: rows of cells, and metadata."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from fuzzynose.data.structure import SAMPLE_ROWS, Field, Row, Structure, known_structure

_BLOCK_CELLS = 100_000

MESSAGE = ("#",)  # stands for a line that holds no readings

NumberedRows = Iterator[tuple[int, Row]]
Splitter = Callable[[Iterable[str]], NumberedRows]  # gives each row as soon as its last line has come


@dataclass(frozen=True)
class Block:
    """A run of rows, split into cells on demand."""

    split: Callable[[], tuple[Sequence[int], Sequence[Row]]]  # line numbers and rows
    text: str = ""  # the same rows as text, if the delimiter alone is enough to split them
    delimiter: str = ""
    first_line: int = 1


@dataclass(frozen=True)
class Sheet:
    path: Path
    title: str  # in a workbook with several sheets; else ""
    form: str  # the format's name, for the notes
    structure: Structure
    blocks: Callable[[], Iterable[Block]]  # from the first row on, titles included
    is_table: bool = False  # the format says that each row is a sample of its own
    is_encoding_guessed: bool = False  # it is not Unicode, and no encoding was named
    started_s: float | None = None  # when its first row was taken, in seconds since 1970
    follow: Splitter | None = None  # splits lines of this format as they arrive, from the first on

    @property
    def place(self) -> str:
        return f"{self.path} [{self.title}]" if self.title else str(self.path)

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.structure.fields

    def rows(self) -> NumberedRows:
        """From the first row on, titles included."""
        for block in self.blocks():
            yield from zip(*block.split(), strict=True)


def sheet_under(headings: Row, path: Path, form: str, rows: Callable[[], NumberedRows]) -> list[Sheet]:
    """A sheet of rows with a cell for each heading, and perhaps messages between them."""
    head = list(islice((row for _, row in rows() if row and row is not MESSAGE), SAMPLE_ROWS))
    if not head:
        return []
    structure = known_structure(headings, list(zip(*head, strict=True)))
    return [Sheet(path, "", form, structure, partial(in_blocks, rows))]


def in_blocks(rows: Callable[[], NumberedRows]) -> Iterator[Block]:
    def unzip(some: Sequence[tuple[int, Row]]) -> tuple[Sequence[int], Sequence[Row]]:
        return [line for line, _ in some], [row for _, row in some]

    remaining = rows()
    for first in remaining:
        yield Block(partial(unzip, [first, *islice(remaining, _BLOCK_CELLS // max(len(first[1]), 10))]))
