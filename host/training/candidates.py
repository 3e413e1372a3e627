"""The models that a search tries."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fuzzynose.cli.lamda_parameters import column_parameters
from fuzzynose.data.dataset import Dataset
from fuzzynose.errors import InputError
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier
from fuzzynose.estimators.trees.fgdt import FGDTClassifier
from fuzzynose.estimators.trees.forest import FuzzyForestClassifier
from fuzzynose.limits import MAX_FEATURES
from fuzzynose.text import counted
from fuzzynose.training.features import FEATURES_A_SENSOR, suits_streaming
from fuzzynose.training.settings import WITH_CLIMATE, FeatureChoice, Kind, Settings

_TREES = 32
_BY_COLUMN = {
    "column_adequacy",
    "pairs",
    "sigma",
    "confidence_interval",
    "similarity",
}  # these need raw features
_LAMDA_VARIANTS: tuple[Mapping[str, Any], ...] = (
    {"adequacy": "triangular", "connective": "minmax"},
    {"adequacy": "gaussian", "connective": "probabilistic", "exigency": 1.0},
    {"adequacy": "gaussian", "connective": "minmax"},
    {"adequacy": "triangular", "connective": "minmax", "widen": True},
    {"adequacy": "binomial", "connective": "probabilistic"},
)


@dataclass(frozen=True)
class Candidate:
    kind: Kind
    features: FeatureChoice
    leaves: int = 0
    trees: int = 1
    lamda: Mapping[str, Any] = field(default_factory=dict, hash=False)
    smoothing: int = 0

    def estimator(self, seed: int) -> Any:
        if self.kind == "lamda":
            return LAMDAClassifier(**self.lamda)
        if self.kind == "fgdt":
            return FGDTClassifier(self.leaves, random_state=seed)
        return FuzzyForestClassifier(
            self.trees, self.leaves, max_features=0.5, criterion="gini", random_state=seed
        )

    @property
    def description(self) -> str:
        shape = f"up to {self.leaves} leaves"
        if self.kind == "lamda":
            adequacy = self.lamda["adequacy"] if isinstance(self.lamda["adequacy"], str) else "mixed"
            widened = "widened " if self.lamda.get("widen") else ""
            shape = f"{widened}{adequacy}, {self.lamda['connective']}"
        elif self.kind == "forest":
            shape = f"{counted(self.trees, 'tree')} of {shape}"
        smoothed = f", smoothed over {1 << self.smoothing} rows" if self.smoothing else ""
        return f"{self.kind} ({shape}) on {self.features} features{smoothed}"


def list_candidates(dataset: Dataset, settings: Settings) -> list[Candidate]:
    """The first is the favourite, which another must beat by more than chance."""
    by_kind_of_column = column_parameters(dataset.columns)
    fixed = {**by_kind_of_column, **settings.lamda}
    is_by_column = bool(fixed.keys() & _BY_COLUMN) or not isinstance(fixed.get("adequacy", ""), str)
    if settings.features not in ("auto", "raw"):
        _require_stream(dataset, settings.features, is_by_column)
    only_pairs = 2 * len(fixed.get("pairs", ())) == len(dataset.columns)
    streams = suits_streaming(dataset) and not by_kind_of_column

    def feature_sets(*names: FeatureChoice) -> list[FeatureChoice]:
        if settings.features != "auto":
            return [settings.features]
        return [name for name in names if name == "raw" or (streams and _is_within_limit(dataset, name))]

    def all_of(kind: Kind) -> Iterator[Candidate]:
        leaves = max(32, 5 * len(dataset.classes) // 2)
        if kind == "forest":
            names = feature_sets("activity", "levels", "two-speed", "departures") or feature_sets("raw")
            for rank, name in enumerate(names):
                shapes = [(_TREES, leaves), (_TREES // 2, 4 * leaves), (_TREES // 4, leaves)]
                for trees, most in shapes if rank == 0 else shapes[:1]:
                    yield Candidate(kind, name, settings.max_leaves or most, settings.trees or trees)
        elif kind == "fgdt":  # trying each size on held-out recordings is the paper's pruning
            for name in feature_sets("activity", "raw"):
                few = (0.5, 4) if name == "raw" else (0.5,)
                for size in few if settings.model == "auto" else (1, 0.125, 0.25, 0.5, 2, 4, 16):
                    yield Candidate(kind, name, settings.max_leaves or int(size * leaves))
        else:
            for name in feature_sets("raw") if is_by_column else feature_sets("smooth", "raw"):
                for variant in _LAMDA_VARIANTS:
                    lamda = {**variant, **fixed}
                    needs_interval = "widen" in variant or (only_pairs and "adequacy" not in fixed)
                    if lamda["adequacy"] in ("crisp", "triangular") or not needs_interval:
                        yield Candidate(kind, name, lamda=lamda)

    unique: list[Candidate] = []
    for kind in settings.kinds:
        unique += (candidate for candidate in all_of(kind) if candidate not in unique)
    return unique


def _is_within_limit(dataset: Dataset, name: FeatureChoice) -> bool:
    return len(dataset.columns) * FEATURES_A_SENSOR.get(name, 1) <= MAX_FEATURES


def _require_stream(dataset: Dataset, name: FeatureChoice, is_by_column: bool) -> None:
    if is_by_column:
        raise InputError(
            f"--features {name}: does not go with categories, intervals or LAMDA options that name a column "
            "or a width. Use --features raw."
        )
    needs_long_runs = name not in ("levels", *WITH_CLIMATE)
    if needs_long_runs and dataset.is_series and not suits_streaming(dataset):
        raise InputError(
            f"--features {name}: the recordings are too short for running features. Use --features raw."
        )
    if not (dataset.is_series or name in ("levels", "rs+t+h")):
        raise InputError(
            f"--features {name}: needs rows that follow one another in time. "
            "Use --features raw, or --rows series if these rows do."
        )
    if not _is_within_limit(dataset, name):
        raise InputError(
            f"--features {name}: makes over {MAX_FEATURES} features from {len(dataset.columns)} inputs. "
            "Choose fewer with --columns, or use --features raw."
        )
