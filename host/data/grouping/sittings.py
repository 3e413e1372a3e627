"""Warning that each class was recorded at its own time, which no choice of folds can correct."""

from collections.abc import Sequence

import numpy as np

from fuzzynose.data.arrays import Floats, Indexes, LabelCodes, first_of_each
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.data.grouping.copies import stretch_means
from fuzzynose.data.grouping.moments import Moments
from fuzzynose.data.tally import listed

WHAT_TO_RECORD = (
    "Record the classes in turn, several times and on several days: `fuzzynose record A B C --repeat 3`."
)
ORDER_UNKNOWN = (
    "Nothing says when these recordings were made. If the classes were recorded one after another, "
    "the accuracy is too optimistic."
)
_MAY_BE_DRIFT = (
    "The accuracy may come from drift and not from smell, and no split of this data can tell. "
    + WHAT_TO_RECORD
)
_BETWEEN_SHARE = 0.4  # of the stretches; a class with more, such as clean air, comes between the others
_IN_BLOCKS = 0.55  # how often a stretch has the previous one's class, from chance (0) to always (1)
_DRIFTING = 0.75  # the distance between successive recordings of a class, over that between any two
_SLOPED = 7  # the least square of a slope over its standard error
_CONTINUES = 0.65  # the distance from a class's last recording to another's first, over that of their means


def sitting_caution(dataset: Dataset, moments: Moments | None) -> str:
    """The caution for a time series, or "". `moments` has a key for each recording."""
    if len(dataset.classes) < 2:
        return ""
    smells, keys = _stretches(dataset, moments)
    if moments is not None and (blocks := _in_blocks(smells, keys, dataset.classes)):
        return f"{moments.source} alone predicts the class: {blocks}. {_MAY_BE_DRIFT}"
    if len(once := np.flatnonzero(np.bincount(smells) == 1)):
        which = _which(once, dataset.classes)
        return f"Time alone may predict the class: {which} only one recording. {_MAY_BE_DRIFT}"
    if moments is not None:
        return ""
    originals = first_of_each(dataset.groups)
    return _drift_caution(stretch_means(dataset.values, dataset.firsts)[originals], dataset.smells[originals])


def table_caution(dataset: Dataset, clock: Moments | None, lonely: Indexes) -> str:
    """The caution for a table, or "". `lonely` lists the classes that have only one file or id."""
    if len(dataset.classes) < 2:
        return ""
    rows = np.sort(first_of_each(dataset.groups))
    labels = dataset.labels[rows := rows[dataset.labels[rows] != UNLABELLED]]
    if clock and (blocks := _in_blocks(labels, clock.keys[rows], dataset.classes)):
        return f"{clock.source} alone predicts the class: {blocks}. {_MAY_BE_DRIFT}"
    if len(lonely) and dataset.recipe.label_from != "column":
        return (
            f"Time alone may predict the class: {_which(lonely, dataset.classes)} only one file. If that is "
            f"one session, the accuracy may come from drift and not from smell. {WHAT_TO_RECORD}"
        )
    is_sorted = np.count_nonzero(np.diff(labels)) < len(dataset.classes)
    return _drift_caution(dataset.values[rows], labels) if is_sorted and not clock else ""


def _stretches(dataset: Dataset, moments: Moments | None) -> tuple[LabelCodes, Floats]:
    """The class and the time of each stretch of one label, except in copies."""
    segments = np.cumsum(dataset.starts)
    is_original = np.isin(segments, segments[dataset.firsts[first_of_each(dataset.groups)]])
    rows = np.flatnonzero(is_original & (dataset.labels != UNLABELLED))
    recordings, labels = dataset.recordings[rows], dataset.labels[rows]
    is_first = (np.diff(recordings, prepend=-1) != 0) | (np.diff(labels, prepend=-1) != 0)
    keys = np.full(len(dataset.groups), np.nan) if moments is None else moments.keys
    return labels[is_first], keys[recordings[is_first]]


def _in_blocks(smells: LabelCodes, keys: Floats, classes: Sequence[str]) -> str:
    """A description of how the classes form blocks in time; "" if they do not."""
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
    if 2 * len(once) <= len(classes):  # in shuffled rounds, a class may well end one and begin the next
        once = once[np.bincount(smells)[once] != 2]
    if len(once) and is_new[1:].any():
        return f"{_which(once, classes)} only one block of time"
    chance = np.square(np.bincount(smells) / len(smells)).sum()
    if chance < 1 and (~is_new[1:]).mean() - chance > _IN_BLOCKS * (1 - chance):
        return "the recordings of a class mostly come one after another"
    return ""


def _which(labels: Indexes, classes: Sequence[str]) -> str:
    if len(labels) == len(classes):
        return "each class has"
    return f"{listed((classes[label] for label in labels), 5)} {'each have' if len(labels) > 1 else 'has'}"


def _drift_caution(levels: Floats, labels: LabelCodes) -> str:
    """A caution if the rows of `levels`, in order, drift along one path from class to class."""
    levels = levels[:, (np.abs(levels) < 1e100).all(axis=0)]
    paths = [path for label in np.unique(labels[labels >= 0]) if len(path := levels[labels == label]) > 2]
    if len(paths) < 2:
        return ""
    spread = np.concatenate([path - path.mean(axis=0) for path in paths]).std(axis=0)
    paths = [path[:, spread > 1e-30] / spread[spread > 1e-30] for path in paths]
    if not paths[0].size or not (_is_random_walk(paths) or _is_one_slope(paths)):
        return ""
    return (
        "The order alone seems to predict the class: the readings drift within each class, and on into "
        f"the next. {_MAY_BE_DRIFT}"
    )


def _is_random_walk(paths: Sequence[Floats]) -> bool:
    """Whether each point is near the one before, and a path's last near another's first."""
    onward = sum(np.square(np.diff(path, axis=0)).sum() for path in paths)
    any_two = sum(2 * np.square(path - path.mean(axis=0)).sum() for path in paths)
    firsts, lasts, means = np.array([(path[0], path[-1], path.mean(axis=0)) for path in paths]).swapaxes(0, 1)
    gaps, apart = (np.linalg.norm(a[:, None] - b, axis=2) for a, b in ((lasts, firsts), (means, means)))
    continued = np.count_nonzero((gaps < _CONTINUES * apart).any(axis=1))
    most = min(_DRIFTING, 1 - 1.2 / np.sqrt(sum(map(len, paths)) - len(paths)))  # few may line up by chance
    return bool(onward < most * any_two and 2 * continued >= len(paths) - 1)


def _is_one_slope(paths: Sequence[Floats]) -> bool:
    """Whether the paths share a slope, along which each lies about where the one before would end."""
    turns = np.concatenate([np.arange(len(path)) - (len(path) - 1) / 2 for path in paths])
    centred = np.concatenate([path - path.mean(axis=0) for path in paths])
    slope = turns @ centred / (turns @ turns)
    noise = np.square(centred - np.outer(turns, slope)).sum(axis=0) / (len(turns) - len(paths) - 1) + 1e-9
    scores = slope**2 * (turns @ turns) / noise
    weights = slope / noise * (scores > _SLOPED / 2)
    if scores.max() < _SLOPED + 2 * np.log(len(scores)):
        return False
    places = np.array([path.mean(axis=0) @ weights for path in paths]) / (slope @ weights)  # in turns
    lengths = np.array([len(path) for path in paths])[np.argsort(places)]
    spacing = np.diff(np.sort(places)) / ((lengths[1:] + lengths[:-1]) / 2)
    return bool(np.mean((spacing > 0.45) & (spacing < 1.9)) > 0.7)
