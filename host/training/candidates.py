"""The models that a search tries."""

from fuzzynose.data.dataset import Dataset
from fuzzynose.data.names import interval_pairs
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_FEATURES
from fuzzynose.training.choices import WITH_CLIMATE, FeatureChoice
from fuzzynose.training.features import FEATURES_A_SENSOR, suits_streaming
from fuzzynose.training.kinds import KINDS
from fuzzynose.training.kinds.candidate import Candidate
from fuzzynose.training.settings import Settings


def kinds_for(settings: Settings) -> list[type[Candidate]]:
    """The kinds of model that these settings allow."""
    given = {name for kind in KINDS.values() for name in kind.own_settings if getattr(settings, name)}
    named = [kind for kind in KINDS.values() if settings.model in (kind.name, "auto")]
    if not (kinds := [kind for kind in named if given <= set(kind.own_settings)]):
        raise InputError(
            f"--model {settings.model}: does not go with the other options. --trees is for forests, "
            "--max-leaves for trees and forests, and --adequacy and the like for LAMDA."
        )
    return kinds


def list_candidates(dataset: Dataset, settings: Settings) -> list[Candidate]:
    """The first is the favourite, which another must beat by more than chance."""
    columns = dataset.columns
    is_numeric = not (
        any(each.categories for each in columns) or interval_pairs([each.name for each in columns])
    )
    if settings.features not in ("auto", "raw"):
        _require_stream(dataset, settings.features, is_numeric)
    streams = is_numeric and suits_streaming(dataset)

    def feature_sets(*wanted: FeatureChoice) -> list[FeatureChoice]:
        if settings.features != "auto":
            return [settings.features]
        return [name for name in wanted if name == "raw" or (streams and _is_within_limit(dataset, name))]

    unique: list[Candidate] = []
    for kind in kinds_for(settings):
        unique += (each for each in kind.offered(dataset, settings, feature_sets) if each not in unique)
    return unique


def _is_within_limit(dataset: Dataset, name: FeatureChoice) -> bool:
    return len(dataset.columns) * FEATURES_A_SENSOR.get(name, 1) <= MAX_FEATURES


def _require_stream(dataset: Dataset, name: FeatureChoice, is_numeric: bool) -> None:
    if not is_numeric:
        raise InputError(f"--features {name}: does not go with categories or intervals. Use --features raw.")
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
