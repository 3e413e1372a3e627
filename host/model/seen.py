"""A digest of the training rows, by which a model knows them again under any name and in any format."""

from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fuzzynose.codegen.program import Program, encode
from fuzzynose.data.dataset import Dataset
from fuzzynose.data.grouping.copies import row_hashes, window_hashes
from fuzzynose.schema import Frozen

_WINDOWS = (8, 16, 32)  # rows; quiet sensors need the longer ones
_KEPT = 1500  # hashes, besides those kept for each recording
_KEPT_A_RECORDING = 2
_BITS = 48
# By is_series. If a larger share of the runs recurs in training, new ones would match by chance.
_RECURRING = {True: 0.02, False: 0.15}
_TELLING = 0.4  # the share of a recording's runs that does not match by chance

Hashes = NDArray[np.uint64]


class Found(NamedTuple):
    recordings: NDArray[np.bool_]  # for each, whether it was trained on
    share: float  # of the recordings, or of the rows of a table


class Seen(Frozen):
    """The lowest hashes of runs of readings: all that are under `limit`, and a few of every recording."""

    window: Annotated[int, Field(ge=1, le=_WINDOWS[-1])]  # rows in a run
    limit: Annotated[int, Field(ge=0, le=1 << _BITS)]
    hashes: Annotated[str, Field(pattern="^([0-9a-f]{12})*$")]

    @classmethod
    def of(cls, program: Program, dataset: Dataset, earlier: "Seen | None" = None) -> Self | None:
        """With those of an `earlier` training too. None if the rows are too much alike to be told apart."""
        most = int(np.median(np.bincount(dataset.recordings))) // 2
        windows = [rows for rows in _WINDOWS if rows <= most] or [1 << max(most.bit_length() - 1, 0)]
        for window in [earlier.window] if earlier else windows:
            hashes, owners = _windows(program, dataset, window)
            distinct, first, counts = np.unique(hashes, return_index=True, return_counts=True)
            owners = owners[first]
            copies = (
                np.bincount(dataset.groups)[dataset.groups[owners]]
                if dataset.is_series
                else counts.min(initial=2)
            )
            if earlier or counts[counts > copies].sum() < _RECURRING[dataset.is_series] * len(hashes):
                break
        else:
            return None
        limit = min(
            int(distinct[_KEPT]) if len(distinct) > _KEPT else 1 << _BITS,
            earlier.limit if earlier else 1 << _BITS,
        )
        is_kept = distinct < limit
        if dataset.is_series:
            by_owner = np.argsort(owners, kind="stable")
            ranks = np.arange(len(owners)) - np.searchsorted(owners[by_owner], owners[by_owner])
            is_kept[by_owner[ranks < _KEPT_A_RECORDING]] = True
        text = "".join(f"{each:012x}" for each in distinct[is_kept].tolist())
        return cls(window=window, limit=limit, hashes=(earlier.hashes if earlier else "") + text)

    @property
    def is_whole(self) -> bool:
        return self.limit == 1 << _BITS

    def among(self, program: Program, dataset: Dataset) -> Found:
        hashes, owners = _windows(program, dataset, self.window)
        kept = np.array(
            [int(self.hashes[at : at + 12], 16) for at in range(0, len(self.hashes), 12)], np.uint64
        )
        count = len(dataset.groups)
        hits = np.bincount(owners, np.isin(hashes, kept), count)
        tried = np.bincount(owners, hashes < self.limit, count)
        # A quiet sensor repeats a few runs by chance; a recording that was trained on has most of its own.
        recordings = (hits > 0) & (hits >= _TELLING * tried)
        share = float(recordings.mean() if dataset.is_series else hits.sum() / max(tried.sum(), 1))
        return Found(recordings, share if dataset.is_series or share > _RECURRING[False] else 0)


def _windows(program: Program, dataset: Dataset, window: int) -> tuple[Hashes, NDArray[np.int32]]:
    """The hash and the recording of each window of readings that is not constant."""
    readings = encode(program.inputs, dataset.values, [column.name for column in dataset.columns])
    rows = row_hashes(readings)
    hashes = window_hashes(rows, window) >> np.uint64(64 - _BITS)
    last = len(rows) - window + 1
    moves = np.cumsum(np.diff(rows, prepend=rows[:1]) != 0)
    is_telling = moves[window - 1 :] - moves[: max(last, 0)] >= window // 2
    is_telling &= dataset.recordings[window - 1 :] == dataset.recordings[: max(last, 0)]
    return hashes[is_telling], dataset.recordings[: max(last, 0)][is_telling]
