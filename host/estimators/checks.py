"""Checks of the estimators' parameters and sample weights. Each raises InputError, a ValueError."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzynose.errors import InputError


def check_choice(parameter: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{parameter}: is {value!r}. Use one of {', '.join(choices)}.")


def check_flag(parameter: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{parameter}: is {value!r}. Use True or False.")


def check_fractions(**values: object) -> None:
    for parameter, value in values.items():
        if not (isinstance(value, Real) and 0 <= float(value) <= 1):
            raise InputError(f"{parameter}: is {value!r}. Use a number from 0 to 1.")


def check_count(parameter: str, value: object, least: int = 1, *, optional: bool = False) -> None:
    if not ((isinstance(value, Integral) and int(value) >= least) or (optional and value is None)):
        raise InputError(
            f"{parameter}: is {value!r}. Use a whole number of at least {least}{', or None' * optional}."
        )


def row_weights(sample_weight: ArrayLike | None, rows: int) -> NDArray[np.float64]:
    """A weight for each row, from None, one number or an array. It may be the caller's own array."""
    weights = np.asarray(1 if sample_weight is None else sample_weight, np.float64, order="C")
    if not weights.ndim:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise InputError(f"sample_weight: has shape {weights.shape}. Give one for each of {rows} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight: has a negative, infinite or missing weight. Use 0 or more.")
    if not weights.any():
        raise InputError("sample_weight: every weight is zero. Give some row a weight.")
    return weights
