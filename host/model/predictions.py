"""Verdicts in words: as CSV, and as Python objects."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Cause, Status, Trace
from fuzzynose.data.dataset import Dataset
from fuzzynose.text import counted, printable, spreadsheet_cell

COLUMNS = ("status", "class", "nearest", "confidence")
_NO_CLASS = 255  # a row without its inputs is near nothing
_BLOCK_ROWS = 1 << 16


class Predictions:
    """Few verdicts differ, so each distinct one is put into words once."""

    def __init__(
        self, parts: Iterable[Trace], classes: Sequence[str], order: NDArray[np.intp] | None = None
    ) -> None:
        shape = (len(Status), 256, 101)
        codes = np.concatenate(
            [
                np.ravel_multi_index(
                    (
                        part.status,
                        np.where(part.cause >= Cause.MISSING, _NO_CLASS, part.nearest),
                        part.confidence,
                    ),
                    shape,
                )
                for part in parts
            ]
        )
        self._codes = codes if order is None else codes[order]
        self._verdicts: dict[int, tuple[str, str, str, float]] = {}
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            status, nearest, percent = map(int, np.unravel_index(code, shape))
            name = "" if nearest == _NO_CLASS else classes[nearest]
            self._verdicts[code] = (
                Status(status).word,
                name if status == Status.OK else "",
                name,
                percent / 100,
            )

    @classmethod
    def of(cls, program: Program, dataset: Dataset) -> Self:
        """In the order of its files, and in little memory."""
        parts = Interpreter(program).run_in_parts(program.encode(dataset.values), dataset.starts)
        return cls(parts, program.classes, dataset.file_order)

    def records(self) -> list[dict[str, Any]]:
        records = {code: dict(zip(COLUMNS, verdict, strict=True)) for code, verdict in self._verdicts.items()}
        return [records[code] for code in self._codes.tolist()]

    def csv(self) -> Iterator[str]:
        """Blocks of whole lines, the header first."""
        lines = {code: _line([*words, f"{share:.2f}"]) for code, (*words, share) in self._verdicts.items()}
        yield _line(COLUMNS)
        for first in range(0, len(self._codes), _BLOCK_ROWS):
            yield "".join(map(lines.__getitem__, self._codes[first : first + _BLOCK_ROWS].tolist()))


@dataclass(frozen=True, repr=False)
class Verdicts(Trace):
    """Every output of the board, a row for each reading. Iterating gives those of `fuzzynose predict`."""

    classes: tuple[str, ...]
    index: Any = None  # of the pandas frame that was given

    @property
    def names(self) -> list[str | None]:
        """Each row's class; None unless its status is ok."""
        return [row["class"] or None for row in self]

    def to_frame(self) -> Any:
        """A pandas DataFrame with the columns of `fuzzynose predict`."""
        return import_module("pandas").DataFrame(list(self), self.index)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        return replace(super().__getitem__(rows), index=None if self.index is None else self.index[rows])

    def __len__(self) -> int:
        return len(self.status)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(dict, Predictions([self], self.classes).records())

    def __repr__(self) -> str:
        counts = Counter(row["class"] or row["status"] for row in self)
        return f"<Verdicts on {counted(len(self), 'row')}: {dict(counts.most_common(8))}>"


def _line(cells: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(spreadsheet_cell(printable(cell)) for cell in cells)
    return text.getvalue()
