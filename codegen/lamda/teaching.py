"""How a board's lessons move LAMDA's prototypes."""

import numpy as np

from fuzzynose.codegen.integers import MISSING
from fuzzynose.codegen.lamda.arithmetic import REACH
from fuzzynose.codegen.lamda.terms import NumericTerm
from fuzzynose.codegen.lessons import Lesson, Lessons

TRAINED_ROWS = 32  # what a trained prototype counts for against a lesson


def taught_term(term: NumericTerm, lessons: Lessons, trained_classes: int) -> NumericTerm:
    """`term`, which has a row for every class, with its centres moved and its range reaching to them."""
    centres, floor, ceiling = list(term.centres), term.floor, term.ceiling
    for slot in lessons.slots:
        if (position := _position(slot, term)) is not None:
            pull = (slot.rows << 8) // (slot.rows + TRAINED_ROWS) if slot.label < trained_classes else 256
            centres[slot.label] += (position - centres[slot.label]) * pull >> 8
            floor, ceiling = min(floor, position), max(ceiling, position)
    return term.model_copy(update={"centres": tuple(centres), "floor": floor, "ceiling": ceiling})


def _position(lesson: Lesson, term: NumericTerm) -> int | None:
    """None if no row had the term's features."""
    ends = []
    for axis in term.axes:
        if lesson.centre[axis.feature] == MISSING:
            return None
        whole = int(axis.locate(np.array(lesson.centre[axis.feature], np.int16)))
        ends.append(whole + (lesson.fraction[axis.feature] * (axis.gain >> 8) >> 16) - (axis.gain >> 17))
    return max(-REACH, min(ends[0] + ends[-1] >> 1, REACH))
