"""The values that settings may take. `--help` shows them, so this module imports nothing slow."""

from typing import Literal

# The registry of kinds/, in the order in which the search prefers them.
ModelChoice = Literal["auto", "forest", "fgdt", "lamda"]
FeatureChoice = Literal[
    "auto", "raw", "levels", "activity", "two-speed", "departures", "smooth", "rs+t+h", "fs", "rs+fs"
]
WITH_CLIMATE = ("rs+t+h", "fs", "rs+fs")
DEFAULT_FALSE_REJECTION = 0.1
