"""Splitting rows so that a model is never scored on near copies of what it was fitted on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.text import counted

MAX_FOLDS = 5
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
    """Whole recordings, each class's dealt out in turn. A class with one recording is cut into blocks.

    They are dealt in the order read, so that a day's or a place's recordings tend to be held out together.
    """
    groups = np.unique(dataset.groups, return_inverse=True)[1][dataset.recordings]
    labelled = dataset.labels != UNLABELLED
    pairs = np.unique(groups[labelled] * len(dataset.classes) + dataset.labels[labelled])
    pair_groups, pair_classes = np.divmod(pairs, len(dataset.classes))
    groups_in_class = np.bincount(pair_classes, minlength=len(dataset.classes))
    lonely = np.flatnonzero(groups_in_class == 1) if dataset.is_series else np.empty(0, np.intp)

    # A recording with several labels, such as clean air and a smell, is dealt by its rarest.
    dealt_as = np.full(groups.max() + 1, UNLABELLED)
    commonest_first = np.argsort(-groups_in_class[pair_classes], kind="stable")
    dealt_as[pair_groups[commonest_first]] = pair_classes[commonest_first]
    most = int(np.bincount(dealt_as[dealt_as != UNLABELLED]).max())
    count = MAX_FOLDS if len(lonely) else min(max(most, 2), MAX_FOLDS)
    order = np.argsort(dealt_as, kind="stable")
    of_group = np.empty(len(order), np.int8)
    of_group[order] = np.arange(len(order)) % count

    folds = Folds(count, of_group[groups], np.full(len(groups), -1, np.int8), _method(dataset, count, lonely))
    for turn, label in enumerate(lonely):
        rows = np.flatnonzero(dataset.labels == label)
        for copy in np.split(rows, np.flatnonzero(np.diff(dataset.recordings[rows])) + 1):
            _cut_into_blocks(folds, copy, turn)
    return folds


def _cut_into_blocks(folds: Folds, rows: NDArray[np.intp], turn: int) -> None:
    """With too few rows for a block each, classes take turns at which folds they miss."""
    block, within = np.divmod((np.arange(len(rows)) + 0.5) / len(rows) * folds.count, 1)
    beside = block + (within > 1 - _GAP) - (within < _GAP)
    has_neighbour = (beside != block) & (beside >= 0) & (beside < folds.count)
    first = turn if len(rows) < folds.count else 0
    folds.of_row[rows] = (block + first) % folds.count
    folds.also_barred[rows] = np.where(has_neighbour, (beside + first) % folds.count, -1)


def _method(dataset: Dataset, count: int, lonely: NDArray[np.intp]) -> str:
    if not dataset.is_series:
        return f"{count} folds of independent rows"
    blocks = "contiguous blocks with a gap, which flatters a model"
    if len(lonely) == len(dataset.classes):
        return f"{count} folds of {blocks}: each class has only one recording"
    if len(lonely):
        names = ", ".join(dataset.classes[label] for label in lonely[:5]) + ", ..." * (len(lonely) > 5)
        which = f"{counted(len(lonely), 'class')} with only one recording ({names})"
        return f"{count} folds of whole recordings; for {which}, {blocks}"
    return f"{count} folds of whole recordings"
