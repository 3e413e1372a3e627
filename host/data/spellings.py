"""Merging typed words that differ only in case or a final full stop."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from fuzzynose.data.tally import Tally

_TYPO_RATIO = 5  # a spelling this many times rarer than another is a typo


def folded(text: str) -> str:
    """Equal for a word and its typos."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def spellings(noun: str, rows: Counter[str], known: Sequence[str], tally: Tally) -> dict[str, str]:
    """What each word is read as, given the rows that have it and the words that a model knows."""
    usual: dict[str, str] = {}
    spelled = {}
    for text in (*known, *(text for text, _ in rows.most_common())):
        other = usual.setdefault(folded(text), text)
        is_typo = text not in known and (other in known or rows[text] * _TYPO_RATIO <= rows[other])
        if text in rows:
            spelled[text] = other if is_typo else text
            if other != text and text not in known:
                outcome = "read as" if is_typo else "kept apart from"
                tally.note(f'The {noun} "{text}" was {outcome} "{other}".')
    return spelled
