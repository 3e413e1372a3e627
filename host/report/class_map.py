"""The rows on the first two principal components of the model's features."""

from dataclasses import dataclass

import numpy as np

from fuzzynose.data.dataset import UNLABELLED
from fuzzynose.report.drawing import Ruler
from fuzzynose.report.verdicts import Verdicts

_MOST_POINTS = 2000


@dataclass(frozen=True)
class ClassMap:
    across: Ruler
    up: Ruler
    variance: list[float]  # the share along each axis
    points: list[tuple[float, float, int, bool]]  # x, y, class, and whether the model is wrong there


def draw_map(verdicts: Verdicts) -> ClassMap | None:
    """Rows without a label take their nearest class. None if there is nothing to draw."""
    rows = verdicts.sample[:_MOST_POINTS]
    if len(rows) < 2:
        return None
    features = np.ma.masked_invalid(verdicts.features[:_MOST_POINTS])
    features /= np.abs(features).max(axis=0)  # so that their squares stay finite
    standard = np.pad(np.ma.filled(features.anom(axis=0) / features.std(axis=0), 0), ((0, 0), (0, 1)))
    _, sizes, axes = np.linalg.svd(standard, full_matrices=False)
    axes = axes[:2] * np.where(axes[:2].sum(axis=1, keepdims=True) < 0, -1, 1)  # the signs are arbitrary
    xs, ys = axes @ standard.T
    across = Ruler.around(np.quantile(xs, (0.002, 0.998)), 44, 510)
    up = Ruler.around(np.quantile(ys, (0.002, 0.998)), 330, 8)
    nearest = verdicts.nearest[rows]
    classes = np.where(verdicts.truth[rows] == UNLABELLED, nearest, verdicts.truth[rows])
    columns = across(xs), up(ys), classes, classes != nearest
    variance = sizes[:2] ** 2 / max((sizes**2).sum(), 1e-12)
    return ClassMap(across, up, variance.tolist(), list(zip(*(c.tolist() for c in columns), strict=True)))
