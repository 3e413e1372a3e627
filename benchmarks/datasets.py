"""The public data sets, as the integers that every entry is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray
from sklearn.base import clone

from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.program import Program, encode
from fuzzynose.data.dataset import Column, Dataset, LabelSource, Recipe
from fuzzynose.data.reading import read_dataset
from fuzzynose.model.channels import fit_channels
from fuzzynose.model.export import program_of

SAMPLE_ROWS = 500
_HUERTA_FILE = Path("huerta", "huerta_1min.csv")
_HUERTA_COLUMNS = [f"R{sensor}" for sensor in range(1, 9)]

DEFAULT_FOLDER = Path(__file__).parents[2] / "shared" / "data"
DataFolder = Annotated[
    Path, typer.Option(envvar="FUZZYNOSE_DATA", exists=True, file_okay=False, help="The public data sets.")
]


@dataclass(frozen=True)
class Table:
    name: str
    rows: Int16Array
    labels: NDArray[np.int16]  # 0, 1, 2...

    @property
    def sample_indices(self) -> NDArray[np.intp]:
        return np.linspace(0, len(self.rows) - 1, SAMPLE_ROWS).astype(np.intp)

    @property
    def sample(self) -> Int16Array:
        """The rows to time: evenly spaced training rows."""
        return self.rows[self.sample_indices]

    def fit(self, estimator: Any) -> Any:
        return clone(estimator).fit(self.rows, self.labels)

    def program(self, estimator: Any) -> Program:
        """Fits one of our estimators, and lowers it."""
        return program_of(self.fit(estimator), self.rows, None, None)


@cache
def huerta(data: Path) -> Table:
    """R1..R8 times 100."""
    return _read("Huerta", data / _HUERTA_FILE, "column", _HUERTA_COLUMNS, gains=100)


@cache
def smellnet(data: Path) -> Table:
    """Six channels of every tenth training row."""
    columns = ["NO2", "C2H5OH", "VOC", "CO", "Alcohol", "LPG"]
    return _read("SmellNet", data / "smellnet" / "offline_training", "folder", columns, every=10)


@cache
def coffee(data: Path) -> Table:
    return _read("coffee", data / "coffee", "file", [f"Sensor {sensor}" for sensor in range(1, 9)])


@cache
def three_places(data: Path) -> Table:
    """The gas channels: co2 and voc1 halved, to fit, and the four in volts times 100."""
    columns = ["co2", "voc1", "voc2", "no2", "eth", "co"]
    return _read("three-places", data / "three-places", "file", columns, gains=[0.5, 0.5, 100, 100, 100, 100])


@cache
def solvents(data: Path) -> Table:
    """Three sensors, scaled as `train` scales them."""
    dataset = read_dataset([data / "as-saved" / "semicolons"], Recipe())
    whole = np.isfinite(dataset.values).all(axis=1)
    rows = encode(fit_channels(dataset.columns, dataset.values), dataset.values[whole])
    return Table("solvents", rows, dataset.labels[whole])


def huerta_dense(data: Path, fold: int = 223) -> Dataset:
    """Huerta's R1..R8 at about the size of the original: each recording interpolated, plus a little noise."""
    recipe = Recipe(label_from="column", columns=tuple(Column(name=name) for name in _HUERTA_COLUMNS))
    sparse = read_dataset([data / _HUERTA_FILE], recipe)
    whole = np.isfinite(sparse.values).all(axis=1)
    parts = []
    for recording in np.unique(sparse.recordings[whole]):
        rows = sparse.values[whole & (sparse.recordings == recording)]
        times = np.linspace(0, len(rows) - 1, fold * len(rows))
        parts.append(np.column_stack([np.interp(times, range(len(rows)), column) for column in rows.T]))
    values = np.concatenate(parts)
    values += np.random.default_rng(0).normal(0, 0.003, values.shape)
    labels, recordings = sparse.labels[whole].repeat(fold), sparse.recordings[whole].repeat(fold)
    return replace(
        sparse, values=values, labels=labels, recordings=recordings, file_order=None, climate={}, days=None
    )


def _read(
    name: str,
    path: Path,
    label_from: LabelSource,
    columns: Sequence[str],
    gains: float | Sequence[float] = 1,
    every: int = 1,
) -> Table:
    recipe = Recipe(label_from=label_from, columns=tuple(Column(name=column) for column in columns))
    dataset = read_dataset([path], recipe)
    kept = np.flatnonzero(np.isfinite(dataset.values).all(axis=1))[::every]
    return Table(name, np.rint(dataset.values[kept] * np.array(gains)).astype(np.int16), dataset.labels[kept])
