"""Splitting rows so that a model is never scored on near copies of what it was fitted on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import UNLABELLED, Dataset, groups_in_class, rarest_labels
from fuzzynose.text import counted

MAX_FOLDS = 5
_LEAST_RETURN = 8  # rows, on average
_GAP = 0.25  # of a block's length, kept out of training on each side of a held-out block


@dataclass(frozen=True)
class Folds:
    count: int
    of_row: NDArray[np.int8]  # the fold that holds each row out
    also_barred: NDArray[np.int8]  # a second fold that may not train on the row, or -1
    method: str

    def held_out(self, fold: int) -> NDArray[np.bool_]:
        return np.asarray(self.of_row == fold)

    def training(self, fold: int) -> NDArray[np.bool_]:
        return np.asarray((self.of_row != fold) & (self.also_barred != fold))


def make_folds(dataset: Dataset) -> Folds:
    """Each class's recordings go to the folds in turn. A class with one recording is cut into blocks.

    They are taken in the order read, so that a day's or a place's recordings tend to be held out together.
    """
    groups = np.unique(dataset.groups, return_inverse=True)[1][dataset.recordings]
    is_lonely = groups_in_class(groups, dataset.labels) == 1
    lonely = np.flatnonzero(is_lonely) if dataset.is_series else np.empty(0, np.intp)
    dealt_as = rarest_labels(groups, dataset.labels)
    most = int(np.bincount(dealt_as[dealt_as != UNLABELLED]).max())
    count = MAX_FOLDS if len(lonely) else min(max(most, 2), MAX_FOLDS)
    order = np.argsort(dealt_as, kind="stable")
    of_group = np.empty(len(order), np.int8)
    of_group[order] = np.arange(len(order)) % count

    folds = Folds(count, of_group[groups], np.full(len(groups), -1, np.int8), _method(dataset, count, lonely))
    runs = np.cumsum(dataset.starts)
    labelled = np.flatnonzero(dataset.labels != UNLABELLED)
    for turn, label in enumerate(lonely):
        places = np.flatnonzero(dataset.labels[labelled] == label)
        for copy in np.split(places, np.flatnonzero(np.diff(runs[labelled[places]])) + 1):
            # Where other smells came between, each return of this one is a block.
            returns = np.cumsum(np.diff(copy, prepend=copy[0]) > 1)
            if 0 < returns[-1] < len(copy) // _LEAST_RETURN:
                folds.of_row[labelled[copy]] = returns * count // max(returns[-1] + 1, count)
            else:
                _cut_into_blocks(folds, labelled[copy], turn)
    return folds


def day_folds(dataset: Dataset) -> Folds | None:
    """Whole days, in runs of neighbouring ones; None unless there are several. Undated rows only train."""
    days = dataset.days
    if days is None or len(dated := np.unique(days[dataset.is_usable & (days >= 0)])) < 2:
        return None
    count = min(len(dated), MAX_FOLDS)
    of_row = np.where(days < 0, -1, np.searchsorted(dated[:-1], days) * count // len(dated)).astype(np.int8)
    return Folds(count, of_row, np.full(len(days), -1, np.int8), counted(len(dated), "day"))


def _cut_into_blocks(folds: Folds, rows: NDArray[np.intp], turn: int) -> None:
    """A class with fewer rows than folds is absent from some, and the next class from others."""
    block, within = np.divmod((np.arange(len(rows)) + 0.5) / len(rows) * folds.count, 1)
    beside = block + (within > 1 - _GAP) - (within < _GAP)
    has_neighbour = (beside != block) & (beside >= 0) & (beside < folds.count)
    first = turn if len(rows) < folds.count else 0
    folds.of_row[rows] = (block + first) % folds.count
    folds.also_barred[rows] = np.where(has_neighbour, (beside + first) % folds.count, -1)


def _method(dataset: Dataset, count: int, lonely: NDArray[np.intp]) -> str:
    if not dataset.is_series:
        are_grouped = len(np.unique(dataset.groups)) < len(dataset.groups)
        return f"{count} folds of independent rows" + "; those measured together share a fold" * are_grouped
    blocks = "contiguous blocks with a gap, which flatters a model"
    if len(lonely) == len(dataset.classes):
        return f"{count} folds of {blocks}: each class has only one recording"
    if len(lonely):
        names = ", ".join(dataset.classes[label] for label in lonely[:5]) + ", ..." * (len(lonely) > 5)
        which = f"{counted(len(lonely), 'class')} with only one recording ({names})"
        return f"{count} folds of whole recordings; for {which}, {blocks}"
    return f"{count} folds of whole recordings"
