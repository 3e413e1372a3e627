"""Noticing that each class was recorded at a time of its own, which no choice of folds can mend."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import UNLABELLED, Dataset, groups_in_class
from fuzzynose.data.grouping.clumps import connected
from fuzzynose.data.grouping.copies import links_of_equal, stretch_means
from fuzzynose.data.grouping.moments import Moments
from fuzzynose.data.table import Codes
from fuzzynose.data.tally import listed

WHAT_TO_RECORD = (
    "Record the classes in turn, several times and on several days: `fuzzynose record A B C --repeat 3`."
)
_MAY_BE_DRIFT = "The accuracy may come from drift and not from smell, and no split of this data can tell."
_BETWEEN_SHARE = 0.4  # of the stretches; a class with more, such as clean air, comes between the others
_IN_BLOCKS = 0.55  # of the way from chance to always, that a stretch has the class of the one before
_DRIFTING = 0.75  # the distance between successive recordings of a class, over that between any two
_RUNS_ON = 0.65  # the distance from a class's last recording to another's first, over that of their means


def sitting_cautions(dataset: Dataset, moments: Moments | None) -> Iterator[str]:
    """`moments` has a key for each recording. At most one caution is given."""
    if len(dataset.classes) < 2:
        return
    smells, keys = _stretches(dataset, moments)
    once = np.flatnonzero(np.bincount(smells) == 1)
    if moments is not None and (blocks := _in_blocks(smells, keys, dataset.classes)):
        yield f"{moments.source} alone predicts the class: {blocks}. {_MAY_BE_DRIFT} {WHAT_TO_RECORD}"
    elif len(once):
        yield (
            f"Time alone may predict the class: {_which(once, dataset.classes)} only one recording. "
            f"{_MAY_BE_DRIFT} {WHAT_TO_RECORD}"
        )
    elif moments is None and dataset.is_series and _drifts_through_classes(dataset):
        yield (
            "The order alone seems to predict the class: the readings drift from each recording to the next, "
            f"and on into the next class. {_MAY_BE_DRIFT} {WHAT_TO_RECORD}"
        )


def table_cautions(dataset: Dataset, clock: Moments | None, pieces: Codes) -> Iterator[str]:
    """`pieces` gives each row's file or id. At most one caution is given."""
    rows = np.unique(dataset.groups, return_index=True)[1]
    rows = rows[dataset.labels[rows] != UNLABELLED]
    blocks = clock and _in_blocks(dataset.labels[rows], clock.keys[rows], dataset.classes)
    linked = connected(len(pieces), links_of_equal(pieces), links_of_equal(dataset.groups))
    once = np.flatnonzero(groups_in_class(linked, dataset.labels) == 1)
    if clock and blocks:
        yield f"{clock.source} alone predicts the class: {blocks}. {_MAY_BE_DRIFT} {WHAT_TO_RECORD}"
    elif len(once) and pieces.any() and dataset.recipe.label_from != "column" and len(dataset.classes) > 1:
        yield (
            f"Time alone may predict the class: {_which(once, dataset.classes)} only one file. If that is "
            f"one sitting, the accuracy may come from drift and not from smell. {WHAT_TO_RECORD}"
        )


def _stretches(dataset: Dataset, moments: Moments | None) -> tuple[NDArray[np.int16], NDArray[np.float64]]:
    """The class and the moment of each stretch of one label, less those of copies."""
    ends = np.append(np.flatnonzero(dataset.starts)[1:], len(dataset.labels))
    originals = dataset.firsts[np.unique(dataset.groups, return_index=True)[1]]
    is_original = np.isin(np.flatnonzero(dataset.starts), originals)
    rows = np.flatnonzero(np.repeat(is_original, np.diff(ends, prepend=0)) & (dataset.labels != UNLABELLED))
    recordings, labels = dataset.recordings[rows], dataset.labels[rows]
    is_first = (np.diff(recordings, prepend=-1) != 0) | (np.diff(labels, prepend=-1) != 0)
    keys = np.full(len(dataset.groups), np.nan) if moments is None else moments.keys
    return labels[is_first], keys[recordings[is_first]]


def _in_blocks(smells: NDArray[np.int16], keys: NDArray[np.float64], classes: Sequence[str]) -> str:
    """How the classes lie in time, if in blocks; else ""."""
    undated = np.unique(smells[np.isnan(keys)])
    order = np.argsort(keys, kind="stable")[: np.count_nonzero(~np.isnan(keys))]
    if not len(smells := smells[order]):
        return ""
    commonest = np.bincount(smells).argmax()
    is_between = smells == commonest
    comes_between = np.count_nonzero(np.diff(is_between)) >= _BETWEEN_SHARE * 2 * (len(smells) - 1)
    smells = smells[~is_between] if comes_between and len(np.unique(smells)) > 2 else smells
    is_new = np.diff(smells, prepend=-1) != 0
    once = np.setdiff1d(np.flatnonzero(np.bincount(smells[is_new]) == 1), undated)
    if len(once) and is_new[1:].any():
        return f"{_which(once, classes)} only one stretch of time"
    chance = np.square(np.bincount(smells) / len(smells)).sum()
    if chance < 1 and (~is_new[1:]).mean() - chance > _IN_BLOCKS * (1 - chance):
        return "the recordings of a class mostly come one after another"
    return ""


def _which(labels: NDArray[np.intp], classes: Sequence[str]) -> str:
    if len(labels) == len(classes):
        return "each class has"
    return f"{listed((classes[label] for label in labels), 5)} {'each have' if len(labels) > 1 else 'has'}"


def _drifts_through_classes(dataset: Dataset) -> bool:
    """Whether the recordings, in the order of their names, lie along one path from class to class."""
    originals = np.unique(dataset.groups, return_index=True)[1]
    levels, smells = stretch_means(dataset.values, dataset.firsts)[originals], dataset.smells[originals]
    levels = levels[:, ~np.isnan(levels).any(axis=0)]
    paths = [path for label in np.unique(smells[smells >= 0]) if len(path := levels[smells == label]) > 2]
    if len(paths) < 2:
        return False
    spread = np.concatenate([path - path.mean(axis=0) for path in paths]).std(axis=0)
    paths = [path[:, spread > 0] / spread[spread > 0] for path in paths]
    onward = sum(np.square(np.diff(path, axis=0)).sum() for path in paths)
    any_two = sum(2 * np.square(path - path.mean(axis=0)).sum() for path in paths)
    firsts, lasts, means = (
        np.array(each) for each in zip(*((p[0], p[-1], p.mean(axis=0)) for p in paths), strict=True)
    )
    gaps, apart = (np.linalg.norm(a[:, None] - b, axis=2) for a, b in ((lasts, firsts), (means, means)))
    runs_on = np.count_nonzero((gaps < _RUNS_ON * apart).any(axis=1))
    most = min(_DRIFTING, 1 - 1.2 / np.sqrt(sum(map(len, paths)) - len(paths)))  # few may line up by chance
    return bool(onward < most * any_two and 2 * runs_on >= len(paths) - 1)
