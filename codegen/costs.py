"""Estimating memory on an AVR without a compiler: a count of each piece in use, times its cost."""

import tomllib
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

# By the names in costs.toml. "flash", "ram" and "stack" count bytes that are worked out, and not fitted.
Usage = Counter[str]

EXACT = {"flash": (1, 0), "ram": (0, 1), "stack": (0, 0)}
COSTS = tomllib.loads(files("fuzzynose.codegen").joinpath("costs.toml").read_text("utf-8")) | EXACT


class Footprint(NamedTuple):
    flash_bytes: int
    ram_bytes: int
    stack_bytes: int

    @classmethod
    def of(cls, usage: Mapping[str, int]) -> "Footprint":
        used = [(count, COSTS[name]) for name, count in usage.items() if count]
        flash, ram = (sum(count * cost[memory] for count, cost in used) for memory in (0, 1))
        return cls(flash, ram, usage.get("stack", 0))
