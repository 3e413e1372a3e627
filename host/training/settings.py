"""What the user asks of training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from fuzzynose.errors import InputError
from fuzzynose.estimators.checks import check_choice, check_count
from fuzzynose.rig.boards import board_named
from fuzzynose.rig.model import Rig
from fuzzynose.training.choices import DEFAULT_FALSE_REJECTION, FeatureChoice, ModelChoice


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
        check_choice("model", self.model, get_args(ModelChoice))
        check_choice("features", self.features, get_args(FeatureChoice))
        check_count("seed", self.seed, 0)
        for name, least in ("max_leaves", 2), ("trees", 1), ("flash_bytes", 1), ("ram_bytes", 1):
            check_count(name, getattr(self, name), least, optional=True)
        if not isinstance(self.rig, Rig | None):
            raise InputError(f"rig: is {self.rig!r}. Give a Rig, such as load_rig('nose.toml') returns.")
        if self.board is not None:
            board_named(self.board)
