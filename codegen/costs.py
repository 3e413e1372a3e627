"""Estimating an AVR's flash without a compiler: a count of the pieces in use, times the bytes of each."""

import tomllib
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files

Usage = Counter[str]  # by the names in costs.toml; "tables" counts bytes whose number is known exactly

COSTS: dict[str, int] = tomllib.loads(files("fuzzynose.codegen").joinpath("costs.toml").read_text("utf-8"))


def flash_bytes(usage: Mapping[str, int]) -> int:
    return sum(count * (1 if name == "tables" else COSTS[name]) for name, count in usage.items() if count)
