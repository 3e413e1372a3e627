"""LAMDA's formulas in floating point, on values normalised to [0, 1]. Arguments broadcast."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
NumericAdequacy = Literal["binomial", "gaussian", "crisp", "triangular"]
Adequacy = Literal["binomial", "gaussian", "crisp", "triangular", "qualitative"]
Connective = Literal["minmax", "probabilistic"]

# These bounds keep the formulas smooth enough for 16-bit integers to follow.
MIN_WIDTH, MAX_WIDTH = 1 / 128, 1 / 2  # of a half-width or a sigma
MIN_RHO = 1 / 1024  # of the binomial, from either end
# The least factors of a product, so that one zero does not hide the other features. A Gaussian is only tiny.
MIN_FACTOR, MIN_GAUSSIAN_FACTOR = 2.0**-15, 2.0**-512

# An interval's half-width, in sigmas of the noise: a 95% confidence interval, and the Gaussian's FWHM.
HALF_WIDTH_PER_SIGMA = {"crisp": 1.959964, "triangular": 2.354820}


def _quotient(numerator: ArrayLike, denominator: ArrayLike, undefined: float) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(np.equal(denominator, 0), undefined, np.divide(numerator, denominator))


def binomial(x: Floats, rho: Floats) -> Floats:
    rho = np.clip(rho, MIN_RHO, 1 - MIN_RHO)
    return np.exp(x * np.log(rho) + (1 - x) * np.log1p(-rho))


def gaussian(x: Floats, rho: Floats, sigma: Floats) -> Floats:
    return np.exp(-0.5 * np.square((x - rho) / sigma))


def triangle_intersection(distance: Floats, width: Floats, other_width: Floats) -> Floats:
    """The area under both of two triangles of height 1, from their half-widths and their peaks' distance."""
    total, excess = width + other_width, np.abs(width - other_width)
    outer = _quotient(np.square(np.maximum(total - distance, 0)), 2 * total, 0)
    return outer - _quotient(np.square(np.maximum(excess - distance, 0)), 2 * excess, 0)


def triangular(x: Floats, width: Floats, rho: Floats, rho_width: Floats) -> Floats:
    distance = np.abs(x - rho)
    common = triangle_intersection(distance, width, rho_width)
    return _similarity(common, width + rho_width - common, distance)


def crisp(x: Floats, width: Floats, rho: Floats, rho_width: Floats) -> Floats:
    reach = width + rho_width - np.abs(x - rho)
    common = np.clip(reach, 0, 2 * np.minimum(width, rho_width))
    return _similarity(common, 2 * (width + rho_width) - common, np.maximum(-reach, 0))


def _similarity(common: Floats, union: Floats, distance: Floats) -> Floats:
    overlap = np.where(union == 0, distance == 0, _quotient(common, union, 0))
    return np.asarray((overlap + 1 - distance) / 2)


def marginal(adequacy: NumericAdequacy, x: Floats, width: Floats, rho: Floats, rho_width: Floats) -> Floats:
    """The adequacy of the sample `x` +- `width` to the prototype `rho` +- `rho_width`."""
    if adequacy == "binomial":
        return binomial(x, rho)
    if adequacy == "gaussian":
        return gaussian(x, rho, rho_width)
    return (crisp if adequacy == "crisp" else triangular)(x, width, rho, rho_width)


def aggregate(
    marginals: Floats, connective: Connective, exigency: float, adequacies: Sequence[Adequacy]
) -> tuple[Floats, Floats]:
    """The global adequacy over the last axis, less any NaN, and a rank that orders it without underflow."""
    is_empty = np.isnan(marginals).all(axis=-1)
    if connective == "minmax":
        least, most = np.fmin.reduce(marginals, axis=-1), np.fmax.reduce(marginals, axis=-1)
        adequacy = np.where(is_empty, 0, exigency * least + (1 - exigency) * most)
        return adequacy, adequacy

    # The adequacy is 1 - exigency + exp(gain) - exp(loss), and both powers vanish as features are added.
    floors = [MIN_GAUSSIAN_FACTOR if each == "gaussian" else MIN_FACTOR for each in adequacies]
    with np.errstate(divide="ignore"):
        gain = np.log(exigency) + np.nansum(np.log(np.maximum(marginals, floors)), axis=-1)
        loss = np.log1p(-exigency) + np.nansum(np.log(np.maximum(1 - marginals, MIN_FACTOR)), axis=-1)
        magnitude = np.maximum(gain, loss) + np.log(-np.expm1(-np.abs(gain - loss)))
    sign = np.sign(gain - loss)
    adequacy = np.clip(1 - exigency + sign * np.exp(magnitude), 0, 1)
    return np.where(is_empty, 0, adequacy), np.where(is_empty, -1, sign / (1 - magnitude))


def membas_weights(margins: Floats) -> Floats:
    """The unit vector along the positive part of the features' summed margins; zero if there is none."""
    positive = np.maximum(margins, 0)
    return _quotient(positive, np.linalg.norm(positive), 0)
