"""Finding the value that a converter gives when it is out of range. data/markers.py finds negative ones."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import UNLABELLED
from fuzzynose.model.scales import WILD_SHARE

_JUMP = 10  # times a class's highest other reading
_TELLING = 0.5  # a value whose share of rows differs by more between classes is a feature, not a marker
_MOST_SILENCED = 0.5  # of the rows


def find_markers(values: NDArray[np.float64], labels: NDArray[np.int16]) -> dict[int, float]:
    """Each marker, by its column. A row with one is a fault, whatever its other inputs read.

    None are returned if that would fault most rows although their other inputs are valid.
    """
    found = {index: _marker(column, labels) for index, column in enumerate(values.T)}
    markers = {index: marker for index, marker in found.items() if marker is not None}
    marked = (values[:, list(markers)] == list(markers.values())).sum(axis=1)
    return markers if ((marked > 0) & (marked < values.shape[1])).mean() <= _MOST_SILENCED else {}


def _marker(values: NDArray[np.float64], labels: NDArray[np.int16]) -> float | None:
    """The highest value, if it recurs exactly, is far above a class's other values and predicts no class."""
    given = np.isfinite(values) & (labels != UNLABELLED)
    top = float(values.max(initial=0, where=given))
    is_top = given & (values == top)
    classes, count = np.unique(labels[is_top]), np.count_nonzero(is_top)
    if len(classes) < 2 and count <= max(WILD_SHARE * len(values), 1):
        return None  # an outlier, which its scale will clamp
    rows = np.bincount(labels[given])
    shares = np.bincount(labels[is_top], minlength=len(rows))[rows > 0] / rows[rows > 0]
    if shares.max() == 1 or np.ptp(shares) > _TELLING:
        return None
    others = given & ~is_top
    highest = (values.max(initial=0, where=others & (labels == label)) for label in classes)
    return top if any(0 < each < top / _JUMP for each in highest) else None
