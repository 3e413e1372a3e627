"""The base of everything that is stored in a file."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """Immutable, and validated with no unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
