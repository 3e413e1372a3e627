"""The notes that tell the user what was chosen, skipped or changed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from fuzzynose.data.arrays import Codes
from fuzzynose.text import counted


class Tally:
    """Notes for the user, each given once."""

    def __init__(self) -> None:
        self.cautions: list[str] = []  # on the accuracy
        self._notes: dict[str, None] = {}
        self._counts: dict[str, tuple[Counter[str], str]] = {}

    def note(self, text: str) -> None:
        self._notes[text] = None

    def add(self, what: str, place: str, lines: Sequence[int] | Codes, column: str = "") -> None:
        """Count lines under `what`, in which a plural in braces takes the count: "Skipped {rows}"."""
        if len(lines):
            counts, _ = self._counts.setdefault(what, (Counter(), f"{place}, line {lines[0]}"))
            counts[column] += len(lines)

    def extend(self, other: "Tally") -> None:
        """Take over the notes and counts of a tally that counted other things."""
        self._notes |= other._notes
        self._counts |= other._counts

    def notes(self) -> tuple[str, ...]:
        notes = list(self._notes)
        for what, (counts, first) in self._counts.items():
            before, noun, after = re.split(r"\{|s\}", what)
            total = counts.total()
            if "" not in counts:
                columns = (f"{name} ({n:,})" if n < total else name for name, n in counts.items())
                after += f" in {listed(columns)}"
            notes.append(f"{before}{counted(total, noun)}{after} ({'first at ' * (total > 1)}{first}).")
        return tuple(notes)


def listed(names: Iterable[object], most: int = 12) -> str:
    """The first few names, and how many more there are."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
