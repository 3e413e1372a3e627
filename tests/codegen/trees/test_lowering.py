import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fuzzynose import FGDTClassifier, FuzzyForestClassifier
from fuzzynose.codegen.integers import FAILED, INT16_MAX, Scale
from fuzzynose.errors import InputError

SCALES = [
    Scale(),
    Scale(per_unit=100),
    Scale(per_unit=3e6, offset=0.001),
    Scale(per_unit=0.07, offset=460_000),
    Scale(per_unit=977.3, offset=1e7),  # float32 cannot tell these values apart
]
ESTIMATORS = [FGDTClassifier(40, random_state=0), FuzzyForestClassifier(4, 30, bands=True, random_state=0)]


def smells(rng, scales, spread):
    """Values between the integers, and classes that lie in bands."""
    positions = rng.normal(size=(400, len(scales)))
    labels = (np.abs(positions[:, 0]) < 0.6) + (positions[:, -1] + rng.normal(size=400) > 0.5) * 1
    return np.column_stack([scale.decode(spread * positions[:, i]) for i, scale in enumerate(scales)]), labels


def decoded(scales, rows):
    return np.column_stack([scale.decode(rows[:, index]) for index, scale in enumerate(scales)])


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("spread", [0.7, 300, 20_000], ids=["coarse", "fine", "saturated"])
def test_one_feature_agrees_on_every_integer(estimator, scale, spread):
    estimator.fit(*smells(np.random.default_rng(0), [scale], spread))
    rows = np.arange(FAILED, INT16_MAX + 1, dtype=np.int16)[:, None]
    trees = estimator.lower([scale])
    assert trees.split_count > 0
    assert_array_equal(trees.classify(rows), estimator.predict(scale.decode(rows)))


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("seed", range(5))
def test_many_features_agree_at_every_threshold_and_at_random(estimator, seed):
    rng = np.random.default_rng(seed)
    trees = estimator.fit(*smells(rng, SCALES, 10)).lower(SCALES)
    rows = np.concatenate([trees.edge_cases(rng), rng.integers(-40, 40, (20_000, 5), dtype=np.int16)])
    rows = np.maximum(rows, FAILED)
    shares = estimator.predict_proba(decoded(SCALES, rows))
    assert any(split.is_band for tree in trees.trees for split in tree.splits)
    assert_array_equal(trees.score(rows)[1], np.rint(shares * len(trees.trees)) * trees.vote_score)


@pytest.mark.parametrize("spread", [1, 30, 8000])
def test_memberships_are_within_two_steps_of_floating_point(spread):
    values, labels = smells(np.random.default_rng(0), [Scale()] * 3, spread)
    values = np.rint(values) * [1, 1, 0]
    values[0, 1] = 30_000
    estimator = FGDTClassifier(2).fit(values, labels)
    rows = np.repeat(np.arange(FAILED, INT16_MAX + 1, dtype=np.int16)[:, None], 3, axis=1)
    memberships = estimator.lower([Scale()] * 3).granulate(rows)
    assert np.abs(memberships - 255 * estimator.granulator_.transform(rows)).max() < 2


def test_a_split_that_cannot_change_the_vote_is_dropped():
    estimator = FGDTClassifier(2).fit([[0], [0], [0], [1], [1], [1]], [0, 0, 0, 0, 0, 1])
    assert estimator.n_leaves_ == 2
    assert estimator.lower([Scale()]).split_count == 0


def test_a_chain_of_splits_on_one_feature_is_halved_instead():
    rows, labels = np.arange(1024, dtype=np.int16)[:, None], np.arange(1024) % 2
    trees = FGDTClassifier(bands=False).fit(rows, labels).lower([Scale()])
    assert sum(trees.trees[0].shares) == 10
    assert_array_equal(trees.classify(rows), labels)


def test_classes_are_numbered_as_in_the_estimator():
    estimator = FGDTClassifier().fit([[1], [2], [3]], [7, 3, 10])
    assert estimator.lower([Scale()]).classify(np.int16([[1], [2], [3]])).tolist() == [1, 0, 2]


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize(
    ("estimator", "shape", "what"),
    [
        (FuzzyForestClassifier(256), (2, 1), "256 trees"),
        (FGDTClassifier(2), (256, 1), "256 classes"),
        (FGDTClassifier(2), (2, 257), "257 features"),
    ],
)
def test_what_a_byte_cannot_count_is_refused(estimator, shape, what):
    estimator.fit(np.random.default_rng(0).random(shape), range(shape[0]))
    with pytest.raises(InputError, match=what):
        estimator.lower([Scale()] * shape[1])
