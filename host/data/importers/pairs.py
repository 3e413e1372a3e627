"""Logs of `name: value` pairs, on one line or several."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from fuzzynose.data.cells import CellType, kind_of
from fuzzynose.data.files import TextFile
from fuzzynose.data.importers.scans import Readings, no_readings, scans, sheet_of_log
from fuzzynose.data.lines import LONGEST_LINE, are_stamped, is_bare, split_pairs, split_stamp
from fuzzynose.data.names import LABELS, key
from fuzzynose.data.sheets import NumberedRows, Sheet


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

    def rows(lines: Iterable[str]) -> NumberedRows:
        return scans(readings(lines), len(headings), in_order=True)

    return sheet_of_log(file, "name: value pairs", ["time"] * is_stamped + headings, rows)


def _headings(lines: Sequence[str]) -> list[str]:
    """The names that recur in these lines, in order; none if most of their numbers come without names."""
    parsed = [split_pairs(line) if ":" in line or "=" in line else {} for line in lines]
    counts: Counter[str] = Counter()
    for pairs in parsed:
        has_number = CellType.NUMBER in map(kind_of, pairs.values())
        counts.update(name for name in pairs if has_number or key(name) in LABELS)
    most = max(counts.values(), default=0)
    bare = sum(not pairs and is_bare(line) for line, pairs in zip(lines, parsed, strict=True)) if most else 0
    return [name for name, count in counts.items() if 3 * count >= most] if most > bare else []
