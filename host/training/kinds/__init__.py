"""The kinds of model that a search tries: a module for each name in `choices.ModelChoice`."""

from importlib import import_module
from typing import get_args

from fuzzynose.training.choices import ModelChoice
from fuzzynose.training.kinds.candidate import Candidate

KINDS: dict[str, type[Candidate]] = {
    name: import_module(f"{__name__}.{name}").KIND for name in get_args(ModelChoice) if name != "auto"
}
