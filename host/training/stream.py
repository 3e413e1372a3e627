"""Some of a Dataset's rows, in the order in which a board would meet them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.program import encode
from fuzzynose.data.dataset import Dataset


@dataclass(frozen=True)
class Stream:
    dataset: Dataset
    rows: NDArray[np.intp]
    starts: NDArray[np.bool_]  # where the running state restarts

    @classmethod
    def of(cls, dataset: Dataset, chosen: NDArray[np.bool_] | None = None) -> "Stream":
        """The chosen rows, restarting at each recording and after each gap."""
        rows = np.arange(len(dataset.labels)) if chosen is None else np.flatnonzero(chosen)
        return cls(dataset, rows, dataset.starts[rows] | (np.diff(rows, prepend=-2) != 1))

    def back_to_back(self, seed: int) -> "Stream":
        """The recordings shuffled, with state carried from each into the next."""
        pieces = np.split(self.rows, np.flatnonzero(self.starts)[1:])
        order = np.random.default_rng(seed).permutation(len(pieces))
        rows = np.concatenate([pieces[index] for index in order])
        return Stream(self.dataset, rows, np.arange(len(rows)) == 0)

    @property
    def labels(self) -> NDArray[np.int16]:
        return self.dataset.labels[self.rows]

    @property
    def ages(self) -> NDArray[np.intp]:
        """For each row, how many came before it since the last start."""
        last_start: NDArray[np.intp] = np.flatnonzero(self.starts)[np.cumsum(self.starts) - 1]
        return np.arange(len(self.rows)) - last_start

    def readings(self, inputs: Sequence[Channel]) -> Int16Array:
        """Rows x inputs, which are found among the columns by name."""
        names = [column.name for column in self.dataset.columns]
        return encode(inputs, self.dataset.values[self.rows], names)


def sample(labels: NDArray[np.int16], most: int, seed: int) -> NDArray[np.bool_]:
    """About `most` rows, with a few of every class. Neighbours are near copies, so little is lost."""
    if len(labels) <= most:
        return np.ones(len(labels), np.bool_)
    chance = np.maximum(most / len(labels), 50 / np.bincount(labels)[labels])
    return np.asarray(np.random.default_rng(seed).random(len(labels)) < chance)
