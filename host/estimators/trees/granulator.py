"""Low, medium and high granules (Reddy, Dambekodi and Dash, 2017)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fuzzynose.estimators.checks import row_weights

GRANULES = ("low", "medium", "high")


class FuzzyGranulator(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each feature into its memberships of low, medium and high, side by side.

    A membership is exp(-(x - c)^2 / (2 s^2)), with c the feature's training minimum, mean or maximum and
    s its standard deviation. Readings are first clamped to the training range, so that one above the
    maximum is no less high. A constant feature belongs fully to all three granules.

    Attributes
    ----------
    centers_ : (n_features, 3), the minimum, mean and maximum
    sigmas_ : (n_features,)
    """

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Rows of zero weight take no part."""
        readings = validate_data(self, X, dtype=[np.float64, np.float32])
        weights = row_weights(sample_weight, len(readings))
        readings, weights = weighted_rows(readings, weights), weighted_rows(weights, weights)
        shares = weights / weights.sum()
        low, high = readings.min(axis=0).astype(np.float64), readings.max(axis=0).astype(np.float64)
        span = np.where(high > low, high - low, 1.0)
        blocks = row_blocks(readings)
        # Sums run over 0..1, so that neither tiny nor huge readings leave the range of a float.
        mean = sum(np.einsum("r,rf->f", shares[rows], (readings[rows] - low) / span) for rows in blocks)
        variance = sum(
            np.einsum("r,rf->f", shares[rows], ((readings[rows] - low) / span - mean) ** 2) for rows in blocks
        )
        self.centers_ = np.column_stack([low, np.clip(low + mean * span, low, high), high])
        self.sigmas_ = np.sqrt(variance) * span
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """Rows x (3 x features): low, medium and high of the first feature, then of the second..."""
        check_is_fitted(self)
        readings = validate_data(self, X, dtype=np.float64, reset=False)
        distances = np.clip(readings, self.centers_[:, 0], self.centers_[:, 2])[:, :, None] - self.centers_
        distances /= np.where(self.sigmas_ > 0, self.sigmas_, 1.0)[:, None]
        memberships: NDArray[np.float64] = np.exp(-0.5 * distances**2)
        return memberships.reshape(len(readings), -1)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """R1_low, R1_medium, R1_high, R2_low..."""
        names = super().get_feature_names_out(input_features)
        return np.array([f"{name}_{granule}" for name in names for granule in GRANULES], dtype=object)


def weighted_rows(table: NDArray[Any], weights: NDArray[np.float64]) -> NDArray[Any]:
    """The rows whose weight is not zero, uncopied if that is all of them."""
    return table if weights.all() else table[weights > 0]


def row_blocks(table: NDArray[Any]) -> list[slice]:
    """Runs of rows small enough for their temporaries to stay in the cache."""
    step = max(1, 65536 // table.shape[1])
    return [slice(start, start + step) for start in range(0, len(table), step)]
