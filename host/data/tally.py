"""Counting what was skipped or changed, so that nothing happens in silence."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.text import counted


class Tally:
    """Notes for the user, each given once."""

    def __init__(self) -> None:
        self._notes: dict[str, None] = {}
        self._counts: dict[str, tuple[int, str]] = {}

    def note(self, text: str) -> None:
        self._notes[text] = None

    def add(self, what: str, place: str, lines: Sequence[int] | NDArray[np.int32]) -> None:
        """Count lines under `what`, in which a plural in braces takes the count: "Skipped {rows}"."""
        if len(lines):
            count, first = self._counts.get(what, (0, f"{place}, line {lines[0]}"))
            self._counts[what] = count + len(lines), first

    def notes(self) -> tuple[str, ...]:
        counts = []
        for what, (count, first) in self._counts.items():
            before, noun, after = re.split(r"\{|s\}", what, maxsplit=2)
            counts.append(f"{before}{counted(count, noun)}{after} ({'first at ' * (count > 1)}{first}).")
        return (*self._notes, *counts)


def listed(names: Iterable[object], most: int = 12) -> str:
    """The first few names, and how many more there are."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
