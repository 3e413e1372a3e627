import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from fuzzynose import FGDTClassifier, FuzzyForestClassifier, FuzzyGranulator
from fuzzynose.estimators.trees.nodes import LEAF, Nodes
from fuzzynose.estimators.trees.presorted import grow


def smells(rows, seed=0, noise=0.7):
    rng = np.random.default_rng(seed)
    readings = rng.normal(size=(rows, 3))
    blurred = readings + noise * rng.normal(size=readings.shape)
    return readings * [1, 20, 0.1] + [5, 300, -2], (np.abs(blurred[:, 0]) < 0.7) + 2 * (blurred[:, 1] > 0.3)


@parametrize_with_checks([FuzzyGranulator(), FGDTClassifier(), FuzzyForestClassifier(5)])
def test_scikit_learn_conformance(estimator, check):
    check(estimator)


def test_granules_follow_the_paper():
    granulator = FuzzyGranulator().fit([[0], [1], [5]])
    assert_allclose(granulator.transform([[3]]), np.exp(-np.array([[9, 1, 4]]) / (2 * 14 / 3)))


def test_a_reading_past_the_maximum_is_no_less_high():
    granulator = FuzzyGranulator().fit([[0, 7], [5, 7]])
    assert_array_equal(granulator.transform([[99, 0]]), granulator.transform([[5, 7]]))
    assert granulator.transform([[99, 0]])[0, 2:].tolist() == [1, 1, 1, 1]


def test_granules_are_named_after_a_data_frames_columns():
    frame = pd.DataFrame({"R1": [1, 2], "R2": [3, 5]})
    granules = FuzzyGranulator().set_output(transform="pandas").fit_transform(frame)
    assert list(granules) == ["R1_low", "R1_medium", "R1_high", "R2_low", "R2_medium", "R2_high"]


@pytest.mark.parametrize("estimator", [FGDTClassifier(), FuzzyForestClassifier(3, bands=True)])
def test_every_split_is_a_threshold_on_one_granule(estimator):
    readings, labels = smells(400)
    estimator.set_params(random_state=0).fit(readings, labels)
    memberships, table = estimator.granulator_.transform(readings), estimator.axes_.project(readings)
    for tree in estimator.trees_:
        for node in tree.splits:
            axis = tree.axis[node]
            granule = memberships[:, 3 * estimator.axes_.feature[axis] + int(estimator.axes_.is_band[axis])]
            goes_left = table[:, axis] <= tree.threshold[node]
            assert granule[goes_left].min() > granule[~goes_left].max()


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_entropy_cart_on_the_granules(seed):
    readings, labels = smells(500, seed)
    ours = FGDTClassifier(12).fit(readings, labels)
    memberships = FuzzyGranulator().fit_transform(readings)
    papers = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=12).fit(memberships, labels)
    leaves = ours.trees_[0].leaves(ours.axes_.project(readings))
    assert len(set(zip(leaves, papers.apply(memberships), strict=True))) == ours.n_leaves_ == 12
    assert_array_equal(ours.predict(readings), papers.predict(memberships))


@pytest.mark.parametrize("seed", range(6))
def test_a_band_is_kept_only_where_both_edges_part_rows(seed):
    readings, labels = smells(200, seed)
    fitted = FGDTClassifier(random_state=seed).fit(readings, labels)
    tree, table = fitted.trees_[0], fitted.axes_.project(readings)
    reaching = {0: np.arange(200)}
    for node in np.flatnonzero(tree.left != LEAF):
        rows, axis = reaching[node], tree.axis[node]
        goes_left = table[rows, axis] <= tree.threshold[node]
        reaching[tree.left[node]], reaching[tree.right[node]] = rows[goes_left], rows[~goes_left]
        if fitted.axes_.is_band[axis]:
            outside = readings[rows[~goes_left], fitted.axes_.feature[axis]]
            assert outside.min() < fitted.axes_.origin[axis] < outside.max()
    assert fitted.axes_.is_band[tree.axis].any()
    assert [len(reaching[node]) for node in range(len(tree.rows))] == tree.rows.tolist()
    assert fitted.score(readings, labels) == 1


