"""Train fuzzy smell classifiers on a PC and run them, bit for bit, on a microcontroller."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the command line starts quickly. __init__.pyi shows the same to editors.
_EXPORTS = {
    "data.dataset": ["Column", "Dataset", "Recipe"],
    "data.reading": ["read_dataset"],
    "errors": ["DeviceError", "FuzzynoseError", "InputError"],
    "estimators.lamda.classifier": ["LAMDAClassifier"],
    "estimators.lamda.clusterer": ["LAMDAClusterer"],
    "estimators.trees.fgdt": ["FGDTClassifier"],
    "estimators.trees.forest": ["FuzzyForestClassifier"],
    "estimators.trees.granulator": ["FuzzyGranulator"],
    "link.board": ["connect"],
    "link.samples": ["Gap", "samples"],
    "link.verify": ["verify"],
    "model.file": ["Model"],
    "rig.file": ["load_rig"],
    "rig.model": ["Rig", "RigChannel"],
    "sim.ports": ["simulate"],
    "training.settings": ["Settings"],
    "training.train": ["train"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
