"""Train fuzzy smell classifiers on a PC and run them, bit for bit, on a microcontroller."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the command line starts without loading scikit-learn.
_HOMES = {
    "FGDTClassifier": "estimators.trees.fgdt",
    "FuzzyForestClassifier": "estimators.trees.forest",
    "FuzzyGranulator": "estimators.trees.granulator",
    "LAMDAClassifier": "estimators.lamda.classifier",
    "LAMDAClusterer": "estimators.lamda.clusterer",
    "Model": "model.file",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
