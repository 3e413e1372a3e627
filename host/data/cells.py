"""What the text of one cell can be: a number, a missing value (GAP), a time stamp or a word."""

import math
import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

MISSING = frozenset({"", "?", "-", "--", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "ovf"}) | {
    f"{sign}{word}" for sign in ("", "+", "-") for word in ("inf", "infinity")
}

NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_PLAIN = re.compile(NUMBER)
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[. ']\d{3})+(?:,\d*)?"),
}
_TYPOGRAPHY = str.maketrans({"\N{MINUS SIGN}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'"})

_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4}"
)
_CLOCK = r"(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([AaPp][Mm])? ?(?:Z|UTC|[+-]\d\d:?\d\d)?"
_DOTTED_CLOCK = re.compile(r"^([01]?\d|2[0-3])\.([0-5]\d)\.([0-5]\d)$")
_STAMP = re.compile(rf"(?:({_DATE})(?:[T_]|,? +|$))?(?:{_CLOCK})?")
_STAMP_IN_TEXT = re.compile(rf"(?<![\d.])(?:(?:{_DATE})(?:(?:[T_]|,? +){_CLOCK})?|{_CLOCK})(?!\d)")


class CellType(Enum):
    GAP = auto()
    NUMBER = auto()
    STAMP = auto()
    TEXT = auto()


def parse_number(cell: str, decimal: str = ".") -> float | None:
    """NaN if missing, and None for text. An ambiguous cell is read with `decimal` as its decimal mark."""
    cell = (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY)).strip()
    if cell.lower() in MISSING:
        return math.nan
    for mark in (decimal, "," if decimal == "." else "."):
        if _GROUPED[mark].fullmatch(cell):
            return float(re.sub(rf"[^-\d{mark}]", "", cell).replace(",", "."))
        if _PLAIN.fullmatch(plain := cell.replace(mark, ".")):
            return float(plain)
    return None


def decimal_mark(cell: str) -> str:
    """A number's decimal mark; "" if it has none, and "?" if it is ambiguous, as in 1,234."""
    if "," not in cell and "." not in cell:
        return ""
    if cell[-4:-3] != "." and _PLAIN.fullmatch(cell):  # the usual case, quickly
        return "."
    if parse_number(cell, ".") != parse_number(cell, ","):
        return "?"
    return "," if cell.rfind(",") > cell.rfind(".") and cell.count(",") == 1 else "."


def parse_stamp(cell: str) -> tuple[str, float] | None:
    """The date as written ("" if none) and the seconds since midnight (NaN if none)."""
    match = _STAMP.fullmatch(_DOTTED_CLOCK.sub(r"\1:\2:\3", cell.strip().strip("[]")))
    if not match:
        return None
    date, hour, minute, second, half = match.groups("")
    if not hour:
        return date, math.nan
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return date, hours * 3600 + int(minute) * 60 + float(second.replace(",", ".") or 0)


def parse_stamps(cells: Sequence[str]) -> tuple[Sequence[str], Sequence[float]]:
    """The dates and the times of day of at least one cell; "" and NaN where a cell is not a time stamp."""
    dates, clocks = zip(*(parse_stamp(cell) or ("", math.nan) for cell in cells), strict=True)
    return dates, clocks


def find_stamps(text: str) -> list[tuple[str, float]]:
    """The dates and times of day anywhere in a line, as `parse_stamp` gives them."""
    return list(filter(None, (parse_stamp(match[0]) for match in _STAMP_IN_TEXT.finditer(text))))


@lru_cache(maxsize=1 << 14)
def kind_of(cell: str) -> CellType:
    if _PLAIN.fullmatch(cell):
        return CellType.NUMBER
    number = parse_number(cell)
    if number is not None:
        return CellType.GAP if math.isnan(number) else CellType.NUMBER
    return CellType.STAMP if parse_stamp(cell) else CellType.TEXT