@pytest.mark.parametrize(
    ("leaves", "depth", "min_rows", "decimals"), [(25, None, 1, 9), (None, 4, 1, 1), (None, None, 150, 9)]
)
def test_presorting_finds_scikit_learns_splits(leaves, depth, min_rows, decimals):
    readings, labels = smells(4000)
    table, weights = (
        readings.round(decimals).astype(np.float32),
        np.random.default_rng(0).uniform(0.1, 3, 4000),
    )
    theirs = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=leaves or 4000, max_depth=depth, min_samples_leaf=min_rows
    )
    expected = Nodes.of(theirs.fit(table, labels, weights))
    grown = grow(table.copy(), labels, weights, leaves, depth, min_rows)
    for field in ("axis", "threshold", "rows", "vote", "impurity"):
        assert_allclose(getattr(grown, field)[grown.splits], getattr(expected, field)[expected.splits])
    assert_array_equal(grown.leaves(table), expected.leaves(table))


def test_many_rows_give_a_pure_tree_and_weightless_rows_take_no_part():
    readings, labels = smells(30_000, noise=0.02)
    weights = np.arange(30_000) % 10 > 0
    fitted = FGDTClassifier().fit(readings, np.where(weights, labels, 9), weights)
    assert fitted.score(readings[weights], labels[weights]) == 1
    assert 9 not in fitted.predict(readings)


@pytest.mark.parametrize("values", [1e-12 * np.arange(8), 1e9 + np.arange(8), [*range(7), 4.29e9]], ids=str)
def test_neither_scale_nor_an_outlier_merges_readings(values):
    readings, labels = np.reshape(values, (8, 1)), np.arange(8) % 2
    assert FGDTClassifier().fit(readings, labels).score(readings, labels) == 1


def test_pruning_on_recordings_drops_what_only_names_a_recording():
    rng = np.random.default_rng(0)
    recordings = np.repeat(np.arange(60), 20)
    signal = np.arange(60) % 2
    labels = (signal ^ (np.arange(60) % 7 == 0))[recordings]
    readings = np.column_stack([signal, rng.random(60)])[recordings] + rng.normal(0, 1e-4, (1200, 2))
    pruned = FGDTClassifier(prune=True, random_state=0)
    assert pruned.fit(readings, labels, groups=recordings).n_leaves_ == 2
    assert pruned.fit(readings, labels, groups=np.arange(1200) % 5).n_leaves_ > 8


def test_validation_errors_are_those_of_trees_fitted_at_each_size():
    readings, labels = smells(600)
    halves = np.arange(600) % 2
    errors = FGDTClassifier(9, prune=True).fit(readings, labels, groups=halves).validation_errors_
    for leaves, error in enumerate(errors, 2):
        search = GridSearchCV(FGDTClassifier(), {"max_leaves": [leaves]}, cv=GroupKFold(2))
        assert error == pytest.approx(1 - search.fit(readings, labels, groups=halves).best_score_)
    assert len(errors) == 8


@pytest.mark.parametrize(
    "setting",
    [{"n_trees": 0}, {"max_leaves": 1}, {"max_depth": 2.5}, {"min_samples_leaf": None}, {"bands": "no"}],
)
def test_bad_parameters_are_named(setting):
    ((name, value),) = setting.items()
    with pytest.raises(ValueError, match=f"{name}: is {value!r}"):
        FuzzyForestClassifier(**setting).fit(*smells(50))


@pytest.mark.parametrize("weights", [0, -1, np.nan, np.ones(49), np.ones((50, 1))])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        FGDTClassifier().fit(*smells(50), sample_weight=weights)


def test_pruning_needs_two_recordings():
    with pytest.raises(ValueError, match="prune=False"):
        FGDTClassifier(prune=True).fit(*smells(50), groups=np.zeros(50))


def test_a_forest_works_in_a_searched_pipeline_of_data_frames():
    readings, labels = smells(400, noise=0.05)
    frame, names = pd.DataFrame(readings, columns=["R1", "R2", "idle"]), np.array(list("abcd"))[labels]
    pipeline = make_pipeline(
        StandardScaler().set_output(transform="pandas"), FuzzyForestClassifier(bands=True, random_state=0)
    )
    search = GridSearchCV(pipeline, {"fuzzyforestclassifier__max_leaves": [2, 32]}, cv=2).fit(frame, names)
    forest = search.best_estimator_[-1]
    assert (forest.max_leaves, list(forest.feature_names_in_)) == (32, list(frame))
    assert search.best_score_ > 0.75
    assert forest.feature_importances_[2] < 0.1
