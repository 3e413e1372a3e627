import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from fuzzynose import LAMDAClassifier
from fuzzynose.errors import InputError

FLOWERS, SPECIES = load_iris(return_X_y=True)
NUMERIC = ["binomial", "gaussian", "crisp", "triangular"]


@parametrize_with_checks([LAMDAClassifier(), LAMDAClassifier("gaussian", "probabilistic", max_features=2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_in_a_pipeline_and_a_grid_search():
    grid = {"lamdaclassifier__adequacy": NUMERIC, "lamdaclassifier__exigency": [0.5, 1]}
    search = GridSearchCV(make_pipeline(StandardScaler(), LAMDAClassifier()), grid, cv=3, error_score="raise")
    assert search.fit(FLOWERS, SPECIES).best_score_ > 0.93


def test_values_are_normalised_by_the_training_range_and_clipped():
    estimator = LAMDAClassifier("binomial").fit([[10], [16], [16], [20]], list("aabb"))  # rho 0.3 and 0.8
    marginals = estimator.marginal_adequacy([[12], [19], [25]])[:, :, 0]
    assert [marginals[0, 0], marginals[1, 1], marginals[2, 1]] == pytest.approx(
        [0.590885, 0.696440, 0.8], abs=1e-6
    )


def test_qualitative_shares_and_an_unseen_category():
    estimator = LAMDAClassifier().fit([["a"], ["a"], ["a"], ["b"], ["c"]], [0, 0, 0, 0, 1])
    assert estimator.marginal_adequacy([["a"], ["b"], ["new"]])[:, 0, 0].tolist() == [0.75, 0.25, 0]
    assert estimator.encode([["c"], ["new"], [None]])[:, 0] == pytest.approx([2, 3, np.nan], nan_ok=True)


def test_similarity_places_a_category_that_training_never_saw():
    similarity = {"colour": {("orange", "red"): 0.7, ("orange", "blue"): 0.1}}
    frame = pd.DataFrame({"colour": ["blue", "blue", "red", "red"]})
    estimator = LAMDAClassifier(similarity=similarity).fit(frame, ["sky", "sky", "fire", "fire"])
    orange = pd.DataFrame({"colour": ["orange"]})
    assert estimator.global_adequacy(orange)[0] == pytest.approx([0.7, 0.1])
    assert estimator.predict(orange).tolist() == ["fire"]


def test_a_data_frame_of_every_kind():
    frame = pd.DataFrame(
        {
            "size_lo": [1, 2, 7, 8.0],
            "size_hi": [3, 4, 9, 11.0],
            "shape": pd.array(["round", None, "flat", "flat"], dtype="string"),
            "grade": [3, 3, 6, 7],
            "mass": [1, np.nan, 5, 6],
        }
    )
    estimator = LAMDAClassifier("gaussian", column_adequacy={"grade": "qualitative"}).fit(frame, [7, 7, 3, 3])
    kinds = {columns: tally.adequacy for columns, tally in estimator.tallies_.items()}
    assert kinds == {(0, 1): "crisp", (2,): "qualitative", (3,): "qualitative", (4,): "gaussian"}
    assert estimator.predict(frame).tolist() == [7, 7, 3, 3]
    pair = estimator.prototypes_[0, 1]  # class 7 spans 1.5..3.5 of 1..11
    assert (pair.centres[1], pair.widths[1]) == pytest.approx((0.15, 0.1))


@pytest.mark.parametrize("adequacy", ["crisp", "triangular"])
def test_swapped_ends_are_the_same_interval(adequacy):
    ends = np.column_stack([FLOWERS[:, 2], FLOWERS[:, 2] + FLOWERS[:, 3]])
    swapped = np.where(np.arange(len(ends))[:, None] % 2, ends, ends[:, ::-1])
    one, other = (
        LAMDAClassifier(adequacy, pairs=[(0, 1)]).fit(X, SPECIES).global_adequacy(X) for X in (ends, swapped)
    )
    assert one == pytest.approx(other)


@pytest.mark.parametrize(
    ("adequacy", "setting", "half_width"),
    [
        ("triangular", {"sigma": 0.1}, 0.235482),
        ("crisp", {"confidence_interval": 0.5}, 0.25),
        ("crisp", {"sigma": [0.1]}, 0.196),
    ],
)
def test_a_given_width_is_that_of_an_interval_around_each_row(adequacy, setting, half_width):
    petals = FLOWERS[:, [2]]
    ends = np.hstack([petals - half_width, petals + half_width])
    given = LAMDAClassifier(adequacy, **setting).fit(petals, SPECIES)
    paired = LAMDAClassifier(adequacy, pairs=[(0, 1)]).fit(ends, SPECIES)
    assert given.global_adequacy(petals) == pytest.approx(paired.global_adequacy(ends), abs=1e-4)
    narrower = ends + np.array([0.1, -0.1])
    assert given.global_adequacy(petals, half_width - 0.1) == pytest.approx(
        paired.global_adequacy(narrower), abs=1e-4
    )


def test_noise_is_measured_from_row_to_row_despite_jumps_between_recordings():
    rng = np.random.default_rng(0)
    readings = np.repeat(rng.uniform(0, 20, 20), 200) + rng.normal(0, 0.3, 4000)
    estimator = LAMDAClassifier(sigma="steps").fit(readings[:, None], np.arange(4000) // 2000)
    prototypes = estimator.prototypes_[0,]
    assert prototypes.width * prototypes.span / 2.35482 == pytest.approx(0.3, rel=0.05)


def test_widened_prototypes_follow_their_class():
    X, y = [[-1], [1], [6], [14]], [0, 0, 1, 1]
    plain, wide = (
        LAMDAClassifier(sigma=0.5, widen=widen).fit(X, y).prototypes_[0,] for widen in (False, True)
    )
    assert plain.widths[0] == plain.widths[1] == plain.width
    assert wide.widths[0] * wide.span == pytest.approx(2.35482 * np.hypot(0.5, 1))
    assert wide.widths[1] == 0.5


@pytest.mark.parametrize("connective", ["minmax", "probabilistic"])
@pytest.mark.parametrize("adequacy", NUMERIC)
def test_missing_and_constant_columns_are_left_out(adequacy, connective):
    expected = (
        LAMDAClassifier(adequacy, connective).fit(FLOWERS[:, 1:], SPECIES).global_adequacy(FLOWERS[:, 1:])
    )
    padded = np.column_stack([FLOWERS, np.full(150, 7.0), np.full(150, np.nan)])
    estimator = LAMDAClassifier(adequacy, connective).fit(padded, SPECIES)
    padded[:, 0] = np.nan
    assert estimator.global_adequacy(padded) == pytest.approx(expected)


@pytest.mark.parametrize("adequacy", [*NUMERIC, "qualitative"])
def test_a_class_with_one_row_claims_that_row(adequacy):
    odd = [[4.4, 4.4, 6.8, 0.1]]
    estimator = LAMDAClassifier(adequacy).fit(np.vstack([FLOWERS, odd]), [*SPECIES, 3])
    assert estimator.predict(odd).tolist() == [3]
    assert estimator.score(FLOWERS, SPECIES) > 0.85


def test_the_limit_marks_what_no_class_fits():
    estimator = LAMDAClassifier("gaussian", limit=0.2).fit(FLOWERS, SPECIES)
    assert estimator.unclassifiable([FLOWERS[0], [4.3, 4.4, 6.9, 0.1]]).tolist() == [False, True]


@pytest.mark.parametrize("adequacy", [*NUMERIC, "qualitative"])
def test_partial_fit_equals_fit_though_classes_and_ranges_arrive_late(adequacy):
    names = np.array(["z", "m", "a"])[SPECIES]
    estimator = LAMDAClassifier(adequacy, widen=True)
    for part in np.array_split(np.arange(150), 7):
        estimator.partial_fit(FLOWERS[part], names[part])
    whole = LAMDAClassifier(adequacy, widen=True).fit(FLOWERS, names)
    assert estimator.classes_.tolist() == ["a", "m", "z"]
    assert estimator.global_adequacy(FLOWERS) == pytest.approx(whole.global_adequacy(FLOWERS))


def test_a_class_that_is_only_announced_is_never_predicted():
    estimator = LAMDAClassifier().partial_fit(FLOWERS[:100], SPECIES[:100], classes=[0, 1, 2])
    assert set(estimator.predict(FLOWERS)) == {0, 1}


def test_membas_ranks_and_drops_features():
    X = np.column_stack([np.random.default_rng(0).random(150), FLOWERS])
    weights = LAMDAClassifier().fit(X, SPECIES).membas(X, SPECIES)
    assert np.linalg.norm(weights) == pytest.approx(1)
    assert weights.argmin() == 0
    for setting in {"max_features": 2}, {"min_weight": 0.4}:
        assert list(LAMDAClassifier(**setting).fit(X, SPECIES).prototypes_) == [(3,), (4,)]


def test_memory_does_not_grow_with_rows_times_classes_times_features():
    X, y = np.random.default_rng(0).random((20_000, 20)), np.arange(20_000) % 50
    tracemalloc.start()
    LAMDAClassifier("binomial").fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.size * 50 / 8


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"adequacy": "cubic"}, "adequacy: is 'cubic'"),
        ({"adequacy": ["crisp"]}, "one for each of 4 columns"),
        ({"connective": "mean"}, "connective"),
        ({"exigency": 1.5}, "exigency: is 1.5"),
        ({"sigma": -1}, "sigma: is -1"),
        ({"sigma": {"R9": 1}}, "no column 'R9'"),
        ({"pairs": [(0, 1), (1, 2)]}, "no column twice"),
        ({"max_features": 0}, "max_features"),
        ({"similarity": {0: {(1, 2): 0.5}}}, "has no categories"),
        ({"adequacy": "qualitative", "similarity": {0: {(1, 2): 0.5, (2, 1): 0.6}}}, "same both ways"),
    ],
)
def test_bad_parameters_are_named(setting, message):
    with pytest.raises(InputError, match=message):
        LAMDAClassifier(**setting).fit(FLOWERS, SPECIES)


def test_text_among_numbers_is_refused():
    with pytest.raises(InputError, match=r"column 0.*'oops'"):
        LAMDAClassifier().fit([[1.0], ["oops"], [3.0]], [0, 0, 1])


def test_values_whose_squares_overflow_are_refused():
    with pytest.raises(InputError, match="too large"):
        LAMDAClassifier().fit([[1.0], [-3e300]], [0, 1])


@pytest.mark.parametrize("dtype", ["category", "string", object])
def test_words_beside_booleans_and_nullable_integers(dtype):
    frame = pd.DataFrame({"shape": pd.Series(["round", "round", "flat", "flat"], dtype=dtype)})
    frame = frame.assign(lid=[True, False, True, False], count=pd.array([1, None, 1, 2], dtype="Int64"))
    estimator = LAMDAClassifier().fit(frame, [0, 0, 1, 1])
    assert estimator.categories_ == {0: ("flat", "round")}
    assert estimator.predict(frame).tolist() == [0, 0, 1, 1]
