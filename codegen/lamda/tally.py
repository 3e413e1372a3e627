"""What LAMDA remembers of one feature's training rows, and the class prototypes that follow from it.

A tally is in the user's units, so adding rows in parts gives the prototypes of adding them at once.
Prototypes have a row for each class and then a pooled one, which stands in where a class has no values.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, NonNegativeInt, model_validator

from fuzzynose.codegen.lamda.adequacy import (
    HALF_WIDTH_PER_SIGMA,
    MAX_WIDTH,
    MIN_WIDTH,
    Floats,
    NumericAdequacy,
    marginal,
)
from fuzzynose.errors import InputError
from fuzzynose.schema import Frozen

Labels = NDArray[np.intp]

_LARGEST = 1e140  # sums of squares stay finite

# Steps between recordings are not noise, so the largest tenth of all steps is left out.
_KEPT_STEPS = 0.9
_KEPT_MEAN_STEP_PER_SIGMA = 0.6574 * 2**0.5  # for Gaussian noise


@dataclass(frozen=True)
class NumericPrototypes:
    adequacy: NumericAdequacy
    low: float  # the value at 0
    span: float  # from 0 to 1
    width: float  # the half-width of a sample that does not bring its own
    centres: Floats
    widths: Floats  # half-widths, or sigmas

    def marginals(self, values: Floats, half_widths: Floats | None = None) -> Floats:
        """Rows x classes, NaN where missing. `values` has a column, or one for each end of an interval."""
        ends = np.clip((values - self.low) / self.span, 0, 1)
        if values.shape[1] == 2:
            width = np.ptp(ends, axis=1) / 2
        else:
            width = np.array([self.width]) if half_widths is None else half_widths / self.span
        width = np.clip(width, MIN_WIDTH, MAX_WIDTH)[:, None]
        x = ends.mean(axis=1, keepdims=True)
        return marginal(self.adequacy, x, width, self.centres[:-1], self.widths[:-1])


@dataclass(frozen=True)
class CategoryPrototypes:
    categories: Floats
    shares: Floats  # a column for each category

    def marginals(self, values: Floats, half_widths: Floats | None = None) -> Floats:
        found = np.searchsorted(self.categories, values[:, 0]).clip(max=len(self.categories) - 1)
        shares = np.where(values == self.categories[found, None], self.shares[:-1].T[found], 0)
        return np.where(np.isnan(values), np.nan, shares)


class NumericTally(Frozen):
    adequacy: NumericAdequacy
    is_pair: bool = False
    widen: bool = False
    sigma: NonNegativeFloat | Literal["spread", "steps"] = "spread"
    rows: NonNegativeInt = 0
    low: float = 0
    high: float = 0
    step_sigma: NonNegativeFloat = 0
    # For each class:
    weights: tuple[NonNegativeFloat, ...] = ()
    means: tuple[float, ...] = ()
    variances: tuple[NonNegativeFloat, ...] = ()
    half_widths: tuple[NonNegativeFloat, ...] = ()  # of a pair

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if not len(self.weights) == len(self.means) == len(self.variances) == len(self.half_widths):
            raise ValueError("a tally needs a weight, mean, variance and half-width for each class")
        return self

    @property
    def varies(self) -> bool:
        return self.high > self.low

    def rearranged(self, order: Labels) -> Self:
        """With class `order[i]` in place i; an index past the last class gives an empty one."""
        moved = {
            name: tuple(np.append(getattr(self, name), 0).take(order, mode="clip").tolist())
            for name in ("weights", "means", "variances", "half_widths")
        }
        return self.model_copy(update=moved)

    def added(self, values: Floats, labels: Labels, weights: Floats) -> Self:
        given = ~np.isnan(values).any(axis=1)
        if not given.any():
            return self
        if not given.all():
            values, labels, weights = values[given], labels[given], weights[given]
        if (largest := np.abs(values).max()) > _LARGEST:
            raise InputError(
                f"A value of {largest:g} is too large to be a reading. Correct it, or rescale its column."
            )
        x = (values[:, 0] + values[:, -1]) / 2
        old_weights, old_means = np.array(self.weights), np.array(self.means)
        totals = old_weights + np.bincount(labels, weights, len(old_weights))

        def merged(old: Floats, new: Floats) -> Floats:
            sums = old_weights * old + np.bincount(labels, weights * new, len(totals))
            return np.asarray(sums / np.where(totals > 0, totals, 1))

        means = merged(old_means, x)
        variances = merged(self.variances + np.square(old_means - means), np.square(x - means[labels]))
        half_widths = merged(np.array(self.half_widths), np.abs(values[:, -1] - x))
        step_sigma = _step_sigma(x[1:] - x[:-1]) if self.sigma == "steps" else 0
        update = {
            "rows": self.rows + len(x),
            "low": float(values.min(initial=self.low if self.rows else np.inf)),
            "high": float(values.max(initial=self.high if self.rows else -np.inf)),
            "step_sigma": float(np.average([self.step_sigma, step_sigma], weights=[self.rows, len(x)])),
            "weights": tuple(totals.tolist()),
            "means": tuple(means.tolist()),
            "variances": tuple(variances.tolist()),
            "half_widths": tuple(half_widths.tolist()),
        }
        return self.model_copy(update=update)

    def prototypes(self) -> NumericPrototypes:
        means, variances, half_widths = (
            _with_pooled(np.array(values), np.array(self.weights))
            for values in (self.means, self.variances, self.half_widths)
        )
        per_sigma = HALF_WIDTH_PER_SIGMA.get(self.adequacy, 0)
        estimates = {"spread": np.sqrt(variances[-1]), "steps": self.step_sigma}
        sigma = estimates[self.sigma] if isinstance(self.sigma, str) else self.sigma
        margin = 0 if self.is_pair else per_sigma * sigma
        if self.adequacy == "gaussian":
            widths = np.sqrt(variances)
        else:
            spreads = per_sigma * np.sqrt(variances) * self.widen
            widths = np.hypot(half_widths + margin, spreads)
        span = self.high - self.low + 2 * margin or 1.0
        low = (self.low + self.high - span) / 2
        return NumericPrototypes(
            self.adequacy,
            low,
            span,
            float(np.clip(margin / span, MIN_WIDTH, MAX_WIDTH)),
            np.clip((means - low) / span, 0, 1),
            np.clip(widths / span, MIN_WIDTH, MAX_WIDTH),
        )


class CategoryTally(Frozen):
    adequacy: Literal["qualitative"] = "qualitative"
    similarities: tuple[tuple[float, float, Annotated[float, Field(ge=0, le=1)]], ...] = ()  # both ways
    rows: NonNegativeInt = 0
    categories: tuple[float, ...] = ()  # ascending
    counts: tuple[tuple[NonNegativeFloat, ...], ...] = ()  # classes x categories

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if any(len(row) != len(self.categories) for row in self.counts):
            raise ValueError("a tally needs a count for each category")
        named = {category for *pair, _ in self.similarities for category in pair}
        if self.rows and not named <= set(self.categories):
            raise ValueError("similarities must be between the tally's categories")
        return self

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(map(sum, self.counts))

    @property
    def varies(self) -> bool:
        return int(np.count_nonzero(np.sum(self.counts, axis=0))) > 1

    def rearranged(self, order: Labels) -> Self:
        counts = (*self.counts, (0.0,) * len(self.categories))
        return self.model_copy(update={"counts": tuple(counts[i] for i in order.clip(max=len(self.counts)))})

    def added(self, values: Floats, labels: Labels, weights: Floats) -> Self:
        given = ~np.isnan(values[:, 0])
        named = [category for *pair, _ in self.similarities for category in pair]
        categories = np.unique(np.concatenate([self.categories, named, values[given, 0]]))
        counts = np.zeros((len(self.counts), len(categories)))
        counts[:, np.searchsorted(categories, self.categories)] = self.counts
        np.add.at(counts, (labels[given], np.searchsorted(categories, values[given, 0])), weights[given])
        update = {
            "rows": self.rows + int(given.sum()),
            "categories": tuple(categories.tolist()),
            "counts": tuple(map(tuple, counts.tolist())),
        }
        return self.model_copy(update=update)

    def prototypes(self) -> CategoryPrototypes:
        weights = np.array(self.weights)
        own = _with_pooled(np.array(self.counts) / np.where(weights > 0, weights, 1)[:, None], weights)
        shares = own.copy()
        for *pair, similarity in self.similarities:
            one, other = np.searchsorted(self.categories, pair)
            shares[:, [one, other]] += similarity * own[:, [other, one]]
        return CategoryPrototypes(np.array(self.categories), shares.clip(max=1))


Tally = NumericTally | CategoryTally
Prototypes = NumericPrototypes | CategoryPrototypes


def _with_pooled(values: Floats, weights: Floats) -> Floats:
    pooled = np.average(values, axis=0, weights=weights)
    rows = np.concatenate([values, [pooled]])
    rows[:-1][weights == 0] = pooled
    return rows


def _step_sigma(steps: Floats) -> float:
    if not len(steps):
        return 0
    kept = max(1, round(_KEPT_STEPS * len(steps)))
    return float(np.partition(np.abs(steps), kept - 1)[:kept].mean() / _KEPT_MEAN_STEP_PER_SIGMA)
