import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from fuzzynose import LAMDAClusterer

ROWS = np.array([[0.1, 0.2], [0.2, 0.1], [0.9, 0.8], [0.8, 1]])
_ORDER_MATTERS = {
    "check_sample_weight_equivalence_on_dense_data": "it shuffles rows, which are taken in order"
}


@parametrize_with_checks([LAMDAClusterer()], expected_failed_checks=lambda _: _ORDER_MATTERS)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_clusters_open_halfway_from_the_non_informative_class():
    clusterer = LAMDAClusterer(bounds=(0, 1)).fit(ROWS)
    assert clusterer.labels_.tolist() == [0, 0, 1, 1]
    assert clusterer.cluster_centers_.ravel() == pytest.approx(
        [0.266667, 0.266667, 0.733333, 0.766667], abs=1e-6
    )
    assert clusterer.predict([[0, 0], [1, 1], [0, 1]]).tolist() == [0, 1, -1]


def test_a_tie_opens_a_cluster_until_there_is_no_room():
    middle = np.full((4, 2), 0.5)
    assert LAMDAClusterer(bounds=(0, 1), max_clusters=3).fit_predict(middle).tolist() == [0, 1, 2, 0]


def test_partial_fit_carries_on_and_a_weight_is_a_repeat():
    parts = LAMDAClusterer(bounds=(0, 1)).partial_fit(ROWS[[0, 0, 1]]).partial_fit(ROWS[2:])
    weighted = LAMDAClusterer(bounds=(0, 1)).fit(ROWS, sample_weight=[2, 1, 1, 1])
    assert parts.cluster_centers_ == pytest.approx(weighted.cluster_centers_)


@pytest.mark.parametrize("adequacy", ["binomial", "gaussian", "crisp", "triangular"])
def test_groups_are_found_with_categories_gaps_and_a_constant(adequacy):
    rng = np.random.default_rng(0)
    groups = np.arange(90) % 3
    numbers = np.array([[0, 0], [10, 0], [10, 10]])[groups] + rng.normal(0, 0.3, (90, 2))
    X = np.column_stack([numbers, groups * 5, np.ones(90)])
    X[30, 0] = X[60] = np.nan
    clusterer = LAMDAClusterer(adequacy, qualitative=[2]).fit(X)
    assert clusterer.labels_.tolist() == np.where(np.arange(90) == 60, -1, groups).tolist()
    assert clusterer.cluster_centers_[:, 2:].tolist() == [[0, 1], [5, 1], [10, 1]]
