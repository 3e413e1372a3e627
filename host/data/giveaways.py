"""Tests for columns that leak the class: settings, ids, and copies or sources of the label."""

import numpy as np

from fuzzynose.data.arrays import Floats, LabelCodes, Mask
from fuzzynose.data.counters import numbers_evenly

_LEAST_ROWS = 30  # in fewer, an input may match the label by chance or by design
_LEAST_IDS = 8
_LONG_RUN = 8
_FEW_LEVELS = 6  # in a class; so few distinct values are set points, and have no tails
_CROWDED = 1.7  # a ratio of widths; below it, values are as dense at the boundaries as mid-class
_GAP = 1.05  # the widest gap between classes that touch, over the widest gap within a class
BINNED, MAY_BE_BINNED = "the label was binned from it", "the label may be binned from it"


def is_constant_within(numbers: Floats, is_within: Mask) -> bool:
    """Whether it changes, but never where `is_within` is True, which is on most steps."""
    steps = np.diff(numbers)
    is_change = (steps != 0) & ~np.isnan(steps)
    return bool(is_within.mean() > 0.6 and is_change.any() and not (is_change & is_within).any())


def is_id(numbers: Floats, labels: LabelCodes, is_text: bool, is_in_runs: bool) -> bool:
    """Whether it is an id: of a jar or a run, say, each of which has several rows."""
    classes, is_change = int(labels.max()) + 1, np.diff(numbers) != 0
    if len(numbers) < _LEAST_ROWS or classes < 2 or not (numbers == np.rint(numbers)).all():
        return False
    values, codes = np.unique(numbers, return_inverse=True)
    of_value = np.empty(len(values), labels.dtype)
    of_value[codes] = labels
    if (of_value[codes] == labels).all() and max(2 * classes, _LEAST_IDS) <= len(values) <= len(numbers) / 2:
        # A sensor that separates the classes has each in a range of its own.
        are_mixed = np.count_nonzero(np.diff(of_value)) >= max(len(values) / 3, classes + 1)
        if is_text or are_mixed or numbers_evenly(numbers) > 1:
            return True
    firsts = np.flatnonzero(np.append(True, is_change))
    lengths, steps = np.diff(firsts, append=len(numbers)), np.diff(numbers[firsts])
    if len(firsts) < 2 * classes or np.quantile(lengths, 0.1) < max(np.median(lengths) / 3, 2):
        return False
    if np.isin(numbers[0], (0, 1)) and (steps == 1).all() and is_in_runs:
        return bool(np.median(lengths) >= _LONG_RUN)
    is_numbering = (steps > 0).all() or values[-1] - values[0] < 3 * len(firsts)
    pairs = set(zip(numbers[firsts], labels[firsts], strict=True))
    return bool(is_numbering and len(pairs) == len(firsts) and is_change[np.diff(labels) != 0].all())


def duplicates_label(numbers: Floats, labels: LabelCodes, classes: tuple[str, ...], is_text: bool) -> bool:
    """Whether it maps one to one to the label, and one of the two numbers the classes from 0 or 1."""
    numbers, labels = numbers[labels >= 0], labels[labels >= 0]
    of_class = np.full(len(classes), np.nan)
    of_class[labels] = numbers
    if len(labels) < _LEAST_ROWS or (of_class[labels] != numbers).any():
        return False
    sides = [set(classes), set() if is_text else {f"{number:g}" for number in of_class}]
    numberings = [{str(first + number) for number in range(len(classes))} for first in (0, 1)]
    return len(set(of_class)) == len(classes) > 1 and any(side in numberings for side in sides)


def binning(numbers: Floats, labels: LabelCodes, is_within: Mask) -> str:
    """BINNED if the classes are adjoining ranges of it, MAY_BE_BINNED if they nearly adjoin, or "".

    A sensor that separates the classes leaves a gap between them, or at least has few values there.
    """
    is_known = (labels >= 0) & ~np.isnan(numbers)
    known, of_known = numbers[is_known], labels[is_known]
    if len(known) < _LEAST_ROWS // 2:
        return ""
    lows, highs = np.full(of_known.max() + 1, np.inf), np.full(of_known.max() + 1, -np.inf)
    np.minimum.at(lows, of_known, known)
    np.maximum.at(highs, of_known, known)
    rising = np.argsort(lows)[: np.count_nonzero(lows < np.inf)]
    gaps, widths = lows[rising[1:]] - highs[rising[:-1]], (highs - lows)[rising]
    if not len(gaps) or (gaps < 0).any() or not widths.all():
        return ""
    by_class = [np.sort(known[of_known == label]) for label in rising]
    widest = np.array([np.diff(each).max() for each in by_class])
    gap = (gaps / np.maximum(widest[1:], widest[:-1])).max()
    first, third = np.array([np.quantile(each, (0.25, 0.75)) for each in by_class]).T
    middles, cuts = np.sqrt(np.maximum(third - first, widths / 20)), first[1:] - third[:-1]
    thinning = np.median(cuts / middles[1:] / middles[:-1])
    are_levels = all(np.count_nonzero(np.diff(each)) < min(_FEW_LEVELS, len(each) / 3) for each in by_class)
    is_crowded = gap <= _GAP and (are_levels or thinning < _CROWDED)
    if gap >= 2 * _GAP:
        return ""
    is_step = is_within & is_known[1:] & is_known[:-1]
    if len(known) >= _LEAST_ROWS and (is_crowded or _is_continuous(numbers, labels, is_step, widths)):
        return BINNED
    return MAY_BE_BINNED if thinning < 2 * _CROWDED else ""


def _is_continuous(numbers: Floats, labels: LabelCodes, is_step: Mask, widths: Floats) -> bool:
    """Whether it moves smoothly, also where the label changes: a sensor would jump there."""
    steps, is_change = np.abs(np.diff(numbers)), np.diff(labels) != 0
    across, along = steps[is_step & is_change], steps[is_step & ~is_change]
    if len(across) < 2 * len(widths) or len(along) < 2 * len(across):
        return False
    return bool(np.median(along) < widths.mean() / 5 and np.mean(across <= 1.5 * along.max()) > 0.9)
