"""For each feature, its granules over where the classes lie."""

from collections import Counter

import numpy as np

from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN
from fuzzynose.codegen.signals.operation import Quantity
from fuzzynose.codegen.trees.granules import granulate
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.report.drawing import Ruler, line
from fuzzynose.report.profiles import CURVE_HEIGHT, MOST_PROFILES, Bar, Profile, ruler_for, title_of
from fuzzynose.report.verdicts import Verdicts
from fuzzynose.text import counted


def draw_profiles(trees: Trees, quantities: list[Quantity], verdicts: Verdicts) -> list[Profile]:
    uses = Counter(feature for tree in trees.trees for feature in tree.feature)
    return [
        _granules(trees, feature, count, quantities[feature], verdicts)
        for feature, count in uses.most_common(MOST_PROFILES)
    ]


def _granules(trees: Trees, feature: int, uses: int, quantity: Quantity, verdicts: Verdicts) -> Profile:
    values, truth = verdicts.features[:, feature], verdicts.truth[verdicts.sample]
    of_class = [values[(truth == index) & ~np.isnan(values)] for index in range(len(verdicts.classes))]
    if quantity.categories:
        codes = range(len(quantity.categories))
        shares = [[float((some == code).sum() / max(len(some), 1)) for code in codes] for some in of_class]
        return Profile(quantity.name, counted(uses, "split"), categories=quantity.categories, shares=shares)
    granules, decode = trees.granules[feature], quantity.scale.decode
    steps = np.unique(np.linspace(granules.low, granules.high, 100).round().astype(np.int16))
    ruler = ruler_for(quantity, decode(steps))
    memberships = granulate([granules], steps[:, None])
    ends = [
        end for tree in trees.trees for s in tree.splits if s.feature == feature for end in (s.low, s.high)
    ]
    return Profile(
        title_of(quantity),
        counted(uses, "split"),
        ruler,
        [line(ruler(decode(steps)), Ruler(0, 255, CURVE_HEIGHT, 2)(each)) for each in memberships.T],
        np.unique(ruler(decode([end for end in ends if INT16_MIN < end < INT16_MAX])).round()).tolist(),
        [Bar(i, *np.quantile(some, (0.1, 0.5, 0.9))) for i, some in enumerate(of_class) if len(some)],
    )
