"""LAMDA's formulas against worked values and numerical integration."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzynose.codegen.lamda import adequacy
from tests.support.lamda import INTERVAL_VECTORS, integrated_intersection


@pytest.mark.parametrize(
    ("x", "rho", "expected"), [(0.2, 0.3, 0.590885), (0.9, 0.8, 0.696440), (0, 0.5, 0.5), (0.37, 0.5, 0.5)]
)
def test_binomial(x, rho, expected):
    assert adequacy.binomial(x, rho) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("x", "expected"), [(0.2, 0.606531), (0.5, 0.135335)])
def test_gaussian(x, expected):
    assert adequacy.gaussian(x, 0.3, 0.1) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("one", "other", "common", "triangular", "crisp"), INTERVAL_VECTORS)
def test_intervals(one, other, common, triangular, crisp):
    assert adequacy.triangle_intersection(abs(one[0] - other[0]), one[1], other[1]) == pytest.approx(common)
    for first, second in (one, other), (other, one):
        assert adequacy.triangular(*first, *second) == pytest.approx(triangular, abs=1e-6)
        assert adequacy.crisp(*first, *second) == pytest.approx(crisp, abs=1e-6)


@given(distance=st.floats(0, 1), width=st.floats(0.001, 0.5), other=st.floats(0.001, 0.5))
def test_the_closed_form_is_the_integral(distance, width, other):
    for near in distance, distance * (width + other):
        closed = adequacy.triangle_intersection(near, width, other)
        assert closed == pytest.approx(integrated_intersection(near, width, other), abs=1e-5)


@given(distance=st.floats(0, 1), width=st.floats(0.001, 0.5))
def test_equal_triangles_share_one_curve(distance, width):
    t = max(1 - distance / (2 * width), 0)
    assert adequacy.triangular(0, width, distance, width) == pytest.approx(
        (t**2 / (2 - t**2) + 1 - distance) / 2
    )


def test_a_triangle_is_as_wide_as_its_gaussian_at_half_height():
    assert adequacy.gaussian(adequacy.HALF_WIDTH_PER_SIGMA["triangular"] / 2, 0, 1) == pytest.approx(0.5)


@pytest.mark.parametrize(("connective", "expected"), [("minmax", 0.42), ("probabilistic", 0.324)])
def test_connectives_leave_out_what_is_missing(connective, expected):
    marginals = np.array([[0.9, 0.6, np.nan, 0.3], [np.nan] * 4])
    assert adequacy.aggregate(marginals, connective, 0.8, ["crisp"] * 4)[0] == pytest.approx([expected, 0])


def test_products_keep_their_order_where_the_adequacies_tie():
    marginals = np.repeat([[0.4], [0.45], [0.5], [0.55], [0.6]], 200, axis=1)
    adequacies, ranks = adequacy.aggregate(marginals, "probabilistic", 0.8, ["crisp"] * 200)
    assert len(set(adequacies)) == 1
    assert (np.diff(ranks) > 0).all()


def test_membas_weights():
    assert adequacy.membas_weights(np.array([3.0, -1, 4])) == pytest.approx([0.6, 0, 0.8])
    assert adequacy.membas_weights(np.array([-1.0, 0])).tolist() == [0, 0]
