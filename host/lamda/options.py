"""What the user asks of a LAMDA model, in the command line's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzzynose.errors import InputError


@dataclass(frozen=True)
class LamdaOptions:
    """Each text is a value for all columns, or COLUMN=VALUE; commas separate several."""

    adequacy: Sequence[str] | None = None
    connective: str | None = None
    exigency: float | None = None
    limit: float | None = None
    sigma: Sequence[str] | None = None
    confidence_interval: Sequence[str] | None = None
    widen: bool = False
    similarity: Sequence[Path] | None = None
    keep_features: int | None = None
    min_weight: float | None = None

    def __post_init__(self) -> None:
        fractions = {"--exigency": self.exigency, "--limit": self.limit, "--min-weight": self.min_weight}
        for option, value in fractions.items():
            if value is not None and not 0 <= value <= 1:
                raise InputError(f"{option} {value:g}: is out of range. Give a number from 0 to 1.")
        if self.keep_features is not None and self.keep_features < 1:
            raise InputError(f"--keep-features {self.keep_features}: keeps nothing. Give 1 or more.")

    @property
    def is_given(self) -> bool:
        return any(value is not None and value is not False and value != [] for value in vars(self).values())
