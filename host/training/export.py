"""From an estimator fitted in Python to an integer program."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from fuzzynose.codegen.integers import Scale
from fuzzynose.codegen.judgement import Confidence
from fuzzynose.codegen.lamda.lowering import lower_lamda
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals import Reading
from fuzzynose.codegen.trees.lowering import lower_trees
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.data.dataset import Column
from fuzzynose.errors import InputError
from fuzzynose.estimators.fgdt import FGDTClassifier
from fuzzynose.estimators.forest import FuzzyForestClassifier
from fuzzynose.estimators.lamda import LAMDAClassifier
from fuzzynose.training.channels import fit_channels


def lower(estimator: Any, scales: Sequence[Scale]) -> Trees | Lamda:
    if isinstance(estimator, LAMDAClassifier):
        return lower_lamda(estimator, scales)
    if isinstance(estimator, FGDTClassifier | FuzzyForestClassifier):
        return lower_trees(estimator, scales)
    raise InputError(
        f"A {type(estimator).__name__} cannot run on a board. "
        "Give an FGDTClassifier, a FuzzyForestClassifier or a LAMDAClassifier, fitted on the readings."
    )


def period_ms(period_s: float | None) -> int | None:
    return None if period_s is None else min(max(round(period_s * 1000), 1), (1 << 31) - 1)


def program_of(estimator: Any, X: ArrayLike, names: Sequence[str] | None, period_s: float | None) -> Program:
    """With no held-out rows to calibrate on, its confidence is 0, for "not known"."""
    check_is_fitted(estimator)
    is_lamda = isinstance(estimator, LAMDAClassifier)
    values = estimator.encode(X) if is_lamda else np.asarray(X, dtype=np.float64)
    categories = estimator.categories_ if is_lamda else {}
    if names is None:
        names = list(
            getattr(estimator, "feature_names_in_", [f"x{index}" for index in range(values.shape[1])])
        )
    if not len(names) == values.shape[1] == estimator.n_features_in_:
        raise InputError(
            f"The estimator has {estimator.n_features_in_} inputs. Give X and names with as many."
        )
    inputs = fit_channels(
        [Column(name=name, categories=categories.get(i, ())) for i, name in enumerate(names)], values
    )
    return Program(
        inputs=inputs,
        period_ms=period_ms(period_s),
        signals=tuple(Reading(input=index) for index in range(len(inputs))),
        features=tuple(range(len(inputs))),
        classes=tuple(str(label) for label in estimator.classes_),
        classifier=lower(estimator, [channel.scale for channel in inputs]),
        confidence=Confidence(percents=(0,)),
    )
