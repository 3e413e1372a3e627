"""The memory that a piece of firmware takes."""

from typing import NamedTuple


class Footprint(NamedTuple):
    flash_bytes: int
    ram_bytes: int
    stack_bytes: int
