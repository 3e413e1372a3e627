"""Logs of `name: value` pairs, on one line or several."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from fuzzynose.data.cells import CellType, kind_of
from fuzzynose.data.files import TextFile
from fuzzynose.data.importers.scans import Readings, no_readings, scans
from fuzzynose.data.lines import LONGEST_LINE, are_stamped, is_bare, split_pairs, split_stamp
from fuzzynose.data.names import LABELS, key
from fuzzynose.data.sheets import Sheet, sheet_of_log


def open_pairs(file: TextFile, head: list[str]) -> list[Sheet] | None:
    headings = _headings([split_stamp(line[:LONGEST_LINE])[1] for line in head])
    if not headings:
        return None
    is_stamped = are_stamped(head)
    position = {name: index for index, name in enumerate(headings)}

    def readings(lines: Iterable[str]) -> Iterator[Readings]:
        for number, line in enumerate(lines, 1):
            stamp, rest = split_stamp(line[:LONGEST_LINE])
            cells = {position[name]: cell for name, cell in split_pairs(rest).items() if name in position}
            yield Readings(number, cells, [stamp] * is_stamped) if cells else no_readings(number, rest)

    return sheet_of_log(
        ["time"] * is_stamped + headings,
        file,
        "name: value pairs",
        lambda lines: scans(readings(lines), len(headings), in_order=True),
    )


def _headings(lines: Sequence[str]) -> list[str]:
    """The names that recur in these lines, in order; none if most of their numbers come without names."""
    parsed = [split_pairs(line) if ":" in line or "=" in line else {} for line in lines]
    counts: Counter[str] = Counter()
    for pairs in parsed:
        has_number = CellType.NUMBER in map(kind_of, pairs.values())
        counts.update(name for name in pairs if has_number or key(name) in LABELS)
    most = max(counts.values(), default=0)
    if not most or most <= sum(
        not pairs and is_bare(line) for line, pairs in zip(lines, parsed, strict=True)
    ):
        return []
    return [name for name, count in counts.items() if 3 * count >= most]
