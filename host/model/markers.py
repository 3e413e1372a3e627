"""Finding the value that a converter gives in place of a reading when it is out of range."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import UNLABELLED
from fuzzynose.model.scales import WILD_SHARE

_JUMP = 10  # times a class's highest other reading
_TELLING = 0.5  # a value that one class has in this much more of its rows than another is a sign of the class
_MOST_SILENCED = 0.5  # of the rows


def find_markers(values: NDArray[np.float64], labels: NDArray[np.int16]) -> dict[int, float]:
    """Each marker, by its column. A row with one is a fault, whatever its other inputs read.

    So there are none where that would silence most rows although they have other inputs to go by.
    """
    found = {index: _marker(column, labels) for index, column in enumerate(values.T)}
    markers = {index: marker for index, marker in found.items() if marker is not None}
    marked = (values[:, list(markers)] == list(markers.values())).sum(axis=1)
    return markers if ((marked > 0) & (marked < values.shape[1])).mean() <= _MOST_SILENCED else {}


def _marker(values: NDArray[np.float64], labels: NDArray[np.int16]) -> float | None:
    """The highest value, if it recurs exactly, lies far above a class that has it, and tells no class."""
    given = np.isfinite(values) & (labels != UNLABELLED)
    top = float(values.max(initial=0, where=given))
    is_top = given & (values == top)
    classes, count = np.unique(labels[is_top]), np.count_nonzero(is_top)
    if len(classes) < 2 and count <= max(WILD_SHARE * len(values), 1):
        return None  # a stray, which its scale will clamp
    rows = np.bincount(labels[given])
    shares = np.bincount(labels[is_top], minlength=len(rows))[rows > 0] / rows[rows > 0]
    if shares.max() == 1 or np.ptp(shares) > _TELLING:
        return None
    others = given & ~is_top
    highest = (values.max(initial=0, where=others & (labels == label)) for label in classes)
    return top if any(0 < each < top / _JUMP for each in highest) else None
