"""Lines as sketches print them: bare numbers or `name: value` pairs, perhaps after a time stamp."""

import json
import re
from collections.abc import Sequence

from fuzzynose.data.cells import NUMBER, CellType, kind_of
from fuzzynose.data.units import is_unit

LONGEST_LINE = 10_000  # characters that are searched for names

_MONITOR_STAMP = re.compile(r"\s*(?:(\d\d:\d\d:\d\d(?:\.\d+)?) -?> ?|\[([\d:. T/-]*\d:\d[\d:.]*)\] ?)")
_WITH_COMMA = r"[+-]?\d+,\d+(?![\d.]|,\d|\w* *[:=])"  # unless the comma leads to another value or name
_WORDS = r"[^\s:=,;|]++(?: [^\W\d_]++){0,3}"  # such as `clean air`
_PAIR = re.compile(
    rf"(?<!\w)([^\W\d][^:=,;|\t]{{0,80}}?) *[:=][ \t]*"
    rf"({_WITH_COMMA}|{NUMBER}(?![\d.:]|x[\dA-Fa-f])|(?:nan|inf|ovf)(?= )"
    rf"|{_WORDS}(?= *(?:[,;|\t]|$))|nan|inf|ovf)"
    r" ?([^\s\d:=,;|]+(?=[\s,;|]|$)(?! *[:=]))?"
)
_JSON_PUNCTUATION = re.compile(r"""[{}"]|(?<!\w)'|'(?!\w)""")  # or of a Python dict


def split_stamp(line: str) -> tuple[str, str]:
    """The time stamp that a serial monitor put before a line ("" if none), and the rest."""
    match = _MONITOR_STAMP.match(line)
    return (match[1] or match[2], line[match.end() :]) if match else ("", line)


def are_stamped(lines: Sequence[str]) -> bool:
    return 2 * sum(bool(split_stamp(line)[0]) for line in lines) > sum(map(bool, lines))


def split_pairs(line: str) -> dict[str, str]:
    """Headings to cells. A known unit after a value goes into the heading, as `name [unit]`."""
    if flat := _flat_object(line):
        return flat
    line = _JSON_PUNCTUATION.sub("", line).rstrip()
    pairs, position = {}, 0
    while match := _PAIR.search(line, position):
        name, value, unit = match.groups("")
        has_unit = is_unit(unit)
        pairs[f"{name} [{unit}]" if has_unit else name] = value
        position = match.end(3 if has_unit else 2)
    return pairs


def _flat_object(line: str) -> dict[str, str]:
    """The pairs of a line that is one flat JSON object; empty for any other line."""
    line = line.strip().removesuffix(",")
    if not line.startswith("{") or "[" in line or line.count("{") > 1:
        return {}
    try:
        found = json.loads(line, parse_int=str, parse_float=str, parse_constant=str)
        pairs = {name: cell if isinstance(cell, str) else json.dumps(cell) for name, cell in found.items()}
        "".join((*pairs, *pairs.values())).encode()  # raises on a lone surrogate, which JSON allows
    except ValueError:
        return {}
    return pairs


def has_numbers(line: str) -> bool:
    """Whether a line may hold readings, with names or without."""
    return is_bare(line) or CellType.NUMBER in map(kind_of, split_pairs(line[:LONGEST_LINE]).values())


def is_bare(line: str) -> bool:
    """Whether a line holds numbers without names."""
    cells = re.split(r"[,;\t|]", line.replace('"', ""))
    words = [kind_of(word) for word in line.split()]
    return CellType.NUMBER in map(kind_of, cells) or 3 * words.count(CellType.NUMBER) > len(words)
