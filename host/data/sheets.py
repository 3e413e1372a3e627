"""What every format is opened as: rows of cells, and what the file says of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from fuzzynose.data.layout import SAMPLE_ROWS, Layout, Row, find_layout

_BLOCK_ROWS = 10_000

NumberedRows = Iterator[tuple[int, Row]]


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
    is_table: bool = False  # the format says that each row is a sample of its own
    is_encoding_guessed: bool = False  # it is not Unicode, and no encoding was named
    started_s: float | None = None  # when its first row was taken, in seconds since 1970

    @property
    def place(self) -> str:
        return f"{self.path} [{self.title}]" if self.title else str(self.path)


def sheet_of_rows(path: Path, title: str, form: str, rows: Callable[[], NumberedRows]) -> list[Sheet]:
    """A sheet of rows that come already split."""
    layout = find_layout(str(path), [row for _, row in islice(rows(), SAMPLE_ROWS)], "\t")

    def unzip(some: Sequence[tuple[int, Row]]) -> tuple[Sequence[int], Sequence[Row]]:
        return [line for line, _ in some], [row for _, row in some]

    def blocks() -> Iterator[Block]:
        remaining = rows()
        while some := list(islice(remaining, _BLOCK_ROWS)):
            yield Block(partial(unzip, some))

    return [Sheet(path, title, form, layout, blocks)] if layout else []
