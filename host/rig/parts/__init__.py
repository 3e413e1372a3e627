"""The parts that a channel can be read through.

Each name in the registry is a module here, whose `PART` holds its facts; a driver, firmware/drivers/NAME.c;
and a chip model for the simulators, firmware/sim/parts/NAME.c.
"""

import re
from functools import cache
from importlib import import_module

from fuzzynose.rig.parts.base import Part

# Add at the end: `Rig.description` has the parts' tables in this order.
_REGISTRY = ("pin", "mux", "ads1115", "sht3x", "dht22", "custom")

PARTS: tuple[type[Part], ...] = tuple(import_module(f"{__name__}.{name}").PART for name in _REGISTRY)
TABLES = {part.table.key: part.table for part in PARTS if part.table}
SOURCE_EXAMPLES = f"{', '.join(part.example for part in PARTS[:-1])} or {PARTS[-1].example}"


@cache
def part_for(source: str) -> type[Part]:
    for part in PARTS:
        if re.fullmatch(part.spelling, source, re.IGNORECASE | re.ASCII):
            return part
    raise ValueError(f'"{source}" is not a source. Write {SOURCE_EXAMPLES}')
