"""What the user asks of training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from fuzzynose.errors import InputError

if TYPE_CHECKING:
    from fuzzynose.rig.model import Rig

# The registry of kinds/, in the order in which the search prefers them.
ModelChoice = Literal["auto", "forest", "fgdt", "lamda"]
FeatureChoice = Literal[
    "auto", "raw", "levels", "activity", "two-speed", "departures", "smooth", "rs+t+h", "fs", "rs+fs"
]
WITH_CLIMATE = ("rs+t+h", "fs", "rs+fs")
DEFAULT_FALSE_REJECTION = 0.1


@dataclass(frozen=True)
class Settings:
    """What is left at its default is searched for."""

    model: ModelChoice = "auto"
    features: FeatureChoice = "auto"
    max_leaves: int | None = None
    trees: int | None = None
    lamda: Mapping[str, Any] = field(default_factory=dict)  # parameters of LAMDAClassifier
    board: str | None = None  # default: the rig's, or the smallest that holds a model
    rig: "Rig | None" = None
    flash_bytes: int | None = None  # for the library alone; a board's own room binds too
    ram_bytes: int | None = None
    false_rejection: float = DEFAULT_FALSE_REJECTION  # the share of known smells' rows to call unknown
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.false_rejection < 1:
            raise InputError(f"--false-rejection {self.false_rejection}: give a share under 1, such as 0.05.")
