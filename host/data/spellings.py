"""Words that were typed by hand: a slip of case or a stray full stop does not make a new one."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from fuzzynose.data.tally import Tally

_SLIP_RATIO = 5  # a spelling this much rarer than another is taken for a slip


def folded(text: str) -> str:
    """Equal for a word and its slips."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def spellings(noun: str, rows: Counter[str], known: Sequence[str], tally: Tally) -> dict[str, str]:
    """What each word is read as, given the rows that have it and the words that a model knows."""
    usual: dict[str, str] = {}
    spelled = {}
    for text in (*known, *(text for text, _ in rows.most_common())):
        other = usual.setdefault(folded(text), text)
        is_slip = text not in known and (other in known or rows[text] * _SLIP_RATIO <= rows[other])
        if text in rows:
            spelled[text] = other if is_slip else text
            if other != text and text not in known:
                outcome = "read as" if is_slip else "kept apart from"
                tally.note(f'The {noun} "{text}" was {outcome} "{other}".')
    return spelled
