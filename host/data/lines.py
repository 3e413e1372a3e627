"""Lines as sketches print them: bare numbers or `name: value` pairs, perhaps after a time stamp."""

import math
import re

from fuzzynose.data.cells import NUMBER, Kind, kind_of, parse_number
from fuzzynose.data.names import numbered_name
from fuzzynose.data.units import is_unit

_MONITOR_STAMP = re.compile(r"\s*(?:(\d\d:\d\d:\d\d(?:\.\d+)?) -?> ?|\[([\d:. T/-]*\d:\d[\d:.]*)\] ?)")
_PAIR = re.compile(
    rf"(?<!\w)([^\W\d][^:=,;|\t]{{0,80}}?) *[:=][ \t]*"
    rf"({NUMBER}(?![\d.:])|[^\s:=,;|]+(?= *(?:[,;|\t]|$))|nan|inf|ovf)"
    r" ?([^\s\d:=,;|]+(?=[\s,;|]|$)(?! *[:=]))?"
)
_JSON_PUNCTUATION = re.compile(r"""[{}"]|(?<!\w)'|'(?!\w)""")  # or of a Python dict


def split_stamp(line: str) -> tuple[str, str]:
    """The time stamp that a serial monitor put before a line ("" if none), and the rest."""
    match = _MONITOR_STAMP.match(line)
    return (match[1] or match[2], line[match.end() :]) if match else ("", line)


def split_pairs(line: str) -> dict[str, str]:
    """Headings to cells. A known unit after a value goes into the heading, as `name [unit]`."""
    line = _JSON_PUNCTUATION.sub("", line).rstrip()
    pairs, position = {}, 0
    while match := _PAIR.search(line, position):
        name, value, unit = match.groups("")
        has_unit = is_unit(unit)
        pairs[f"{name} [{unit}]" if has_unit else name] = value
        position = match.end(3 if has_unit else 2)
    return pairs


def parse_line(line: str) -> dict[str, float]:
    """The numbers on one line by name, NaN where a read failed; nothing for a message.

    Bare numbers, separated by commas, semicolons or white space, are named column1, column2 and so on.
    """
    _, line = split_stamp(line.strip())
    cells = split_pairs(line)
    if not cells:
        bare = re.split(r"\s*[,;]\s*|\s+", line.rstrip(",; \t"))
        if any(kind_of(cell) not in (Kind.NUMBER, Kind.GAP) for cell in bare):
            return {}
        cells = {numbered_name(index): cell for index, cell in enumerate(bare)}
    numbers = {name: number for name, cell in cells.items() if (number := parse_number(cell)) is not None}
    return {} if all(map(math.isnan, numbers.values())) else numbers
