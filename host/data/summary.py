"""What a Dataset holds, for `inspect`."""

from collections.abc import Sequence

import numpy as np

from fuzzynose.data.arrays import Floats
from fuzzynose.data.dataset import Column, Dataset, LabelSource
from fuzzynose.data.suspects import find_suspects
from fuzzynose.data.tally import listed
from fuzzynose.schema import Frozen
from fuzzynose.text import counted, printable


class ClassSummary(Frozen):
    name: str
    rows: int
    recordings: int


class ColumnSummary(Frozen):
    name: str
    unit: str
    categories: tuple[str, ...]
    missing: int
    low: float | None = None
    median: float | None = None
    high: float | None = None


class Summary(Frozen):
    rows: int  # that have a reading
    empty_rows: int
    recordings: int
    distinct_recordings: int  # copies counted once
    is_series: bool
    period_s: float | None
    label_from: LabelSource | None
    classes: tuple[str, ...]
    per_class: tuple[ClassSummary, ...]
    columns: tuple[ColumnSummary, ...]
    suspects: dict[str, str]
    notes: tuple[str, ...]
    cautions: tuple[str, ...]

    def as_text(self) -> str:
        period = f"a row every {self.period_s:g} s" if self.period_s else "period not given (see --period)"
        form = f"in {counted(self.recordings, 'recording')}, {period}" if self.is_series else "in a table"
        classes = [(c.name, f"{c.rows:,}", f"{c.recordings:,}") for c in self.per_class]
        columns = [
            (c.name, *("" if v is None else f"{v:.6g}" for v in (c.low, c.median, c.high)), f"{c.missing:,}")
            for c in self.columns
        ]
        remarks = [listed(column.categories) or column.unit for column in self.columns]
        columns_table = _aligned([("column", "lowest", "median", "highest", "missing"), *columns])
        sections = [
            [f"{counted(self.rows, 'row')} {form}; {counted(len(self.classes), 'class')}."],
            _aligned([row[: 2 + self.is_series] for row in [("class", "rows", "recordings"), *classes]]),
            [
                f"{line}  {remark}".rstrip()
                for line, remark in zip(columns_table, ["", *remarks], strict=True)
            ],
            [f'Suspect: "{name}" {reason}.' for name, reason in self.suspects.items()],
            list(self.notes),
            [f"Caution: {caution}" for caution in self.cautions],
        ]
        return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]


def summarize(dataset: Dataset) -> Summary:
    has_reading = ~np.isnan(dataset.values).all(axis=1)
    per_class = []
    for index, name in enumerate(dataset.classes):
        recordings = dataset.recordings[has_reading & (dataset.labels == index)]
        count = np.count_nonzero(np.diff(recordings, prepend=-1))
        per_class.append(ClassSummary(name=name, rows=len(recordings), recordings=int(count)))
    return Summary(
        rows=int(has_reading.sum()),
        empty_rows=int((~has_reading).sum()),
        recordings=len(dataset.groups),
        distinct_recordings=int(dataset.groups.max()) + 1,
        is_series=dataset.is_series,
        period_s=dataset.period_s,
        label_from=dataset.recipe.label_from,
        classes=dataset.classes,
        per_class=tuple(per_class),
        columns=tuple(_column(c, dataset.values[has_reading, i]) for i, c in enumerate(dataset.columns)),
        suspects=find_suspects(dataset),
        notes=(*dataset.notes, *filter(None, [dataset.question])),
        cautions=dataset.cautions,
    )


def _column(column: Column, values: Floats) -> ColumnSummary:
    present = values[~np.isnan(values)]
    low = median = high = None
    if len(present) and not column.categories:
        low, median, high = np.quantile(present, (0, 0.5, 1), method="nearest")
    known = column.model_dump(include={"name", "unit", "categories"})
    return ColumnSummary(**known, missing=len(values) - len(present), low=low, median=median, high=high)
