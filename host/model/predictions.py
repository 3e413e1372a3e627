"""The verdicts on a Dataset in the order of its files, as text."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Cause, Status
from fuzzynose.data.dataset import Dataset
from fuzzynose.text import printable, spreadsheet_cell

COLUMNS = ("status", "class", "nearest", "confidence")
_NO_CLASS = 255  # a row without its inputs is near nothing
_BLOCK_ROWS = 1 << 16


class Predictions:
    """Few verdicts differ, so each distinct one is put into words once."""

    def __init__(self, program: Program, dataset: Dataset) -> None:
        parts = Interpreter(program).run_in_parts(program.encode(dataset.values), dataset.starts)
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
        self._codes = codes if dataset.file_order is None else codes[dataset.file_order]
        self._verdicts: dict[int, tuple[str, str, str, float]] = {}
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            status, nearest, percent = map(int, np.unravel_index(code, shape))
            name = "" if nearest == _NO_CLASS else program.classes[nearest]
            self._verdicts[code] = (
                Status(status).word,
                name if status == Status.OK else "",
                name,
                percent / 100,
            )

    def records(self) -> list[dict[str, Any]]:
        records = {code: dict(zip(COLUMNS, verdict, strict=True)) for code, verdict in self._verdicts.items()}
        return [records[code] for code in self._codes.tolist()]

    def csv(self) -> Iterator[str]:
        """Blocks of whole lines, the header first."""
        lines = {code: _line([*words, f"{share:.2f}"]) for code, (*words, share) in self._verdicts.items()}
        yield _line(COLUMNS)
        for first in range(0, len(self._codes), _BLOCK_ROWS):
            yield "".join(map(lines.__getitem__, self._codes[first : first + _BLOCK_ROWS].tolist()))


def _line(cells: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(spreadsheet_cell(printable(cell)) for cell in cells)
    return text.getvalue()
