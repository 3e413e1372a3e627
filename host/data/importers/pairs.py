"""Logs of `name: value` pairs as rows of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from fuzzynose.data.cells import Kind, kind_of
from fuzzynose.data.lines import split_pairs, split_stamp
from fuzzynose.data.names import LABELS, key

_LONGEST_LINE = 10_000
_MESSAGE = ["#"]  # stands for a line that holds no readings


def pair_headings(lines: Sequence[str]) -> list[str]:
    """The names that recur in these lines, in order; none if most of their numbers come without names."""
    parsed = [split_pairs(line[:_LONGEST_LINE]) if ":" in line or "=" in line else {} for line in lines]
    counts = Counter(
        name
        for pairs in parsed
        for name in pairs
        if key(name) in LABELS or Kind.NUMBER in map(kind_of, pairs.values())
    )
    most = max(counts.values(), default=0)
    if not most or most <= sum(
        not pairs and _is_bare(line) for line, pairs in zip(lines, parsed, strict=True)
    ):
        return []
    return [name for name, count in counts.items() if 3 * count >= most]


def _is_bare(line: str) -> bool:
    cells = re.split(r"[,;\t|]", line)
    words = [kind_of(word) for word in line.split()]
    return Kind.NUMBER in map(kind_of, cells) or 3 * words.count(Kind.NUMBER) > len(words)


def log_rows(
    headings: Sequence[str], is_stamped: bool, lines: Iterable[str]
) -> Iterator[tuple[int, list[str]]]:
    """A header and then the rows, with their line numbers.

    A reading may be spread over several lines; the next begins where a name comes round again.
    """
    position = {name: index + is_stamped for index, name in enumerate(headings)}
    start, row = 0, ["time"] * is_stamped + list(headings)
    yield start, row
    last = len(row)
    for number, line in enumerate(lines, 1):
        stamp, rest = split_stamp(line[:_LONGEST_LINE])
        cells = {position[name]: cell for name, cell in split_pairs(rest).items() if name in position}
        if not cells:
            yield number, _MESSAGE if rest.strip() else []
            continue
        if min(cells) <= last:
            if start:
                yield start, row
            start, row = number, [stamp] * is_stamped + [""] * len(headings)
        for index, cell in cells.items():
            row[index] = cell
        last = max(cells)
    if start:
        yield start, row
