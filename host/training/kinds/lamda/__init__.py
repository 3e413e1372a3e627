"""LAMDA as a candidate of the search."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.data.dataset import Column, Dataset
from fuzzynose.data.names import interval_pairs
from fuzzynose.errors import InputError
from fuzzynose.estimators.checks import check_choice
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier
from fuzzynose.training.kinds.candidate import Candidate, Examples, FeatureSets
from fuzzynose.training.logarithms import straight_parameters, straight_values
from fuzzynose.training.settings import Settings

_NEED_RAW_FEATURES = {"column_adequacy", "pairs", "sigma", "confidence_interval", "similarity"}
_VARIANTS: tuple[Mapping[str, Any], ...] = (
    {"adequacy": "triangular", "connective": "minmax"},
    {"adequacy": "gaussian", "connective": "probabilistic", "exigency": 1.0},
    {"adequacy": "gaussian", "connective": "minmax"},
    {"adequacy": "triangular", "connective": "minmax", "widen": True},
    {"adequacy": "binomial", "connective": "probabilistic"},
)


@dataclass(frozen=True, kw_only=True)
class LamdaCandidate(Candidate):
    name = "lamda"
    classifier = Lamda
    own_settings = ("lamda",)

    parameters: Mapping[str, Any] = field(hash=False)  # of LAMDAClassifier

    @classmethod
    def offered(cls, dataset: Dataset, settings: Settings, feature_sets: FeatureSets) -> Iterator[Self]:
        for name in settings.lamda:
            check_choice("a key of lamda", name, list(LAMDAClassifier().get_params()))
        fixed = {**column_parameters(dataset.columns), **settings.lamda}
        is_by_column = bool(fixed.keys() & _NEED_RAW_FEATURES) or not isinstance(
            fixed.get("adequacy", ""), str
        )
        if is_by_column and settings.features not in ("auto", "raw"):
            raise InputError(
                f"--features {settings.features}: does not go with LAMDA options that name a column "
                "or a width. Use --features raw."
            )
        only_pairs = 2 * len(fixed.get("pairs", ())) == len(dataset.columns)
        for name in feature_sets("raw") if is_by_column else feature_sets("smooth", "raw"):
            for variant in _VARIANTS:
                parameters = {**variant, **fixed}
                needs_interval = "widen" in variant or (only_pairs and "adequacy" not in fixed)
                if parameters["adequacy"] in ("crisp", "triangular") or not needs_interval:
                    yield cls(features=name, parameters=parameters)

    @property
    def shape(self) -> str:
        adequacy = self.parameters["adequacy"] if isinstance(self.parameters["adequacy"], str) else "mixed"
        widened = "widened " if self.parameters.get("widen") else ""
        return f"{widened}{adequacy}, {self.parameters['connective']}"

    def fit(self, examples: Examples, seed: int) -> tuple[Lamda, NDArray[np.int16]]:
        # A mean and a spread would be distorted by the rows where one smell gives way to the next.
        rows = examples[~examples.is_carried]
        estimator = LAMDAClassifier(**straight_parameters(self.parameters, rows.scales, rows.table))
        estimator.fit(straight_values(rows.scales, rows.table, rows.labels), rows.labels, rows.weights)
        return estimator.lower([scale.straight for scale in rows.scales]), estimator.classes_


def column_parameters(columns: Sequence[Column]) -> dict[str, Any]:
    """What the kinds of the columns decide: categories are qualitative, and X_lo with X_hi is an interval."""
    qualitative = {place: "qualitative" for place, column in enumerate(columns) if column.categories}
    pairs = [
        pair for pair in interval_pairs([column.name for column in columns]) if not qualitative.keys() & pair
    ]
    return {name: found for name, found in (("column_adequacy", qualitative), ("pairs", pairs)) if found}


KIND = LamdaCandidate
