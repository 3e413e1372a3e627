"""What the user asks of training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, get_args

from fuzzynose.codegen.trees.model import MAX_TREES
from fuzzynose.errors import InputError
from fuzzynose.rig.boards import board_named
from fuzzynose.rig.model import Rig
from fuzzynose.training.choices import DEFAULT_FALSE_REJECTION, FeatureChoice, ModelChoice

_MOST = 2**32 - 1
_RANGES = {
    "max_leaves": (2, _MOST),
    "trees": (1, MAX_TREES),
    "flash_bytes": (1, _MOST),
    "ram_bytes": (1, _MOST),
    "seed": (0, _MOST),
}


@dataclass(frozen=True)
class Settings:
    """What is left at its default is searched for."""

    model: ModelChoice = "auto"
    features: FeatureChoice = "auto"
    max_leaves: int | None = None
    trees: int | None = None
    lamda: Mapping[str, Any] = field(default_factory=dict)  # parameters of LAMDAClassifier
    board: str | None = None  # default: the rig's, or the smallest that holds a model
    rig: Rig | None = None
    flash_bytes: int | None = None  # for the library alone; a board's own room binds too
    ram_bytes: int | None = None
    false_rejection: float = DEFAULT_FALSE_REJECTION  # the share of known smells' rows to call unknown
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.false_rejection < 1:
            raise InputError(f"--false-rejection {self.false_rejection}: give a share under 1, such as 0.05.")
        for name, choices in (("model", get_args(ModelChoice)), ("features", get_args(FeatureChoice))):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name}={value!r}: is not possible. Choose from {', '.join(choices)}.")
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
                raise InputError(
                    f"{name}={value!r}: is not possible. Give a whole number from {least} to {most:,}."
                )
        if self.board is not None:
            board_named(self.board)
