"""Text written for people, such as the notes that lie beside a data set."""

import re
from collections import Counter

from fuzzynose.data.cells import CellType, kind_of
from fuzzynose.data.files import TextFile
from fuzzynose.data.sheets import Sheet

_SEPARATOR = re.compile(r"[,;\t|]")
_SENTENCE = re.compile(r"[^\W\d_] [^\W\d_]+ [^\W\d_]|[\u3040-\u9fff]{6}")  # three words, or as much in CJK
_LONGEST_LINE = 2000
_SURELY_ROWS = 6  # so many lines of one pattern are a table, however much is written around them
_LEAST_ROWS_OF_WORDS = 4


def pass_over_prose(_: TextFile, head: list[str]) -> list[Sheet] | None:
    """No sheets if the file has more unique sentences than lines of any one pattern; otherwise None."""
    lines = [" ".join(line[:_LONGEST_LINE].replace("\t", ",").split()) for line in head]
    lines = [line for line in lines if any(map(str.isalnum, line))]
    if not any(map(_SENTENCE.search, lines)) or _is_table_of_words(lines):
        return None
    if _is_row(lines[-1]):
        return None  # the sentences are the titles of a short table
    patterns = Counter(map(_pattern, lines))
    sentences = sum(count == 1 and bool(_SENTENCE.search(pattern)) for pattern, count in patterns.items())
    return [] if sentences and max(patterns.values()) < min(max(sentences, 2), _SURELY_ROWS) else None


def _is_row(line: str) -> bool:
    """It has several numbers, and more of them than of words."""
    kinds = [kind_of(cell) for cell in re.split(r'[,;|" ]', line)]
    return kinds.count(CellType.NUMBER) > max(kinds.count(CellType.TEXT), 1)


def _pattern(line: str) -> str:
    """What the rows of one table have in common: their separators, or else all but their numbers."""
    cells = _SEPARATOR.split(line)
    if len(cells) > 1 and (not _SENTENCE.search(line) or CellType.NUMBER in map(kind_of, cells)):
        return "," * len(cells)
    return re.sub(r"[-+]?\d[\d.]*", "0", line)


def _is_table_of_words(lines: list[str]) -> bool:
    """Whether all lines have the same number of cells, and the first does not end like a sentence."""
    separators = {len(_SEPARATOR.findall(line)) for line in lines}
    if len(separators) > 1 or lines[0].endswith((".", "!", "?", ":")):
        return False
    are_even = len(lines) >= _LEAST_ROWS_OF_WORDS and len({line.count(" ") for line in lines}) == 1
    return separators != {0} or are_even
