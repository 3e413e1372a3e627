"""The integer program against floating point."""

import numpy as np
import pytest

from fuzzynose import LAMDAClassifier
from fuzzynose.codegen.integers import FULL_SCORE, MISSING, Scale
from fuzzynose.errors import InputError
from tests.support.lamda import INTERVAL_VECTORS, KINDS, CLamda, decode, draw, integrated_intersection

TOLERANCE = 1 / 200


@pytest.mark.parametrize("connective", ["minmax", "probabilistic"])
@pytest.mark.parametrize("kind", [*KINDS, "mixed"])
def test_adequacies_are_within_a_two_hundredth(kind, connective):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        count = rng.choice([1, 2, 5, 30])
        estimator, model, scales, rows = draw(
            rng,
            rng.choice(KINDS, count) if kind == "mixed" else [kind] * count,
            rows=rng.choice([6, 60]),
            connective=connective,
            exigency=rng.choice([0, 0.5, 0.8, 1]),
            widen=seed % 2 == 1,
            sigma=[0, 0.01, "spread"][seed % 3],
        )
        rows = np.concatenate([rows, model.edge_cases(rng)])
        for widths in None, rng.integers(0, 400, rows.shape):
            in_units = None if widths is None else widths / [scale.per_unit for scale in scales]
            exact = estimator.global_adequacy(decode(scales, rows), in_units)
            assert np.abs(model.score(rows, half_widths=widths)[1] / FULL_SCORE - exact).max() < TOLERANCE


@pytest.mark.parametrize("exigency", [0, 0.8, 1])
@pytest.mark.parametrize("adequacy", ["binomial", "gaussian", "crisp", "triangular"])
def test_products_keep_their_ranking_with_100_features(adequacy, exigency):
    rng, scale, labels = np.random.default_rng(0), Scale(per_unit=1000), np.arange(600) % 10
    rows = scale.encode(rng.normal(0, 0.4, (10, 100))[labels] + rng.normal(0, 1, (600, 100)))
    estimator = LAMDAClassifier(adequacy, "probabilistic", exigency).fit(scale.decode(rows), labels)
    nearest, scores = estimator.lower([scale] * 100).score(rows)
    assert not np.ptp(scores, axis=1).any()  # 15 bits cannot tell these classes apart
    # With no exigency, a Gaussian class wins by how near 1 its best adequacies are: finer than a cost.
    agreement = 0.8 if (adequacy, exigency) == ("gaussian", 0) else 0.99
    assert np.mean(nearest == estimator.predict(scale.decode(rows))) > agreement


@pytest.mark.parametrize(("connective", "exigency"), [("minmax", 0.8), ("minmax", 1), ("probabilistic", 1)])
def test_gaussians_far_from_every_class_keep_their_order(connective, exigency, tmp_path):
    estimator = LAMDAClassifier("gaussian", connective, exigency).fit(
        [[0, 0], [500, 500], [1000, 1000]], [0, 1, 2]
    )
    model, far = estimator.lower([Scale()] * 2), np.array([[90, 80], [600, 580], [900, 890]], np.int16)
    for nearest, scores in model.score(far), CLamda(model, tmp_path).score(far):
        assert (nearest.tolist(), scores.any()) == ([0, 1, 2], False)


def intervals_in_c(adequacy, prototypes, samples, folder, target="host"):
    """The C's adequacy of each sample to each prototype; both are rows of centre and half-width in 0..1."""
    ends = np.array([[1, 1], [-1, 1]])
    training = np.vstack([prototypes @ ends, [0, 1]])
    labels = np.arange(3 * len(training)) // 3
    estimator = LAMDAClassifier(adequacy, pairs=[(0, 1)]).fit(training[labels], labels)
    scale = Scale(per_unit=30000)
    compiled = CLamda(estimator.lower([scale] * 2), folder, target=target)
    return compiled.score(scale.encode(samples @ ends))[1][:, :-1] / FULL_SCORE


@pytest.mark.parametrize("target", ["host", "uno"])
def test_the_closed_form_in_c_is_the_integral(target, tmp_path):
    rng = np.random.default_rng(0)
    widths = np.exp(rng.uniform(np.log(1 / 128), np.log(0.45), 90))
    intervals = np.column_stack([0.5 + (0.5 - widths) * rng.uniform(-1, 1, 90) ** 3, widths])
    prototypes, samples = intervals[:30], intervals[30:]
    adequacies = intervals_in_c("triangular", prototypes, samples, tmp_path, target)
    for (row, label), adequacy in np.ndenumerate(adequacies):
        (x, width), (centre, other) = samples[row], prototypes[label]
        common = integrated_intersection(abs(x - centre), width, other)
        assert adequacy == pytest.approx(
            (common / (width + other - common) + 1 - abs(x - centre)) / 2, abs=0.003
        )


@pytest.mark.parametrize("adequacy", ["triangular", "crisp"])
def test_worked_intervals_in_c(adequacy, tmp_path):
    samples, prototypes, _, triangular, crisp = map(np.array, zip(*INTERVAL_VECTORS, strict=True))
    errors = np.diag(intervals_in_c(adequacy, prototypes, samples, tmp_path))
    errors = np.abs(errors - (crisp if adequacy == "crisp" else triangular))
    assert (errors < np.where(samples[:, 1], 0.001, 0.015)).all()  # a width of 0 is raised to its floor


@pytest.mark.parametrize(
    "scale",
    [
        Scale(per_unit=0.2),
        Scale(per_unit=1),
        Scale(per_unit=1e6, offset=0.5),
        Scale(per_unit=100, offset=1000),
    ],
)
def test_scales_too_coarse_too_fine_or_elsewhere(scale):
    estimator = LAMDAClassifier("gaussian").fit([[0.1], [0.3], [0.6], [1.2]], [0, 0, 1, 1])
    rows = np.arange(-32767, 32768, dtype=np.int16)[:, None]
    scores = estimator.lower([scale]).score(rows)[1] / FULL_SCORE
    assert np.abs(scores - estimator.global_adequacy(scale.decode(rows))).max() < TOLERANCE


def test_only_constant_columns_and_a_row_with_no_values():
    estimator = LAMDAClassifier(limit=0.5).fit([[5.0], [5.0]], [0, 1])
    model = estimator.lower([Scale()])
    nearest, scores = model.score(np.array([[5], [MISSING]], np.int16))
    assert (nearest.tolist(), scores[1].tolist(), model.limit) == ([0, 0], [0, 0], 16384)


def test_what_a_model_cannot_hold_is_refused():
    many = LAMDAClassifier("qualitative").fit(np.arange(300)[:, None], np.arange(300) % 2)
    with pytest.raises(InputError, match="300 categories"):
        many.lower([Scale()])
    with pytest.raises(InputError, match="Class 2 has no readings"):
        LAMDAClassifier().partial_fit([[0], [1]], [0, 1], classes=[0, 1, 2]).lower([Scale()])
