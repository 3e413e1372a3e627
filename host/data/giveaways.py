"""Telling a column that gives away the class, without smelling anything, from a sensor."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.counters import numbers_evenly
from fuzzynose.data.table import Floats

Labels = NDArray[np.int16]

_LEAST_ROWS = 30  # in fewer, an input may match the label by chance or by design
_LEAST_IDS = 8
_LONG_RUN = 8
_FEW_LEVELS = 6  # in a class; such levels were chosen, and have no tails to thin out
_CROWDED = 1.7  # the ratio of widths under which a boundary is as crowded as the classes' middles
_WIDEST_GAP = 1.5  # times the widest within a class


def stands_still(numbers: Floats, is_within: NDArray[np.bool_]) -> bool:
    """Whether it changes, but never where `is_within` is True, which is on most steps."""
    steps = np.diff(numbers)
    is_change = (steps != 0) & ~np.isnan(steps)
    return bool(is_within.mean() > 0.6 and is_change.any() and not (is_change & is_within).any())


def names_samples(numbers: Floats, labels: Labels, is_text: bool) -> bool:
    """Whether it is an id: of a jar or a run, say, each of which has several rows."""
    classes, is_change = int(labels.max()) + 1, np.diff(numbers) != 0
    if len(numbers) < _LEAST_ROWS or classes < 2 or not (numbers == np.rint(numbers)).all():
        return False
    if (is_text or numbers_evenly(numbers) > 1) and _belongs_to_one_class(numbers, labels):
        return max(2 * classes, _LEAST_IDS) <= len(np.unique(numbers)) <= len(numbers) / 2
    firsts = np.flatnonzero(np.append(True, is_change))
    lengths = np.diff(firsts, append=len(numbers))
    if len(firsts) < 2 * classes or np.quantile(lengths, 0.1) < max(np.median(lengths) / 3, 2):
        return False
    if np.isin(numbers[0], (0, 1)) and (np.diff(numbers[firsts]) == 1).all():
        return bool(np.median(lengths) >= _LONG_RUN)
    pairs = set(zip(numbers[firsts], labels[firsts], strict=True))
    return len(pairs) == len(firsts) and bool(is_change[np.diff(labels) != 0].all())


def recodes_label(numbers: Floats, labels: Labels, classes: tuple[str, ...], is_text: bool) -> bool:
    """Whether it pairs off with the label, and one of the two numbers the classes from 0 or 1."""
    numbers, labels = numbers[labels >= 0], labels[labels >= 0]
    of_class = np.full(len(classes), np.nan)
    of_class[labels] = numbers
    if len(labels) < _LEAST_ROWS or (of_class[labels] != numbers).any():
        return False
    sides = [set(classes), set() if is_text else {f"{number:g}" for number in of_class}]
    numberings = [{str(first + number) for number in range(len(classes))} for first in (0, 1)]
    return len(set(of_class)) == len(classes) > 1 and any(side in numberings for side in sides)


def is_binned_by_label(numbers: Floats, labels: Labels) -> bool:
    """Whether the classes are ranges of it that touch, with values as crowded at the cuts as anywhere.

    A sensor that separates the classes leaves a gap between them, or at least thins out.
    """
    is_known = (labels >= 0) & ~np.isnan(numbers)
    numbers, labels = numbers[is_known], labels[is_known]
    if len(labels) < _LEAST_ROWS:
        return False
    lows, highs = np.full(labels.max() + 1, np.inf), np.full(labels.max() + 1, -np.inf)
    np.minimum.at(lows, labels, numbers)
    np.maximum.at(highs, labels, numbers)
    rising = np.argsort(lows)[: np.count_nonzero(lows < np.inf)]
    gaps = lows[rising[1:]] - highs[rising[:-1]]
    if not len(gaps) or (gaps < 0).any():
        return False
    by_class = [np.sort(numbers[labels == label]) for label in rising]
    widest = np.array([np.diff(each).max(initial=0) for each in by_class])
    if (widest == 0).any() or (gaps > _WIDEST_GAP * np.maximum(widest[1:], widest[:-1])).any():
        return False
    if all(np.count_nonzero(np.diff(each)) < min(_FEW_LEVELS, len(each) / 3) for each in by_class):
        return True
    first, third = np.array([np.quantile(each, (0.25, 0.75)) for each in by_class]).T
    middles, cuts = np.sqrt(third - first), first[1:] - third[:-1]
    return bool(middles.all() and np.median(cuts / middles[1:] / middles[:-1]) < _CROWDED)


def _belongs_to_one_class(numbers: Floats, labels: Labels) -> bool:
    values, codes = np.unique(numbers, return_inverse=True)
    of_value = np.empty(len(values), labels.dtype)
    of_value[codes] = labels
    return bool((of_value[codes] == labels).all())
